// The invocation that stores an element last is not the one that read it first.
// RUN: kernel-opt %s --kernel-coarsen=factors=2 | FileCheck %s
// RUN: kernelc run %s --interpret --passes 'kernel-coarsen{factors=2}' --groups 1 --arg out=iota:64 --print out | FileCheck %s --check-prefix=RESULT
// RESULT: out: 0 2 4 6

// What is only read needs no order.
// RUN: sed 's/(%out: /(%in: !buffer, %out: /; s/load %out/load %in/' %s | kernel-opt --kernel-coarsen=factors=2 \
// RUN:   | FileCheck %s --check-prefix=APART --implicit-check-not='<shared, storage>'
// APART: workgroup_size [32, 1, 1]

// CHECK: kernel.barrier workgroup <shared, storage>
!buffer = !kernel.ref<array<? x i32>, storage>
!tile = !kernel.ref<array<64 x i32>, shared>

kernel.func @in_place(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %far = arith.xori %me, %c32 : i32
  %first = kernel.load %out[%gid] : !buffer
  kernel.store %first, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%far] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %t = arith.addi %a, %a : i32
  kernel.store %t, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %tile[%far] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}
