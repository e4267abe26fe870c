// RUN: kernel-opt %s --kernel-move-barriers | FileCheck %s
// RUN: kernel-opt %s --kernel-move-barriers=peel=false | FileCheck %s --check-prefix=UNPEELED

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!signal = !kernel.ref<i32, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// The loop only reads, so one barrier before it is enough.
// CHECK-LABEL: @leaves_a_loop(
// CHECK: kernel.barrier
// CHECK-NEXT: scf.for
// CHECK-NOT: kernel.barrier
kernel.func @leaves_a_loop(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
  }
  kernel.return
}

// CHECK-LABEL: @orders_a_buffer(
// CHECK: kernel.barrier workgroup <storage>
// CHECK-NEXT: scf.for
kernel.func @orders_a_buffer(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <storage>
    %seen = kernel.load %out[%partner] : !buffer
  }
  kernel.return
}

// Just before the read it would be passed less often, but not by all.
// CHECK-LABEL: @stays_uniform(
// CHECK: kernel.store
// CHECK-NEXT: kernel.barrier
// CHECK-NOT: kernel.barrier
kernel.func @stays_uniform() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  scf.if %is_first {
    %seen = kernel.load %tile[%partner] : !tile
  }
  kernel.return
}

// CHECK-LABEL: @spares_the_first_trip(
// CHECK: scf.for
// CHECK: scf.if
// CHECK-NEXT: kernel.barrier
// UNPEELED-LABEL: @spares_the_first_trip(
// UNPEELED-NOT: scf.if
// UNPEELED-LABEL: @waits(
kernel.func @spares_the_first_trip(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.store %k, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// A barrier before the loop would keep the signal from the wait.
// CHECK-LABEL: @waits(
// CHECK: scf.for
// CHECK-NEXT: kernel.barrier
kernel.func @waits(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  %is_first = arith.cmpi eq, %me, %c0 : i32
  %is_second = arith.cmpi eq, %me, %c32 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.if %is_first {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
  }
  scf.if %is_second {
    %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  }
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
  }
  kernel.return
}

// The loop only reads, but the fence may be part of a hand-over, so nothing moves.
// CHECK-LABEL: @hands_over(
// CHECK: scf.for
// CHECK-NEXT: kernel.barrier
kernel.func @hands_over(%size: !uniform, %signal: !signal) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  %is_first = arith.cmpi eq, %me, %c0 : i32
  scf.if %is_first {
    %ticket = kernel.atomic add device %signal[] (%c1) : !signal
    kernel.fence device <storage>
    kernel.store %ticket, %flag[] : i32, !flag
  }
  kernel.barrier workgroup <shared, storage, image>
  kernel.store %me, %tile[%me] : i32, !tile
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
  }
  kernel.return
}

// Subgroups differ on the trips of the first loop, so no barrier may be offered there.
// CHECK-LABEL: @loop_of_a_subgroup(
// CHECK: scf.for
// CHECK-NOT: kernel.barrier workgroup
// CHECK: kernel.load %other
// CHECK: scf.for
// CHECK: scf.if
// CHECK-NEXT: kernel.barrier
kernel.func @loop_of_a_subgroup(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %other = kernel.shared "other" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c30 = arith.constant 30 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  %trips = kernel.id subgroup
  scf.for %k = %c0 to %trips step %c1 : i32 {
    kernel.store %k, %other[%me] : i32, !tile
    kernel.barrier subgroup <shared>
    %near = kernel.load %other[%partner] : !tile
  }
  scf.for %k = %c0 to %c30 step %c1 : i32 {
    kernel.store %k, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
    kernel.barrier workgroup <shared>
  }
  kernel.return
}
