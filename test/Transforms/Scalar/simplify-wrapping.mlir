// RUN: kernel-opt %s --kernel-simplify | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>
!sums = !kernel.ref<array<? x f32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// CHECK-LABEL: @no_trip(
// CHECK-NOT: kernel.store
kernel.func @no_trip(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  scf.for %i = %c5 to %c3 step %c1 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @one_trip(
// CHECK-NOT: scf.for
// CHECK: kernel.store
kernel.func @one_trip(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  scf.for %i = %c5 to %c7 step %c2 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// The limit less the start wraps to below zero, yet there are 4,000 trips.
// CHECK-LABEL: @wide_span(
// CHECK: scf.for
kernel.func @wide_span(%out: !buffer) workgroup_size [1, 1, 1] {
  %c-2000000000 = arith.constant -2000000000 : i32
  %c0 = arith.constant 0 : i32
  %c1000000 = arith.constant 1000000 : i32
  %c2000000000 = arith.constant 2000000000 : i32
  scf.for %i = %c-2000000000 to %c2000000000 step %c1000000 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// In an unsigned loop this step is large, not negative, so the body runs.
// CHECK-LABEL: @step_with_its_top_bit(
// CHECK: kernel.store
kernel.func @step_with_its_top_bit(%out: !buffer) workgroup_size [1, 1, 1] {
  %c-2147483648 = arith.constant -2147483648 : i32
  %c0 = arith.constant 0 : i32
  %c100 = arith.constant 100 : i32
  scf.for unsigned %i = %c0 to %c100 step %c-2147483648 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// The first step wraps to below the limit, so one trip is not all.
// CHECK-LABEL: @last_step_wraps(
// CHECK: scf.for
kernel.func @last_step_wraps(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c100 = arith.constant 100 : i32
  %c2147483632 = arith.constant 2147483632 : i32
  %c2147483647 = arith.constant 2147483647 : i32
  scf.for %i = %c2147483632 to %c2147483647 step %c100 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// A negative step does not mean no trips: the counter passes its limit by wrapping.
// CHECK-LABEL: @step_down_until_it_wraps(
// CHECK: scf.for
kernel.func @step_down_until_it_wraps(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c-2000000000 = arith.constant -2000000000 : i32
  %c0 = arith.constant 0 : i32
  %c100 = arith.constant 100 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %i = %n to %c100 step %c-2000000000 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// The test fails for the largest i32.
// CHECK-LABEL: @sum_may_wrap(
// CHECK: arith.cmpi
kernel.func @sum_may_wrap(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %next = arith.addi %n, %c1 : i32
  %test = arith.cmpi sgt, %next, %n : i32
  scf.if %test {
    kernel.store %n, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// One conversion to f32 could round otherwise than these two.
// CHECK-LABEL: @rounded_twice(
// CHECK: arith.sitofp {{.*}} to f64
// CHECK-NEXT: arith.truncf
kernel.func @rounded_twice(%size: !uniform, %sums: !sums) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %n = kernel.load %size[] : !uniform
  %low = arith.extsi %n : i32 to i64
  %wide = arith.muli %low, %low : i64
  %double = arith.sitofp %wide : i64 to f64
  %single = arith.truncf %double : f64 to f32
  kernel.store %single, %sums[%c0] : f32, !sums
  kernel.return
}
