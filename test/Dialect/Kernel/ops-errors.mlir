// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{must be a storage, uniform or image reference}}
kernel.func @plain(%n: i32) workgroup_size [1, 1, 1] { kernel.return }

// -----
// expected-error @+1 {{a workgroup has at most 65536 invocations}}
kernel.func @huge() workgroup_size [1024, 1024, 1] { kernel.return }

// -----
kernel.func @read_only(%a: !kernel.ref<i32, storage, read>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{cannot change read-only memory}}
  kernel.store %me, %a[] : i32, <i32, storage, read>
  kernel.return
}

// -----
kernel.func @other_type(%a: !kernel.ref<f32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{stores 'i32' in 'f32'}}
  kernel.store %me, %a[] : i32, <f32, storage>
  kernel.return
}

// -----
kernel.func @float_atomic(%a: !kernel.ref<f32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{changes a 32-bit integer}}
  %old = kernel.atomic add device %a[] (%me) : <f32, storage>
  kernel.return
}

// -----
kernel.func @member_at_run_time(%a: !kernel.ref<struct<"s", "x": i32>, storage>)
    workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{the indices do not lead to data}}
  kernel.store %me, %a[%me] : i32, <struct<"s", "x": i32>, storage>
  kernel.return
}

// -----
kernel.func @barrier_in_vertex() vertex {
  // expected-error @+1 {{needs the compute stage}}
  kernel.barrier workgroup <shared>
  kernel.return
}

// -----
kernel.func @device_barrier() workgroup_size [1, 1, 1] {
  // expected-error @+1 {{cannot wait for the whole device}}
  kernel.barrier device <storage>
  kernel.return
}

// -----
kernel.func @no_axis() workgroup_size [1, 1, 1] {
  // expected-error @+1 {{needs an axis}}
  %me = kernel.id local
  kernel.return
}

// -----
kernel.func @exit_from_for() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  kernel.scope %done {
    scf.for %i = %me to %me step %me : i32 {
      // expected-error @+1 {{can only leave}}
      kernel.exit %done
    }
  }
  kernel.return
}

// -----
kernel.func @wide(%data: !kernel.ref<array<? x f32>, storage>) workgroup_size [1, 1, 1] {
  %i = kernel.id global x
  // expected-error @+1 {{needs a read-only buffer of 32-bit numbers}}
  %pair:2 = kernel.wide_load %data[%i] : <array<? x f32>, storage> -> f32, f32
  kernel.return
}

// -----
kernel.func @wide(%data: !kernel.ref<array<? x f32>, storage, read>) workgroup_size [1, 1, 1] {
  %i = kernel.id global x
  // expected-error @+1 {{gives two or four of type 'f32'}}
  %three:3 = kernel.wide_load %data[%i] : <array<? x f32>, storage, read> -> f32, f32, f32
  kernel.return
}
