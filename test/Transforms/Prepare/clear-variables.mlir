// RUN: kernel-opt %s --kernel-clear-variables | FileCheck %s --implicit-check-not=kernel.store
// A second run adds nothing.
// RUN: kernel-opt %s --kernel-clear-variables --kernel-clear-variables | FileCheck %s --implicit-check-not=kernel.store

// EXAMPLE
// The table starts afresh in each trip, so that is where it is cleared.
// CHECK-LABEL: @large_in_a_loop
// CHECK:      scf.for
// CHECK-NEXT:   %[[TABLE:.*]] = kernel.variable "table" {kernel.overwritten}
// CHECK:        %[[COUNT:.*]] = arith.constant 65
// CHECK:        scf.for %[[AT:.*]] = %{{.*}} to %[[COUNT]]
// CHECK:          kernel.store %{{.*}}, %[[TABLE]][%[[AT]]]
// CHECK:        kernel.load %[[TABLE]]
kernel.func @large_in_a_loop() workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  scf.for %i = %c1 to %c3 step %c1 : i32 {
    %table = kernel.variable "table" : <array<65 x f32>, private>
    %seen = kernel.load %table[%i] : <array<65 x f32>, private>
  }
  kernel.return
}

// One of 64 scalars keeps its single store.
// CHECK-LABEL: @small
// CHECK-NEXT: kernel.variable "table" :
kernel.func @small() workgroup_size [1, 1, 1] {
  %table = kernel.variable "table" : <array<64 x f32>, private>
  kernel.return
}
