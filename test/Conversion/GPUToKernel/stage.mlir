// RUN: kernel-opt %s --convert-gpu-to-kernel | FileCheck %s --implicit-check-not=gpu.
// RUN: kernel-opt %s --convert-gpu-to-kernel --convert-kernel-to-gpu --convert-gpu-to-kernel \
// RUN:   | FileCheck %s --check-prefix=KEPT

// EXAMPLE
// An id keeps its `index` type, through a cast that legalisation removes.
// CHECK-LABEL: kernel.func @plain() workgroup_size [64, 1, 1]
// CHECK-NEXT:    kernel.id local x
// CHECK-NEXT:    arith.index_castui %local_x : i32 to index
// CHECK-NEXT:    kernel.barrier workgroup <shared>
// CHECK-NEXT:    kernel.return
gpu.module @device {
  gpu.func @plain() kernel attributes {known_block_size = array<i32: 64, 1, 1>, kernel.fused} {
    %me = gpu.thread_id x
    gpu.barrier
    gpu.return
  }
}

gpu.module @others {
  // CHECK-LABEL: kernel.func @ids(
  // CHECK:         kernel.id global x
  // CHECK:         kernel.id workgroup y
  // CHECK:         kernel.id workgroup_size z
  // CHECK:         kernel.id workgroup_count x
  gpu.func @ids() kernel attributes {known_block_size = array<i32: 4, 4, 4>, kernel.fused} {
    %i = gpu.global_id x
    %group = gpu.block_id y
    %size = gpu.block_dim z
    %count = gpu.grid_dim x
    gpu.return
  }

  // What `gpu` has no word for survives both ways.
  // CHECK-LABEL: kernel.func @variant(
  // KEPT-LABEL:  kernel.func @variant(
  // KEPT-SAME:     kernel.name = "out", kernel.set = 1
  // KEPT-SAME:     grid_constants, kernel.fused, kernel.subgroup_size = 32 : i32, merge = array<i32: 2, 1, 1>
  // KEPT-NEXT:     kernel.barrier workgroup <storage> pinned
  gpu.func @variant(%out: !kernel.ref<i32, storage> {kernel.name = "out", kernel.set = 1 : i32}) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, kernel.fused, kernel.grid_constants,
                  kernel.merge = array<i32: 2, 1, 1>, kernel.subgroup_size = 32 : i32} {
    kernel.barrier workgroup <storage> pinned
    gpu.return
  }
}

// A kernel that was never lowered is left alone.
// CHECK-LABEL: kernel.func @shade() fragment
// KEPT-LABEL:  kernel.func @shade() fragment
kernel.func @shade() fragment { kernel.return }
