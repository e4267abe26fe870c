// A pass of ours never passes over a kernel in silence.
// RUN: %exits 1 kernel-opt %s --kernel-print-hazards 2>&1 | FileCheck %s --check-prefix=UNREAD
// RUN: %exits 1 kernel-opt %s --kernel-remove-barriers 2>&1 | FileCheck %s --check-prefix=UNREAD
// UNREAD: error: our passes cannot read 'gpu.func'; run --convert-gpu-to-kernel first
// RUN: kernel-opt %s --cse | FileCheck %s --check-prefix=UPSTREAM
// UPSTREAM: gpu.func @shift
// RUN: kernel-opt %s --convert-gpu-to-kernel --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s
// CHECK: race

gpu.module @device {
  gpu.func @shift(%data: memref<9xf32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %me = gpu.thread_id x
    %next = affine.load %data[symbol(%me) + 1] : memref<9xf32>
    memref.store %next, %data[%me] : memref<9xf32>
    gpu.return
  }
}
