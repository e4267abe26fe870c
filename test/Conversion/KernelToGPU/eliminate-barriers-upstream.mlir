// RUN: kernel-opt %s --kernel-eliminate-barriers-upstream | FileCheck %s --implicit-check-not=kernel.barrier

!tile = !kernel.ref<array<64 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>

// EXAMPLE
// Nothing follows the second barrier, so it goes. The first stays though each
// invocation keeps to its own element, since upstream looks at no index.
// CHECK-LABEL: @own_slot(
// CHECK:         kernel.store
// CHECK-NEXT:    kernel.barrier
// CHECK-NEXT:    kernel.load
kernel.func @own_slot() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  kernel.barrier workgroup <shared>
  kernel.return
}

// It does tell one memory from another.
// CHECK-LABEL: @two_arrays(
kernel.func @two_arrays() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %other = kernel.shared "other" : !tile
  %me = kernel.id local x
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %other[%me] : !tile
  kernel.return
}

// CHECK-LABEL: @private_array(
kernel.func @private_array() workgroup_size [64, 1, 1] {
  %own = kernel.variable "own" : <array<64 x i32>, private>
  %me = kernel.id local x
  kernel.store %me, %own[%me] : i32, <array<64 x i32>, private>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %own[%me] : <array<64 x i32>, private>
  kernel.return
}

// An atomic counts as a write.
// CHECK-LABEL: @atomic(
// CHECK:         kernel.barrier
kernel.func @atomic() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %old = kernel.atomic add workgroup %tile[%me] (%me) : !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  kernel.return
}

// Either of two neighbours may be the one that stays, so it orders what both did.
// CHECK-LABEL: @two_kinds(
// CHECK:         kernel.barrier workgroup <shared, storage>
kernel.func @two_kinds(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <storage>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%me] : !buffer
  kernel.return
}

// These order nothing, but the first is pinned and upstream has no word for the second.
// CHECK-LABEL: @not_for_upstream(
// CHECK-NEXT:    kernel.barrier workgroup <shared> pinned
// CHECK-NEXT:    kernel.barrier subgroup <shared>
kernel.func @not_for_upstream() workgroup_size [64, 1, 1] {
  kernel.barrier workgroup <shared> pinned
  kernel.barrier subgroup <shared>
  kernel.return
}
