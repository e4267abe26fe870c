// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-check-ops

kernel.func @nibbles() workgroup_size [1, 1, 1] {
  // expected-error @+1 {{a kernel cannot hold a value of type 'i4'}}
  %nibble = arith.constant 1 : i4
  kernel.return
}

kernel.func @words() workgroup_size [1, 1, 1] {
  %word = arith.constant 1 : i64
  kernel.return
}

// -----
kernel.func @long_vector() workgroup_size [1, 1, 1] {
  // expected-error @+1 {{a kernel cannot hold a value of type 'vector<65xf32>'}}
  %ones = arith.constant dense<1.0> : vector<65xf32>
  kernel.return
}

kernel.func @short_vector() workgroup_size [1, 1, 1] {
  %ones = arith.constant dense<1.0> : vector<4xf32>
  kernel.return
}

// -----
// Vulkan has a sine, and no error function.
kernel.func @functions() workgroup_size [1, 1, 1] {
  %one = arith.constant 1.0 : f32
  %sine = math.sin %one : f32
  // expected-error @+1 {{'math.erf' op cannot run in a kernel}}
  %error = math.erf %one : f32
  kernel.return
}

// -----
kernel.func @two_results() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %plain = arith.addi %me, %me : i32
  // expected-error @+1 {{'arith.addui_extended' op cannot run in a kernel}}
  %sum, %carry = arith.addui_extended %me, %me : i32, i1
  kernel.return
}

// -----
!cell = !kernel.ref<i32, storage>

kernel.func @choice_of_references(%a: !cell, %b: !cell) workgroup_size [1, 1, 1] {
  %true = arith.constant true
  // expected-error @+1 {{a reference cannot be chosen at run time; branch around its accesses}}
  %either = arith.select %true, %a, %b : !cell
  %seen = kernel.load %either[] : !cell
  kernel.return
}

kernel.func @choice_of_values(%a: !cell, %b: !cell) workgroup_size [1, 1, 1] {
  %true = arith.constant true
  %x = kernel.load %a[] : !cell
  %y = kernel.load %b[] : !cell
  %seen = arith.select %true, %x, %y : i32
  kernel.return
}

// -----
kernel.func @allocations() workgroup_size [1, 1, 1] {
  %most = kernel.shared "most" : <array<1048576 x f32>, shared>
  // expected-error @+1 {{this holds more than 1048576 numbers, which no device has room for}}
  %more = kernel.shared "more" : <array<1048577 x f32>, shared>
  kernel.return
}

// -----
// A buffer may be larger.
kernel.func @buffers(
    %most: !kernel.ref<array<65536 x array<65536 x f32>>, storage>,
    // expected-error @+1 {{this holds more than 4294967296 numbers}}
    %more: !kernel.ref<array<65537 x array<65536 x f32>>, storage>) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----
kernel.func @wide_index() workgroup_size [1, 1, 1] {
  %most = arith.constant 4294967295 : index
  %least = arith.constant -2147483648 : index
  // expected-error @+1 {{an index has 32 bits, which cannot hold 4294967296}}
  %more = arith.constant 4294967296 : index
  kernel.return
}
