// RUN: kernel-opt %s --kernel-store-zeros | FileCheck %s --implicit-check-not=kernel.barrier

// EXAMPLE
// Each of the 64 invocations clears every 64th element, and all then wait.
// CHECK-LABEL: @zeroed(
// CHECK-NEXT:    kernel.shared "tile" uninitialized
// CHECK:         scf.for %[[AT:.*]] = %local_index to %c100_i32 step %c64_i32
// CHECK:           kernel.store %c0_i32, %tile[%[[AT]]] in_bounds
// CHECK:         kernel.barrier workgroup <shared>
// CHECK:         kernel.load %tile
kernel.func @zeroed() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : <array<100 x i32>, shared>
  %me = kernel.id local x
  %seen = kernel.load %tile[%me] : <array<100 x i32>, shared>
  kernel.return
}

// This array asks for no zeros.
// CHECK-LABEL: @uninitialized(
// CHECK-NOT:     kernel.store
kernel.func @uninitialized() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" uninitialized : <array<100 x i32>, shared>
  %me = kernel.id local x
  %seen = kernel.load %tile[%me] : <array<100 x i32>, shared>
  kernel.return
}

// A nest of arrays is cleared as one, so that short rows leave nobody idle.
// CHECK-LABEL: @nest(
// CHECK:         scf.for %[[AT:.*]] = %local_index to %c15_i32 step %c8_i32
// CHECK:           %[[COLUMN:.*]] = kernel.remui %[[AT]], %c5_i32
// CHECK-NEXT:      %[[ROW:.*]] = kernel.divui %[[AT]], %c5_i32
// CHECK:           kernel.store %{{.*}}, %grid[%[[ROW]], %[[COLUMN]]] in_bounds
// CHECK:         kernel.barrier
kernel.func @nest() workgroup_size [4, 2, 1] {
  %grid = kernel.shared "grid" : <array<3 x array<5 x f32>>, shared>
  kernel.return
}

// Each member has a loop of its own. One barrier serves all memories, even one
// that is declared late.
// CHECK-LABEL: @members(
// CHECK:         scf.for %[[AT:.*]] = %local_index to %c4_i32
// CHECK:           kernel.store %{{.*}}, %pairs[%[[AT]], %c0_i32] in_bounds : f32
// CHECK:         scf.for %[[AT:.*]] = %local_index to %c4_i32
// CHECK:           kernel.store %false, %pairs[%[[AT]], %c1_i32] in_bounds : i1
// CHECK:           kernel.store %{{.*}}, %count[] in_bounds : i32
// CHECK:         kernel.barrier
// CHECK-NEXT:    kernel.fence
kernel.func @members() workgroup_size [8, 1, 1] {
  %pairs = kernel.shared "pairs" : <array<4 x struct<"pair", "key": f32, "used": i1>>, shared>
  kernel.fence device <storage>
  %count = kernel.shared "count" : <ui32, shared>
  kernel.return
}
