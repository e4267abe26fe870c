// RUN: kernel-opt %s --kernel-weaken-barriers | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!signal = !kernel.ref<i32, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Data passes through the buffer, and none through shared memory.
// CHECK-LABEL: @barrier_takes_over(
// CHECK-NOT: kernel.unshared
// CHECK-NOT: kernel.fence
// CHECK: kernel.barrier workgroup <storage>
kernel.func @barrier_takes_over(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// The fence reaches the first barrier only from the trip before.
// CHECK-LABEL: @round_a_loop(
// CHECK: scf.for
// CHECK-NEXT: kernel.barrier workgroup <storage>
kernel.func @round_a_loop(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %out[%partner] : !buffer
    kernel.barrier workgroup <storage>
    kernel.store %k, %out[%me] : i32, !buffer
    kernel.fence device <storage>
  }
  kernel.return
}

// CHECK-LABEL: @needless_space(
// CHECK-SAME: kernel.unshared
// CHECK: kernel.barrier workgroup <shared>{{$}}
kernel.func @needless_space(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.barrier workgroup <shared, storage>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// No data passes through a buffer, but a pinned barrier keeps its spaces.
// CHECK-LABEL: @pinned(
// CHECK: kernel.barrier workgroup <shared, storage> pinned
kernel.func @pinned() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared, storage> pinned
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// Only two different trips touch one element.
// CHECK-LABEL: @passes_data_by_trips(
// CHECK-NOT: kernel.unshared
// CHECK: kernel.barrier
kernel.func @passes_data_by_trips(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %place = arith.addi %me, %k : i32
    kernel.store %k, %out[%place] : i32, !buffer
    kernel.barrier workgroup <storage>
  }
  kernel.return
}

// CHECK-LABEL: @signal_in_a_buffer(
// CHECK: kernel.fence device <storage>{{$}}
kernel.func @signal_in_a_buffer(%out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.fence device <storage, image>
  scf.if %is_first {
    %ticket = kernel.atomic add device %signal[] (%c1) : !signal
    kernel.store %ticket, %more[%wg] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @signal_in_shared(
// CHECK: kernel.fence workgroup <storage>{{$}}
kernel.func @signal_in_shared(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.fence device <storage, image>
  scf.if %is_first {
    %ticket = kernel.atomic add workgroup %flag[] (%c1) : !flag
    kernel.store %ticket, %more[%wg] : i32, !buffer
  }
  kernel.return
}
