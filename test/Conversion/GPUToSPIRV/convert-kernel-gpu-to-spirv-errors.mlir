// RUN: kernel-opt %s --split-input-file --verify-diagnostics --convert-kernel-gpu-to-spirv

gpu.module @device {
  gpu.func @accepted(%a: !kernel.ref<i32, storage> {kernel.name = "a"}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %seen = kernel.load %a[] in_bounds : <i32, storage>
    gpu.return
  }
}

// -----
gpu.module @device {
  // expected-error @+1 {{must be a kernel of references, with a known block size}}
  gpu.func @plain_parameter(%a: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----
gpu.module @device {
  // expected-error @+1 {{must be a kernel of references, with a known block size}}
  gpu.func @no_size() kernel { gpu.return }
}

// -----
gpu.module @device {
  gpu.func @unchecked(%a: !kernel.ref<i32, storage> {kernel.name = "a"}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{is not ready for SPIR-V; use --kernel-to-spirv}}
    %seen = kernel.load %a[] : <i32, storage>
    gpu.return
  }
}

// -----
gpu.module @device {
  gpu.func @composite(%a: !kernel.ref<vector<2xf32>, storage> {kernel.name = "a"}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{is not ready for SPIR-V}}
    %seen = kernel.load %a[] in_bounds : <vector<2xf32>, storage>
    gpu.return
  }
}

// -----
gpu.module @device {
  gpu.func @scope() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{is not ready for SPIR-V}}
    kernel.scope %done {}
    gpu.return
  }
}
