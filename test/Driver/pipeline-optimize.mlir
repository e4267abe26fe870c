// RUN: kernel-opt %s --kernel-optimize | FileCheck %s --check-prefixes=CHECK,PORTABLE --implicit-check-not=kernel.barrier
// RUN: kernel-opt %s --kernel-tune | FileCheck %s --check-prefixes=CHECK,TUNED --implicit-check-not=kernel.barrier

!tile = !kernel.ref<array<64 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>

// Both drop the spare barrier. Tuning makes the two neighbours one
// invocation, which needs no shared memory.
// CHECK-LABEL: @neighbour(
// PORTABLE-NOT:  kernel.subgroup_size
// PORTABLE:      kernel.shared "tile" uninitialized
// PORTABLE:      kernel.barrier workgroup <shared>
// TUNED-SAME:    workgroup_size [32, 1, 1]
// TUNED-NOT:     kernel.shared
kernel.func @neighbour(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %i = kernel.id global x
  %mine = kernel.load %out[%i] : !buffer
  %partner = arith.xori %me, %c1 : i32
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.barrier workgroup <shared>
  kernel.store %seen, %out[%i] : i32, !buffer
  kernel.return
}

// This partner is in another subgroup, until tuning makes one of the two. Only
// it knows their size, and so that the value can come by a shuffle.
// RUN: kernelc run %s --kernel far_partner --target nvidia --choose coarsen=2 --interpret --groups 1 --arg out=iota:64 --print out | grep 'out: 32 33 34 .* 63 0 1 2 '
// CHECK-LABEL: @far_partner(
// PORTABLE:      kernel.barrier workgroup <shared>
// TUNED-SAME:    kernel.subgroup_size = 32
// TUNED:         kernel.shuffle
kernel.func @far_partner(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %i = kernel.id global x
  %mine = kernel.load %out[%i] : !buffer
  %partner = arith.xori %me, %c32 : i32
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.barrier workgroup <shared>
  kernel.store %seen, %out[%i] : i32, !buffer
  kernel.return
}

// No pass removes or weakens the first.
// CHECK-LABEL: @pinned(
// CHECK:         kernel.barrier workgroup <shared, storage> pinned
kernel.func @pinned() workgroup_size [64, 1, 1] {
  kernel.barrier workgroup <shared, storage> pinned
  kernel.barrier workgroup <shared, storage>
  kernel.return
}

// Unrolling makes the indices constants, and ranges then prove them.
// CHECK-LABEL: @short_loop(
// PORTABLE-NOT:  scf.for
// PORTABLE:      %table[%c1_i32] ({{.*}}) in_bounds
// PORTABLE:      %table[%c2_i32] ({{.*}}) in_bounds
kernel.func @short_loop(%table: !kernel.ref<array<3 x i32>, storage>) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  scf.for %i = %c1 to %c3 step %c1 : i32 {
    %old = kernel.atomic add device %table[%i] (%i) : <array<3 x i32>, storage>
  }
  kernel.return
}
