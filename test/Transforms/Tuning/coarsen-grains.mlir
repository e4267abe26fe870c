// RUN: kernel-opt %s --kernel-coarsen=factors=1,2 | FileCheck %s --check-prefix=Y
// RUN: kernel-opt %s --kernel-coarsen=factors=1,1,2 | FileCheck %s --check-prefix=Z
// RUN: kernel-opt %s --kernel-coarsen=factors=4,2,2 | FileCheck %s --check-prefix=ALL
// RUN: kernel-opt %s --kernel-coarsen=factors=4 | FileCheck %s --check-prefix=X4
// RUN: kernel-opt %s --kernel-coarsen=factors=8 | FileCheck %s --check-prefix=X8

// A factor is a power of two, and an invocation takes at most 64.
// DEFINE: %{why} = kernel-opt %s --remarks-filter=tuning -o /dev/null 2>&1
// RUN: %{why} --kernel-coarsen=factors=4,4,4 | grep 'does the work of 4 by 4 by 4;'
// RUN: %{why} --kernel-coarsen=factors=8,4,4 | FileCheck %s --check-prefix=NONE --implicit-check-not='does the work of'
// RUN: %{why} --kernel-coarsen=factors=1,3 | FileCheck %s --check-prefix=NONE --implicit-check-not='does the work of'
// NONE: each invocation keeps its own work

// The kernels add to the output, so an invocation that ran twice would show, as
// would one that never ran. No factor divides the launch.
// DEFINE: %{run} = kernelc run %s --interpret --arg out=iota:1024 --print out
// RUN: for launch in 'block --groups 1' 'loose --groups 3,3,3' 'combines --groups 1' 'network --groups 1'; do \
// RUN:   %{run} --kernel $launch -O0 > %t || exit 1; \
// RUN:   for factors in 1,2 1,1,2 4,2,2 4 8; do \
// RUN:     %{run} --kernel $launch --passes "kernel-coarsen{factors=$factors}" | diff - %t || exit 1; \
// RUN: done; done

!buffer = !kernel.ref<array<? x i32>, storage>
!tile = !kernel.ref<array<64 x i32>, shared>

// Whatever the grain, the new workgroup is a row, and passes the barrier once.
// Y-LABEL: @block(
// Y-SAME: workgroup_size [32, 1, 1]
// Z-LABEL: @block(
// Z-SAME: workgroup_size [32, 1, 1]
// ALL-LABEL: @block(
// ALL-SAME: workgroup_size [4, 1, 1]
// ALL-COUNT-16: kernel.store %{{.*}}, %tile
// ALL-NEXT: kernel.barrier
// ALL-NOT: kernel.barrier
kernel.func @block(%out: !buffer) workgroup_size [8, 4, 2] {
  %tile = kernel.shared "tile" : !tile
  %c8 = arith.constant 8 : i32
  %c63 = arith.constant 63 : i32
  %x = kernel.id local x
  %y = kernel.id local y
  %z = kernel.id local z
  %me = kernel.id local_index
  %plane = arith.muli %z, %c8 : i32
  %line = arith.addi %plane, %y : i32
  %row = arith.muli %line, %c8 : i32
  %code = arith.addi %row, %x : i32
  kernel.store %code, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c63, %me : i32
  %seen = kernel.load %tile[%other] in_bounds : !tile
  %old = kernel.atomic add device %out[%me] (%seen) : !buffer
  kernel.return
}

// Three rows do not make pairs, but two planes do.
// Y-LABEL: @odd_rows(
// Y-SAME: workgroup_size [8, 3, 2]
// Z-LABEL: @odd_rows(
// Z-SAME: workgroup_size [24, 1, 1]
// ALL-LABEL: @odd_rows(
// ALL-SAME: workgroup_size [8, 3, 2]
kernel.func @odd_rows(%out: !buffer) workgroup_size [8, 3, 2] {
  %me = kernel.id local_index
  kernel.barrier workgroup <storage>
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.return
}

// Y-LABEL: @odd_planes(
// Y-SAME: workgroup_size [24, 1, 1]
// Z-LABEL: @odd_planes(
// Z-SAME: workgroup_size [8, 2, 3]
kernel.func @odd_planes(%out: !buffer) workgroup_size [8, 2, 3] {
  %me = kernel.id local_index
  kernel.barrier workgroup <storage>
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.return
}

