// RUN: kernel-opt %s --kernel-hoist-loads | FileCheck %s
// RUN: kernel-opt %s --kernel-hoist-loads --remarks-filter='.*' --mlir-disable-threading -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY --implicit-check-not=remark:

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>
!signal = !kernel.ref<i32, storage>
!tile = !kernel.ref<array<64 x i32>, shared>

// EXAMPLE
// Every trip reads the same element. A new barrier lets the store to it finish.
// CHECK-LABEL: @fixed_place(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.barrier workgroup <shared>
// CHECK-NEXT: kernel.load %tile
// CHECK-NEXT: scf.for
// CHECK-NOT: kernel.load
// WHY: remark: {{.*}}'tile' is read once, before the loop
kernel.func @fixed_place(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%next] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// The index is worked out in the loop, but is the same in every trip.
// CHECK-LABEL: @index_in_loop(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.barrier workgroup <shared>
// CHECK-NEXT: kernel.load %tile
// CHECK-NEXT: scf.for
// CHECK-NOT: kernel.load
// WHY: remark: {{.*}}'tile' is read once, before the loop
kernel.func @index_in_loop(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %place = arith.xori %me, %c1 : i32
    %seen = kernel.load %tile[%place] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @moving_place(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @moving_place(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %place = arith.andi %i, %c63 : i32
    %seen = kernel.load %tile[%place] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @written_in_loop(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @written_in_loop(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    kernel.store %i, %tile[%me] in_bounds : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%next] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// If the loop makes no trip, nothing keeps a hoisted load from the later store.
// CHECK-LABEL: @written_after_loop(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @written_after_loop(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%next] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
    kernel.barrier workgroup <shared>
  }
  kernel.store %c0, %tile[%me] in_bounds : i32, !tile
  kernel.return
}

// Only a loop in the kernel's body is sure to be reached by all.
// CHECK-LABEL: @loop_in_branch(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @loop_in_branch(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    scf.for %i = %c0 to %n step %c1 : i32 {
      kernel.barrier workgroup <shared>
      %seen = kernel.load %tile[%next] in_bounds : !tile
      kernel.store %i, %out[%seen] : i32, !buffer
    }
  }
  kernel.return
}

// A new barrier might hold back the invocation that this one waits for.
// CHECK-LABEL: @waits(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @waits(%size: !uniform, %out: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  %late = arith.cmpi uge, %me, %c32 : i32
  scf.if %late {
    scf.while : () -> () {
      %polled = kernel.atomic load device %signal[] () : !signal
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%next] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  %old = kernel.atomic add device %signal[] (%c1) : !signal
  kernel.return
}

// A hand-over may order accesses otherwise than the text does.
// CHECK-LABEL: @hands_over(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @hands_over(%size: !uniform, %out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  kernel.fence workgroup <shared>
  %ticket = kernel.atomic add workgroup %signal[] (%c1) : !signal
  kernel.fence workgroup <shared>
  kernel.store %ticket, %more[%gid] : i32, !buffer
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%next] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// The promise holds only if the loop makes a trip.
// CHECK-LABEL: @in_range_if_reached(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @in_range_if_reached(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%n] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @one_past_the_end(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @one_past_the_end(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  %place = arith.addi %me, %c1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%place] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// With no barrier in the loop, a new one would be all cost.
// CHECK-LABEL: @no_barrier_in_loop(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
kernel.func @no_barrier_in_loop(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  scf.for %i = %c0 to %n step %c1 : i32 {
    %seen = kernel.load %tile[%next] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}

// So large a workgroup has no registers to spare.
// CHECK-LABEL: @no_spare_registers(
// CHECK-NOT: kernel.load %tile
// CHECK: scf.for
// CHECK: kernel.load %tile
// WHY: remark: {{.*}}what every trip reads would take too many registers
kernel.func @no_spare_registers(%size: !uniform, %out: !buffer) workgroup_size [1024, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  kernel.store %gid, %tile[%me] : i32, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%c1] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}
