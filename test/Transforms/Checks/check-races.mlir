// RUN: kernel-opt %s --verify-diagnostics --kernel-check-races

!tile = !kernel.ref<array<64 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!switch = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Each reads what its partner writes, with no barrier between.
kernel.func @no_barrier() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  // expected-note @+1 {{the other access is here}}
  kernel.store %me, %tile[%me] : i32, !tile
  // expected-warning-re @+1 {{race on tile[1]: {{.*}} Put a barrier between the two}}
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

kernel.func @barrier() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// This races only for some inputs, which is for the verdict to say.
kernel.func @partner_by_input(%distance: !switch) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %mask = kernel.load %distance[] : !switch
  %me = kernel.id local x
  %partner = arith.xori %me, %mask : i32
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// A launch gives that input.
kernel.func @partner_by_launch(%distance: !switch) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {distance = 1 : i32}>]} {
  %tile = kernel.shared "tile" : !tile
  %mask = kernel.load %distance[] : !switch
  %me = kernel.id local x
  %partner = arith.xori %me, %mask : i32
  // expected-note @+1 {{the other access is here}}
  kernel.store %me, %tile[%me] : i32, !tile
  // expected-warning @+1 {{race on tile[1]}}
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// There may be only one workgroup.
kernel.func @any_number_of_workgroups(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %group = kernel.id workgroup x
  kernel.store %group, %out[%me] : i32, !buffer
  kernel.return
}

kernel.func @two_workgroups(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[2, 1, 1], {out = 64 : i32}>]} {
  %me = kernel.id local x
  %group = kernel.id workgroup x
  // expected-warning-re @+2 {{race on out[0]: {{.*}} No barrier orders workgroups}}
  // expected-note @+1 {{the other access is here}}
  kernel.store %group, %out[%me] : i32, !buffer
  kernel.return
}

// No barrier can part a store from itself.
kernel.func @one_cell() workgroup_size [64, 1, 1] {
  %cell = kernel.shared "cell" : <i32, shared>
  %me = kernel.id local x
  // expected-warning @+2 {{Use an atomic, or give each invocation an element of its own}}
  // expected-note @+1 {{the other access is here}}
  kernel.store %me, %cell[] : i32, <i32, shared>
  kernel.return
}

kernel.func @one_cell_by_atomics() workgroup_size [64, 1, 1] {
  %cell = kernel.shared "cell" : <i32, shared>
  %me = kernel.id local x
  %old = kernel.atomic exchange workgroup %cell[] (%me) : <i32, shared>
  kernel.return
}

// This barrier does not order the buffer.
kernel.func @barrier_on_another_space(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {out = 64 : i32}>]} {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  // expected-note @+1 {{the other access is here}}
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <shared>
  // expected-warning @+1 {{Put a memory barrier and a barrier between the two}}
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}