// With no barrier, an odd extent takes its partner from the next workgroup.
// Y-LABEL: @loose(
// Y-SAME: merge = array<i32: {{[0-9]+}}, {{[0-9]*[02468]}}, 1>
// Y: kernel.id workgroup_count y
// Z-LABEL: @loose(
// Z-SAME: merge = array<i32: {{[0-9]+}}, {{[0-9]+}}, 2>
// Z: kernel.id workgroup_count z
kernel.func @loose(%out: !buffer) workgroup_size [2, 3, 1] {
  %c10 = arith.constant 10 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %z = kernel.id global z
  %plane = arith.muli %z, %c10 : i32
  %line = arith.addi %plane, %y : i32
  %row = arith.muli %line, %c10 : i32
  %place = arith.addi %row, %x : i32
  %old = kernel.atomic add device %out[%place] (%c10) : !buffer
  kernel.return
}

// A subgroup of the source is now 8 lanes. A grain of 8 is two runs of 4 that
// are far apart, so each run is combined across 8 lanes of its own.
// X4-LABEL: @combines(
// X4-SAME: workgroup_size [64, 1, 1]
// X4-COUNT-3: kernel.shuffle xor
// X4-NOT: kernel.shuffle xor
// X8-LABEL: @combines(
// X8-SAME: workgroup_size [32, 1, 1]
// X8-COUNT-6: kernel.shuffle xor
// X8-NOT: kernel.shuffle xor
kernel.func @combines(%out: !buffer) workgroup_size [256, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %c37 = arith.constant 37 : i32
  %me = kernel.id local_index
  %mine = arith.xori %me, %c37 : i32
  %total = kernel.combine all add %mine : i32
  %most = kernel.combine inclusive maxu %mine : i32
  %before = kernel.combine exclusive add %most : i32
  %both = arith.addi %total, %before : i32
  %old = kernel.atomic add device %out[%me] (%both) : !buffer
  kernel.return
}

// A cluster would end at other lanes.
// X4-LABEL: @clustered(
// X4-SAME: workgroup_size [256, 1, 1]
// X4: kernel.combine all add %{{.*}} cluster 8
// X8-LABEL: @clustered(
// X8-SAME: workgroup_size [256, 1, 1]
kernel.func @clustered(%out: !buffer) workgroup_size [256, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %me = kernel.id local_index
  %total = kernel.combine all add %me cluster 8 : i32
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// Neighbours along x are in one subgroup, and those along y or z need not be.
// X4-LABEL: @combines_in_rows(
// X4-SAME: workgroup_size [32, 1, 1]
// Y-LABEL: @combines_in_rows(
// Y-SAME: workgroup_size [32, 2, 2]
// Z-LABEL: @combines_in_rows(
// Z-SAME: workgroup_size [32, 2, 2]
kernel.func @combines_in_rows(%out: !buffer) workgroup_size [32, 2, 2]
    attributes {kernel.subgroup_size = 32 : i32} {
  %me = kernel.id local_index
  %total = kernel.combine all add %me : i32
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// Values pass between those 8 and 32 apart, so the four that become one in the
// middle steps differ in just those bits.
// X4-LABEL: @network(
// X4-SAME: workgroup_size [16, 1, 1]
// X4-DAG: %[[B:[^ ]*]] = arith.addi %[[A:[^ ]*]], %c8_i32
// X4-DAG: %[[C:[^ ]*]] = arith.addi %[[A]], %c32_i32
// X4-DAG: %[[D:[^ ]*]] = arith.addi %[[A]], %c40_i32
// X4: kernel.store %{{.*}}, %tile[%[[A]]]
// X4-NEXT: kernel.store %{{.*}}, %tile[%[[B]]]
// X4-NEXT: kernel.store %{{.*}}, %tile[%[[C]]]
// X4-NEXT: kernel.store %{{.*}}, %tile[%[[D]]]
kernel.func @network(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c8 = arith.constant 8 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %near = arith.xori %me, %c8 : i32
  %far = arith.xori %me, %c32 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%near] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %square = arith.muli %a, %a : i32
  kernel.store %square, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %tile[%near] in_bounds : !tile
  %c = kernel.load %tile[%far] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %difference = arith.subi %b, %c : i32
  kernel.store %difference, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %d = kernel.load %tile[%me] in_bounds : !tile
  %old = kernel.atomic add device %out[%me] (%d) : !buffer
  kernel.return
}
