// RUN: kernel-opt %s --split-input-file --verify-diagnostics --convert-gpu-to-kernel

gpu.module @device {
  gpu.func @accepted() kernel attributes {known_block_size = array<i32: 64, 1, 1>} { gpu.return }
}

// -----
gpu.module @device {
  // expected-error @+1 {{must be a kernel with a known block size and no attributions}}
  gpu.func @no_kernel() attributes {known_block_size = array<i32: 64, 1, 1>} { gpu.return }
}

// -----
gpu.module @device {
  // expected-error @+1 {{must be a kernel with a known block size and no attributions}}
  gpu.func @no_size() kernel { gpu.return }
}

// -----
gpu.module @device {
  // expected-error @+1 {{must be a kernel with a known block size and no attributions}}
  gpu.func @attribution() workgroup(%tile: memref<64xf32, #gpu.address_space<workgroup>>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    gpu.return
  }
}
