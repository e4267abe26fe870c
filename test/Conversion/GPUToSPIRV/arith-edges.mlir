// RUN: %everywhere %s --groups 1 --arg data=zeros:4 --print data | FileCheck %s

// The proof that each invocation keeps to its own element takes a long shift,
// and a remainder by zero, for zero.
// CHECK: data: 0 1 2 3
!tile = !kernel.ref<array<4 x i32>, shared>
!data = !kernel.ref<array<? x i32>, storage>
kernel.func @edges(%data: !data) workgroup_size [4, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %zero = kernel.load %data[%me] : !data
  %count = arith.addi %me, %c32 : i32
  %nothing = arith.shrui %me, %count : i32
  %own = arith.subi %me, %nothing : i32
  kernel.store %me, %tile[%own] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  %rest = arith.remui %me, %zero : i32
  %sum = arith.addi %seen, %rest : i32
  kernel.store %sum, %data[%me] : i32, !data
  kernel.return
}
