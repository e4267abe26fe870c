// RUN: kernel-opt %s --kernel-legalize | FileCheck %s --implicit-check-not=func.func --implicit-check-not=gpu.

// The passes in their order: only once the call is inlined and the vector split
// are all of the variable's accesses scalars, so that it can become values.
// CHECK-LABEL: @all_stages(
// CHECK-NOT:     kernel.variable
// CHECK:         %[[X:.*]] = kernel.load %point[%c0_i32
// CHECK:         %[[Y:.*]] = kernel.load %point[%c1_i32
// CHECK:         kernel.store %[[X]], %point
// CHECK:         kernel.store %[[Y]], %point
!point = !kernel.ref<vector<2xf32>, storage>
!local = !kernel.ref<vector<2xf32>, private>
func.func private @fetch(%from: !point, %to: !local) {
  %p = kernel.load %from[] : !point
  kernel.store %p, %to[] : vector<2xf32>, !local
  return
}
kernel.func @all_stages(%point: !point) workgroup_size [1, 1, 1] {
  %copy = kernel.variable "copy" : !local
  func.call @fetch(%point, %copy) : (!point, !local) -> ()
  %p = kernel.load %copy[] : !local
  kernel.store %p, %point[] : vector<2xf32>, !point
  kernel.return
}

// The gpu stage is taken too, and its indices become i32.
// CHECK-LABEL: kernel.func @from_the_gpu_stage(
// CHECK-NEXT:    kernel.id local x
// CHECK-NEXT:    kernel.return
gpu.module @device {
  gpu.func @from_the_gpu_stage() kernel attributes {known_block_size = array<i32: 64, 1, 1>, kernel.fused} {
    %me = gpu.thread_id x
    gpu.return
  }
}

// Legalisation checks no barrier; `--kernel-check` would refuse this one.
// CHECK-LABEL: @unchecked(
// CHECK:         kernel.barrier
kernel.func @unchecked() workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %odd = arith.trunci %me : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}
