// RUN: kernel-opt %s --split-input-file --verify-diagnostics

host.program {
  // expected-error @below {{must take nothing and give an i32}}
  func.func @main() { return }
}

// -----

host.program {
  // expected-error @below {{is not a function with a body}}
  func.func private @system()
}

// -----

// expected-error @below {{a buffer cannot hold 'i1'}}
func.func private @flag(!host.buffer<i1>)

// -----

// expected-error @below {{host memory cannot hold '!host.buffer<f32>' here}}
func.func private @nested(!host.array<2 x !host.buffer<f32>>)

// -----

func.func @longer(%table: !host.array<3 x f32>) {
  // expected-error @below {{cannot copy between}}
  %data = host.buffer (%table : !host.array<3 x f32>) : <!kernel.array<2 x f32>>
  return
}

// -----

func.func @reinterpret(%data: !host.buffer<f32>) {
  // expected-error @below {{cannot copy between}}
  %bits = host.download %data : <f32> -> i32
  return
}

// -----

func.func @fixed(%table: !host.array<3 x f32>, %at: i64) {
  // expected-error @below {{gives a list of its source's elements}}
  %part = host.slice %table[%at to %at] : !host.array<3 x f32> -> <1 x f32>
  return
}

// -----

host.program {
  func.func @start(%one: i64) {
    // expected-error @below {{names no kernel beside its program}}
    host.launch @missing[%one, %one, %one]
    return
  }
}

// -----

kernel.func @scale(%gain: !kernel.ref<f32, uniform, read>) workgroup_size [1, 1, 1] {
  kernel.return
}
host.program {
  func.func @start(%one: i64) {
    // expected-error @below {{argument 0 does not suit}}
    host.launch @scale[%one, %one, %one] (%one : i64)
    return
  }
}
