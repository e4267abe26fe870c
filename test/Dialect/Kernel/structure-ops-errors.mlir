// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Where a refused op or type has an accepted twin, that stands just before it.

kernel.func @accepted(%n: !kernel.ref<i32, uniform, read>) workgroup_size [1, 1, 1] { kernel.return }
// expected-error @+1 {{parameter 0 must be a storage, uniform or image reference}}
kernel.func @plain(%n: i32) workgroup_size [1, 1, 1] { kernel.return }

// -----
// expected-error @+1 {{parameter 0 must be a storage, uniform or image reference}}
kernel.func @shared(%n: !kernel.ref<i32, shared>) workgroup_size [1, 1, 1] { kernel.return }

// -----
kernel.func @accepted() workgroup_size [256, 256, 1] { kernel.return }
// expected-error @+1 {{a workgroup has at most 65536 invocations}}
kernel.func @huge() workgroup_size [256, 256, 2] { kernel.return }

// -----
kernel.func @accepted() workgroup_size [1, 1, 1]
    attributes {grid_constants, merge = array<i32: 2, 1, 1>} { kernel.return }
// expected-error @+1 {{with 'merge' needs 'grid_constants'}}
kernel.func @merged() workgroup_size [1, 1, 1] attributes {merge = array<i32: 2, 1, 1>} { kernel.return }

// -----
kernel.func @accepted(%a: !kernel.ref<i32, storage>, %b: !kernel.ref<i32, storage> {kernel.name = "c"})
    workgroup_size [1, 1, 1] { kernel.return }
// expected-error @+1 {{parameter 1 needs a name of its own}}
kernel.func @namesakes(%a: !kernel.ref<i32, storage>, %b: !kernel.ref<i32, storage> {kernel.name = "a"})
    workgroup_size [1, 1, 1] { kernel.return }

// -----
// Only the generic form can say this.
// expected-error @+1 {{cannot have results}}
"kernel.func"() <{sym_name = "gives", function_type = () -> i32, stage = 0 : i32,
                  workgroup_size = array<i32: 1, 1, 1>}> ({
  kernel.return
}) : () -> ()

// -----
// expected-error @+1 {{must end with 'kernel.return'}}
kernel.func @other_end() workgroup_size [1, 1, 1] {
  llvm.unreachable
}

// -----
kernel.func @accepted() workgroup_size [1, 1, 1] attributes {launches = [#kernel.launch<[4, 1, -1], {}>]} {
  kernel.return
}
// expected-error @+1 {{a launch has three workgroup counts}}
kernel.func @flat() workgroup_size [1, 1, 1] attributes {launches = [#kernel.launch<[4, 1], {}>]} {
  kernel.return
}

// -----
kernel.func @accepted(%n: !kernel.ref<i32, uniform, read>) workgroup_size [1, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {n = 2}>]} { kernel.return }
kernel.func @real(%n: !kernel.ref<i32, uniform, read>) workgroup_size [1, 1, 1]
    // expected-error @+1 {{the value of "n" must be an integer}}
    attributes {launches = [#kernel.launch<[1, 1, 1], {n = 2.0}>]} { kernel.return }

// -----
kernel.func @barrier_in_vertex() vertex {
  kernel.fence device <storage>
  // expected-error @+1 {{needs the compute stage}}
  kernel.barrier workgroup <shared>
  kernel.return
}

// -----
kernel.func @workgroup_fence_in_fragment() fragment {
  kernel.fence device <storage>
  // expected-error @+1 {{needs the compute stage}}
  kernel.fence workgroup <storage>
  kernel.return
}

// -----
kernel.func @vertex_in_compute() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{needs the vertex stage}}
  %vertex = kernel.id vertex
  kernel.return
}

// -----
kernel.func @position_in_vertex() vertex {
  %vertex = kernel.id vertex
  // expected-error @+1 {{needs the fragment stage}}
  %depth = kernel.frag_coord z
  kernel.return
}

// -----
kernel.func @carried_reference(%a: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  scf.for %i = %me to %me step %me iter_args(%b = %a) -> !kernel.ref<i32, storage> : i32 {
    // expected-error @+1 {{cannot carry a reference or a label}}
    scf.yield %b : !kernel.ref<i32, storage>
  }
  kernel.return
}

// -----
kernel.func @no_axis() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{of this kind needs an axis: x, y or z}}
  %other = kernel.id local
  kernel.return
}

// -----
kernel.func @fourth_axis() workgroup_size [1, 1, 1] {
  %z = kernel.id global z
  // expected-error @+1 {{of this kind needs an axis: x, y or z}}
  %w = kernel.id global w
  kernel.return
}

// -----
kernel.func @spare_axis() workgroup_size [1, 1, 1] {
  %lane = kernel.id lane
  // expected-error @+1 {{of this kind takes no axis}}
  %other = kernel.id lane x
  kernel.return
}

// -----
kernel.func @no_label() workgroup_size [1, 1, 1] {
  kernel.scope %done {}
  // expected-error @+1 {{needs a label as its only block argument}}
  "kernel.scope"() ({ ^body(%n: i32): }) : () -> ()
  kernel.return
}

// -----
kernel.func @exit_from_for() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  kernel.scope %done {
    kernel.loop { kernel.exit %done }
    scf.for %i = %me to %me step %me : i32 {
      // expected-error @+1 {{can only leave 'scf.if', 'kernel.loop' and 'kernel.scope' on the way to its scope}}
      kernel.exit %done
    }
  }
  kernel.return
}
