// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Each refused op follows an accepted twin.

kernel.func @too_few_parts() workgroup_size [1, 1, 1] {
  %one = arith.constant 1.0 : f32
  %pair = kernel.compose %one, %one : (f32, f32) -> vector<2xf32>
  // expected-error @+1 {{needs one operand for each part of 'vector<3xf32>'}}
  %three = kernel.compose %one, %one : (f32, f32) -> vector<3xf32>
  kernel.return
}

// -----
kernel.func @other_part() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %one = arith.constant 1.0 : f32
  %pair = kernel.compose %one, %one : (f32, f32) -> vector<2xf32>
  // expected-error @+1 {{part 1 must be 'f32'}}
  %mixed = kernel.compose %one, %me : (f32, i32) -> vector<2xf32>
  kernel.return
}

// -----
kernel.func @past_the_end() workgroup_size [1, 1, 1] {
  %one = arith.constant 1.0 : f32
  %pair = kernel.compose %one, %one : (f32, f32) -> vector<2xf32>
  %y = kernel.extract %pair[1] : vector<2xf32>
  // expected-error @+1 {{there is no such part in 'vector<2xf32>'}}
  %z = kernel.extract %pair[2] : vector<2xf32>
  kernel.return
}
