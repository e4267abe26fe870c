// RUN: kernel-opt %s --split-input-file --verify-diagnostics --convert-gpu-to-kernel

gpu.module @device {
  // expected-error @+1 {{must be a kernel with a known block size and no attributions}}
  gpu.func @stage_without_size() kernel attributes {kernel.fused} { gpu.return }
}

// -----
gpu.module @device {
  // expected-warning @+1 {{'no_size' has no constant workgroup size, so it gets one invocation}}
  gpu.func @no_size() kernel { gpu.return }
}

// -----
gpu.module @device {
  // expected-error @+1 {{a kernel cannot take a parameter of type 'tensor<4xf32>'}}
  gpu.func @tensor(%t: tensor<4xf32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} { gpu.return }
}

// -----
gpu.module @device {
  gpu.func @chosen(%a: memref<4xf32>, %b: memref<4xf32>, %first: i1) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    // expected-error @+1 {{'arith.select' cannot be read into a kernel}}
    %either = arith.select %first, %a, %b : memref<4xf32>
    gpu.return
  }
}

// -----
gpu.module @device {
  gpu.func @heap() kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    // expected-error @+1 {{'memref.alloc' cannot be read into a kernel, unless it is of workgroup or private memory}}
    %heap = memref.alloc() : memref<4xf32>
    gpu.return
  }
}

// -----
gpu.module @device {
  gpu.func @branches(%test: i1) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    // expected-error @+1 {{'cf.cond_br' cannot be read into a kernel; structure it with --lift-cf-to-scf}}
    cf.cond_br %test, ^first, ^second
  ^first:
    gpu.return
  ^second:
    gpu.return
  }
}

// -----
gpu.module @device {
  func.func @again() {
    // expected-error @+1 {{'func.call' cannot be read into a kernel: it recurses}}
    func.call @again() : () -> ()
    return
  }
  gpu.func @recursion() kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    func.call @again() : () -> ()
    gpu.return
  }
}

// -----
gpu.module @device {
  gpu.func @unknown() kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    // expected-error @+1 {{gpu.printf}}
    gpu.printf "here"
    gpu.return
  }
}
