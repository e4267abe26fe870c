// RUN: kernel-opt %s --kernel-suit-lavapipe | FileCheck %s
// RUN: kernel-opt %s --kernel-suit-lavapipe=probe=false | FileCheck %s --check-prefix=UNPROBED --implicit-check-not="loop status"
!cell = !kernel.ref<f32, storage>

// EXAMPLE
// A zero is hidden, also where constants only add up to it. Another constant is not.
// CHECK-LABEL: @zeros
// CHECK:      %[[ONE:.*]] = arith.constant 1.0
// CHECK:      %[[ZERO:.*]] = arith.subf %[[ONE]], %[[ONE]]
// CHECK:      %[[HIDDEN:.*]] = arith.select %{{.*}}, %{{.*}}, %[[ZERO]]
// CHECK-NEXT: %[[PRODUCT:.*]] = arith.mulf %{{.*}}, %[[HIDDEN]]
// CHECK-NEXT: arith.addf %[[PRODUCT]], %[[ONE]]
kernel.func @zeros(%cell: !cell) workgroup_size [8, 1, 1] {
  %one = arith.constant 1.0 : f32
  %zero = arith.subf %one, %one : f32
  %x = kernel.load %cell[] : !cell
  %product = arith.mulf %x, %zero : f32
  %sum = arith.addf %product, %one : f32
  kernel.store %sum, %cell[] : f32, !cell
  kernel.return
}

// Unrolled, the loop is under the cap, and needs no probe.
// CHECK-LABEL: @fills_a_variable()
// CHECK-COUNT-32: kernel.store
kernel.func @fills_a_variable() workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %count = arith.constant 70000 : i32
  %table = kernel.variable "table" : <array<70000 x i32>, private>
  scf.for %i = %c0 to %count step %c1 : i32 {
    kernel.store %c1, %table[%i] : i32, <array<70000 x i32>, private>
  }
  kernel.return
}

// CHECK-LABEL: @fills_a_buffer
// CHECK-SAME: "loop status"
// UNPROBED: @fills_a_buffer
kernel.func @fills_a_buffer(%table: !kernel.ref<array<? x i32>, storage>) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %count = arith.constant 70000 : i32
  scf.for %i = %c0 to %count step %c1 : i32 {
    kernel.store %c1, %table[%i] : i32, <array<? x i32>, storage>
  }
  kernel.return
}

// Upstream counts no trips here, and there are 400,000.
// CHECK-LABEL: @wide_span(
// CHECK-SAME: loop status
kernel.func @wide_span(%last: !kernel.ref<i32, storage>) workgroup_size [8, 1, 1] {
  %first = arith.constant -2000000000 : i32
  %limit = arith.constant 2000000000 : i32
  %step = arith.constant 10000 : i32
  scf.for %i = %first to %limit step %step : i32 {
    kernel.store %i, %last[] : i32, <i32, storage>
  }
  kernel.return
}
