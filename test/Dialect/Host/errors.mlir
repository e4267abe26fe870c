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

// -----

func.func private @accepted(!host.array<2147483647 x f32>)
// expected-error @below {{an array's length must be from 0 to 2^31 - 1}}
func.func private @long(!host.array<2147483648 x f32>)

// -----

// A place may hold a buffer, and a record may not.
func.func private @accepted(!host.ref<!host.buffer<f32>>)
// expected-error @below {{host memory cannot hold '!host.buffer<f32>' here}}
func.func private @field(!host.record<!host.buffer<f32>>)

// -----

func.func private @accepted(!host.ref<i64>)
// expected-error @below {{host memory cannot hold 'index' here}}
func.func private @place(!host.ref<index>)

// -----

func.func @past_the_end(%pair: !host.record<i32, f32>) {
  %second = host.field %pair[1] : <i32, f32>
  // expected-error @below {{there is no such field}}
  %third = host.field %pair[2] : <i32, f32>
  return
}

// -----

func.func @short_table() {
  %pair = host.table array<i64: 2, 3> : <2 x i64>
  // expected-error @below {{needs the elements of '!host.array<3 x i64>'}}
  %three = host.table array<i64: 2, 3> : <3 x i64>
  return
}

// -----

func.func @overwrite(%data: !host.buffer<f32>, %wide: f64, %whole: i32) {
  host.overwrite %wide, %data : f64, <f32>
  // expected-error @below {{cannot copy between}}
  host.overwrite %whole, %data : i32, <f32>
  return
}

// -----

kernel.func @scale(%gain: !kernel.ref<f32, uniform, read>) workgroup_size [1, 1, 1] {
  kernel.return
}
host.program {
  func.func @start(%one: i64, %gain: f32) {
    host.launch @scale[%one, %one, %one] (%gain : f32)
    // expected-error @below {{needs one argument for each of the kernel's parameters}}
    host.launch @scale[%one, %one, %one]
    return
  }
}

// -----

// Only the generic form can give these ops another type.
func.func @load(%place: !host.ref<f32>) {
  %real = "host.load"(%place) : (!host.ref<f32>) -> f32
  // expected-error @below {{the place holds the value's type}}
  %whole = "host.load"(%place) : (!host.ref<f32>) -> i32
  return
}

// -----

func.func @store(%place: !host.ref<f32>, %real: f32, %whole: i32) {
  "host.store"(%real, %place) : (f32, !host.ref<f32>) -> ()
  // expected-error @below {{the place holds the value's type}}
  "host.store"(%whole, %place) : (i32, !host.ref<f32>) -> ()
  return
}

// -----

func.func @element(%table: !host.array<4 x f32>, %i: i64) {
  %real = "host.element"(%table, %i) : (!host.array<4 x f32>, i64) -> !host.ref<f32>
  // expected-error @below {{it refers to an element}}
  %whole = "host.element"(%table, %i) : (!host.array<4 x f32>, i64) -> !host.ref<i32>
  return
}
