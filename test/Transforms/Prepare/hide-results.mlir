// RUN: kernel-opt %s --kernel-hide-results | FileCheck %s

!cell = !kernel.ref<i32, storage>

// EXAMPLE
// The least of two negated numbers.
// CHECK-LABEL: @negated(
// CHECK:      %[[ZERO:.*]] = arith.extui
// CHECK-NEXT: %[[MINUS:.*]] = arith.subi
// CHECK-NEXT: %[[HIDDEN:.*]] = arith.xori %[[MINUS]], %[[ZERO]]
// CHECK-NEXT: arith.minsi %[[HIDDEN]]
kernel.func @negated(%out: !cell) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %x = kernel.load %out[] : !cell
  %minus = arith.subi %c0, %x : i32
  %least = arith.minsi %minus, %x : i32
  kernel.store %least, %out[] : i32, !cell
  kernel.return
}

// CHECK-LABEL: @through_a_branch(
// CHECK:      arith.muli
// CHECK-NEXT: %[[HIDDEN:.*]] = arith.xori
// CHECK-NEXT: scf.yield %[[HIDDEN]]
kernel.func @through_a_branch(%out: !cell) workgroup_size [1, 1, 1] {
  %c-1 = arith.constant -1 : i32
  %x = kernel.load %out[] : !cell
  %odd = arith.trunci %x : i32 to i1
  %either = scf.if %odd -> i32 {
    %minus = arith.muli %x, %c-1 : i32
    scf.yield %minus : i32
  } else {
    scf.yield %x : i32
  }
  %most = arith.maxui %either, %x : i32
  kernel.store %most, %out[] : i32, !cell
  kernel.return
}

// CHECK-LABEL: @narrow(
// CHECK:      arith.subi %{{.*}} : i32
// CHECK-NEXT: arith.xori
// CHECK:      arith.subi %{{.*}} : i8
// CHECK-NEXT: arith.xori
kernel.func @narrow(%out: !kernel.ref<i8, storage>) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c0_i8 = arith.constant 0 : i8
  %x = kernel.id global x
  %minus = arith.subi %c0, %x : i32
  %byte = arith.trunci %minus : i32 to i8
  %again = arith.subi %c0_i8, %byte : i8
  kernel.store %again, %out[] : i8, <i8, storage>
  kernel.return
}

// CHECK-LABEL: @quotients(
// CHECK:      arith.divui %{{.*}} : i32
// CHECK-NEXT: arith.extui
// CHECK:      arith.divui %{{.*}} : i64
// CHECK-NEXT: arith.xori
kernel.func @quotients(%out: !kernel.ref<i64, storage>) workgroup_size [1, 1, 1] {
  %x = kernel.id workgroup_count x
  %wide = kernel.load %out[] : <i64, storage>
  %word = arith.divui %x, %x : i32
  %divisor = arith.extui %word : i32 to i64
  %quotient = arith.divui %wide, %divisor : i64
  kernel.store %quotient, %out[] : i64, <i64, storage>
  kernel.return
}

// The zero comes from no bool.
// CHECK-LABEL: @low_bit(
// CHECK:      %[[ZERO:.*]] = arith.shrui
// CHECK-NEXT: %[[WIDE:.*]] = kernel.load
// CHECK-NEXT: %[[HIDDEN:.*]] = arith.xori %[[WIDE]], %[[ZERO]]
// CHECK-NEXT: arith.trunci %[[HIDDEN]]
kernel.func @low_bit(%in: !kernel.ref<i64, storage>) workgroup_size [1, 1, 1] {
  %wide = kernel.load %in[] : <i64, storage>
  %odd = arith.trunci %wide : i64 to i1
  kernel.return
}

// Another difference is no negation, and this negation reaches no minimum.
// CHECK-LABEL: @left_alone(
// CHECK-NOT: arith.xori
kernel.func @left_alone(%out: !cell) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %x = kernel.load %out[] : !cell
  %rest = arith.subi %c3, %x : i32
  %least = arith.minsi %rest, %x : i32
  %minus = arith.subi %c0, %least : i32
  kernel.store %minus, %out[] : i32, !cell
  kernel.return
}
