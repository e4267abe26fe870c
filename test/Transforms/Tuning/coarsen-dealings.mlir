// What stops a change of dealing, and what the barrier at a change must order.
// DEFINE: %{coarsen} = kernel-opt --kernel-coarsen=factors=2
// DEFINE: %{run} = kernelc run %t.mlir --interpret --groups 1 --arg table=1000,2000,3000,4000 --arg out=iota:64 --print out
// DEFINE: %{same} = > %t.mlir && %{run} -O0 > %t && %{run} --passes 'kernel-coarsen{factors=2}' | diff - %t

// The weight is a uniform, but data chose it, and that data is gone by the end.
// Whoever runs the invocation then could not read it again, so the dealing stays.
// RUN: %{coarsen} %s | FileCheck %s --check-prefix=STAYS --implicit-check-not='<shared, storage>'
// RUN: cat %s %{same}
// STAYS: workgroup_size [32, 1, 1]

// If the id chooses it, anyone can.
// DEFINE: %{by-id} = sed 's/andi %%first/andi %%me/' %s
// RUN: %{by-id} | %{coarsen} | FileCheck %s --check-prefix=ORDERS
// RUN: %{by-id} %{same}
// ORDERS: workgroup_size [32, 1, 1]
// ORDERS: kernel.barrier workgroup <shared, storage>

// A fence orders the accesses of its own invocation, so it must not pass those
// that another made for it. Here it stands in place of the last store.
// DEFINE: %{ends-with} = %{by-id} | sed '/store %%sum/s/%%out.*/%%tile[%%far] : i32, !tile/' | sed
// RUN: %{ends-with} '/^  kernel.return/i kernel.fence device <storage>' | %{coarsen} | FileCheck %s --check-prefix=ORDERS
// RUN: %{ends-with} '' | %{coarsen} | FileCheck %s --check-prefix=STAYS --implicit-check-not='<shared, storage>'

!buffer = !kernel.ref<array<? x i32>, storage>
!table = !kernel.ref<array<4 x i32>, uniform, read>
!tile = !kernel.ref<array<64 x i32>, shared>

kernel.func @weighs(%table: !table, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %far = arith.xori %me, %c32 : i32
  %first = kernel.load %out[%me] : !buffer
  %which = arith.andi %first, %c3 : i32
  %weight = kernel.load %table[%which] : !table
  kernel.store %first, %tile[%me] in_bounds : i32, !tile
  kernel.store %c0, %out[%me] : i32, !buffer
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%far] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %twice = arith.addi %a, %a : i32
  kernel.store %twice, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %tile[%far] in_bounds : !tile
  %sum = arith.addi %b, %weight : i32
  kernel.store %sum, %out[%me] : i32, !buffer
  kernel.return
}
