// RUN: kernel-opt %s --kernel-print-meetings -o /dev/null 2>&1 | FileCheck %s

!tile = !kernel.ref<array<128 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>

// EXAMPLE
// One read stays clear of the write, and the other is of a partner's element.
// CHECK-LABEL: meetings in of_local_ids
// CHECK-NEXT:    write tile[local.x] at line {{[0-9]+}} and itself
// CHECK-NEXT:      in one workgroup: apart, by enumeration
// CHECK-NEXT:    and read tile[local.x + 64]
// CHECK-NEXT:      in one workgroup: apart, by ranges
// CHECK-NEXT:    and read tile[local.x ^ 1]
// CHECK-NEXT:      in one workgroup: they meet, by enumeration
kernel.func @of_local_ids() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %upper = arith.addi %me, %c64 : i32
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  %far = kernel.load %tile[%upper] : !tile
  %near = kernel.load %tile[%partner] : !tile
  kernel.return
}

// Enumeration cannot speak of two workgroups.
// CHECK-LABEL: meetings in of_workgroups
// CHECK:           in two: apart, by the solver
// CHECK:           in two: they may meet
kernel.func @of_workgroups(%own: !buffer, %common: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %i = kernel.id global x
  kernel.store %i, %own[%i] : i32, !buffer
  kernel.store %i, %common[%me] : i32, !buffer
  kernel.return
}
