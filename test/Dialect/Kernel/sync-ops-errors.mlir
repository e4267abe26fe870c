// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Each refused op follows an accepted twin.

kernel.func @device_barrier() workgroup_size [1, 1, 1] {
  kernel.barrier workgroup <storage>
  // expected-error @+1 {{cannot wait for the whole device}}
  kernel.barrier device <storage>
  kernel.return
}

// -----
kernel.func @empty_fence() workgroup_size [1, 1, 1] {
  kernel.barrier workgroup <none>
  // expected-error @+1 {{must order some memory}}
  kernel.fence workgroup <none>
  kernel.return
}

// -----
kernel.func @subgroup_fence() workgroup_size [1, 1, 1] {
  kernel.fence workgroup <shared>
  // expected-error @+1 {{needs the workgroup or the device scope}}
  kernel.fence subgroup <shared>
  kernel.return
}

// -----
kernel.func @bits_of_floats() workgroup_size [1, 1, 1] {
  %one = arith.constant 1.0 : f32
  %sum = kernel.combine all add %one : f32
  // expected-error @+1 {{of floats takes 'add', 'mul', 'mins' or 'maxs'}}
  %bits = kernel.combine all xor %one : f32
  kernel.return
}
