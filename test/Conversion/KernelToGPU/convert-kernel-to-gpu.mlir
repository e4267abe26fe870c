// RUN: kernel-opt %s --split-input-file --convert-kernel-to-gpu | FileCheck %s

// EXAMPLE
// The id and the first barrier have twins in `gpu`. A barrier on buffers has none.
// CHECK:       gpu.module @device
// CHECK-LABEL: gpu.func @plain(
// CHECK-SAME:    {kernel.name = "out"}) kernel
// CHECK-SAME:    known_block_size = array<i32: 64, 1, 1>
// CHECK-NEXT:    %[[INDEX:.*]] = gpu.thread_id x
// CHECK-NEXT:    %[[ME:.*]] = arith.index_castui %[[INDEX]] : index to i32
// CHECK-NEXT:    gpu.barrier
// CHECK-NEXT:    kernel.store %[[ME]]
// CHECK-NEXT:    kernel.barrier workgroup <shared, storage>
// CHECK-NEXT:    gpu.return
kernel.func @plain(%out: !kernel.ref<array<64 x i32>, storage>) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  kernel.barrier workgroup <shared>
  kernel.store %me, %out[%me] in_bounds : i32, <array<64 x i32>, storage>
  kernel.barrier workgroup <shared, storage>
  kernel.return
}

// `gpu.barrier` can say neither of these.
// CHECK-LABEL: gpu.func @other_barriers(
// CHECK-NEXT:    kernel.barrier subgroup <shared>
// CHECK-NEXT:    kernel.barrier workgroup <shared> pinned
kernel.func @other_barriers() workgroup_size [64, 1, 1] {
  kernel.barrier subgroup <shared>
  kernel.barrier workgroup <shared> pinned
  kernel.return
}

// CHECK-LABEL: gpu.func @whole_launch(
// CHECK:         gpu.thread_id y
// CHECK:         gpu.global_id x
// CHECK:         gpu.block_id y
// CHECK:         gpu.grid_dim z
// CHECK:         kernel.id lane
kernel.func @whole_launch() workgroup_size [8, 8, 1] {
  %me = kernel.id local y
  %i = kernel.id global x
  %group = kernel.id workgroup y
  %count = kernel.id workgroup_count z
  %lane = kernel.id lane
  kernel.return
}

// `gpu` counts the workgroups of one dispatch, and this launch may be several.
// CHECK-LABEL: gpu.func @split_launch(
// CHECK-SAME:    kernel.grid_constants
// CHECK-SAME:    kernel.merge = array<i32: 2, 1, 1>
// CHECK:         gpu.thread_id y
// CHECK:         kernel.id global x
// CHECK-NEXT:    kernel.id workgroup y
// CHECK-NEXT:    kernel.id workgroup_count z
kernel.func @split_launch() workgroup_size [8, 8, 1]
    attributes {grid_constants, merge = array<i32: 2, 1, 1>} {
  %me = kernel.id local y
  %i = kernel.id global x
  %group = kernel.id workgroup y
  %count = kernel.id workgroup_count z
  kernel.return
}

// CHECK-LABEL: gpu.func @shade(
// CHECK-SAME:    kernel.stage
kernel.func @shade() fragment { kernel.return }

// CHECK-LABEL: gpu.func @marked(
// CHECK-SAME:    kernel.fused, kernel.subgroup_size = 32
kernel.func @marked() workgroup_size [32, 1, 1] attributes {kernel.fused, kernel.subgroup_size = 32 : i32} {
  kernel.return
}

// -----

// Host code is dropped, and with no kernel there is no device module.
// CHECK:      module {
// CHECK-NEXT: }
host.program {
  func.func @nothing() { return }
}
