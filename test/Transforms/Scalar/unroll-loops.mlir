// RUN: kernel-opt %s --kernel-unroll-loops | FileCheck %s
// RUN: kernel-opt %s --kernel-unroll-loops=max-ops=4 | FileCheck %s --check-prefix=SMALL
// RUN: kernel-opt %s --kernel-unroll-loops=only-for-variables | FileCheck %s --check-prefix=VARIABLES

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>
!private = !kernel.ref<array<4 x i32>, private>

// EXAMPLE
// The stride is 4, 2 and 1. Each trip's barrier then stands alone.
// CHECK-LABEL: @halving(
// CHECK-NOT:     scf.
// CHECK-COUNT-3: kernel.barrier
// CHECK-NOT:     kernel.barrier
// SMALL-LABEL: @halving(
// SMALL:         scf.while
kernel.func @halving() workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %end = scf.while (%stride = %c4) : (i32) -> i32 {
    %more = arith.cmpi ne, %stride, %c0 : i32
    scf.condition(%more) %stride : i32
  } do {
  ^trip(%stride: i32):
    kernel.barrier workgroup <shared>
    %half = kernel.shrui %stride, %c1 : i32
    scf.yield %half : i32
  }
  kernel.return
}

// The first stride is an input.
// CHECK-LABEL: @halving_an_input(
// CHECK:         scf.while
kernel.func @halving_an_input(%size: !uniform) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %end = scf.while (%stride = %n) : (i32) -> i32 {
    %more = arith.cmpi ne, %stride, %c0 : i32
    scf.condition(%more) %stride : i32
  } do {
  ^trip(%stride: i32):
    kernel.barrier workgroup <shared>
    %half = kernel.shrui %stride, %c1 : i32
    scf.yield %half : i32
  }
  kernel.return
}

// Each trip takes what the one before it gave.
// CHECK-LABEL: @carried(
// CHECK:         %[[FIRST:.*]] = arith.muli %local_x, %c1_i32
// CHECK:         %[[SECOND:.*]] = arith.muli %[[FIRST]], %c2_i32
// CHECK-NOT:     arith.muli
// CHECK:         kernel.store %[[SECOND]]
kernel.func @carried(%out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %last = scf.for %i = %c1 to %c3 step %c1 iter_args(%product = %me) -> i32 : i32 {
    %next = arith.muli %product, %i : i32
    scf.yield %next : i32
  }
  kernel.store %last, %out[%me] : i32, !buffer
  kernel.return
}

// With no trip, the result is the initial value.
// CHECK-LABEL: @no_trip(
// CHECK-NOT:     arith.muli
// CHECK:         kernel.store %local_x
kernel.func @no_trip(%out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %last = scf.for %i = %c1 to %c1 step %c1 iter_args(%product = %me) -> i32 : i32 {
    %next = arith.muli %product, %i : i32
    scf.yield %next : i32
  }
  kernel.store %last, %out[%me] : i32, !buffer
  kernel.return
}

// Only some make the second trip, so the trips keep their tests, signed or not.
// CHECK-LABEL: @ragged(
// CHECK-NOT:     scf.for
// CHECK:         arith.cmpi ult, %local_x, %c100_i32
// CHECK:           kernel.store
// CHECK:           arith.cmpi ult, %{{.*}}, %c100_i32
// CHECK-NEXT:      scf.if
// CHECK-NEXT:        kernel.store
// CHECK-NOT:     kernel.store
kernel.func @ragged(%out: !buffer) workgroup_size [64, 1, 1] {
  %c64 = arith.constant 64 : i32
  %c100 = arith.constant 100 : i32
  %me = kernel.id local x
  scf.for unsigned %i = %me to %c100 step %c64 : i32 {
    kernel.store %i, %out[%i] : i32, !buffer
  }
  kernel.return
}

// The inner loop has a length only once the outer one is unrolled: 1, then 2.
// CHECK-LABEL: @triangle(
// CHECK-NOT:     scf.for
// CHECK-COUNT-3: kernel.store
// CHECK-NOT:     kernel.store
kernel.func @triangle(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  scf.for %i = %c1 to %c3 step %c1 : i32 {
    scf.for %j = %c0 to %i step %c1 : i32 {
      kernel.store %i, %out[%j] : i32, !buffer
    }
  }
  kernel.return
}

// 999 trips are more than `max-ops` has room for.
// CHECK-LABEL: @too_long(
// CHECK:         scf.for
kernel.func @too_long(%out: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c1000 = arith.constant 1000 : i32
  scf.for %i = %c1 to %c1000 step %c1 : i32 {
    kernel.store %i, %out[%i] : i32, !buffer
  }
  kernel.return
}

// Unrolled, the private array has only constant indices, and fits in registers.
// CHECK-LABEL: @indexes_variable(
// CHECK-NOT: scf.for
// VARIABLES-LABEL: @indexes_variable(
// VARIABLES-NOT: scf.for
// VARIABLES-COUNT-2: kernel.store
// VARIABLES-NOT: scf.for
kernel.func @indexes_variable() workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %own = kernel.variable "own" : !private
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    %place = arith.addi %i, %c1 : i32
    kernel.store %c1, %own[%place] : i32, !private
  }
  kernel.return
}

// CHECK-LABEL: @indexes_buffer(
// CHECK-NOT: scf.for
// VARIABLES-LABEL: @indexes_buffer(
// VARIABLES: scf.for
kernel.func @indexes_buffer(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    kernel.store %c1, %out[%i] : i32, !buffer
  }
  kernel.return
}

// The counter is the value here, not the index.
// CHECK-LABEL: @stored_in_variable(
// CHECK-NOT: scf.for
// VARIABLES-LABEL: @stored_in_variable(
// VARIABLES: scf.for
kernel.func @stored_in_variable() workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %own = kernel.variable "own" : !private
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    kernel.store %i, %own[%c0] : i32, !private
  }
  kernel.return
}
