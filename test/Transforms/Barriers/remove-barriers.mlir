// RUN: kernel-opt %s --kernel-remove-barriers | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!signal = !kernel.ref<i32, storage>

// EXAMPLE
// Each reads only what it wrote itself.
// CHECK-LABEL: @own_slot(
// CHECK-NOT: kernel.barrier
kernel.func @own_slot() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  kernel.return
}

// Either would do, but one must stay.
// CHECK-LABEL: @each_looks_spare(
// CHECK: kernel.barrier
// CHECK-NOT: kernel.barrier
kernel.func @each_looks_spare() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The fence does nothing without the second barrier.
// CHECK-LABEL: @completes_a_fence(
// CHECK: kernel.fence
// CHECK-NEXT: kernel.barrier workgroup <shared, storage>
kernel.func @completes_a_fence(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  %also = kernel.load %out[%partner] : !buffer
  kernel.return
}

// It does not order the buffer, but programs lean on it.
// CHECK-LABEL: @stands_for_a_buffer(
// CHECK: kernel.barrier
kernel.func @stands_for_a_buffer(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// CHECK-LABEL: @pinned_and_subgroup(
// CHECK: kernel.barrier workgroup <shared> pinned
// CHECK-NEXT: kernel.barrier subgroup
// CHECK-NOT: kernel.barrier
kernel.func @pinned_and_subgroup() workgroup_size [64, 1, 1] {
  kernel.barrier workgroup <shared> pinned
  kernel.barrier subgroup <shared>
  kernel.barrier workgroup <shared>
  kernel.return
}

// CHECK-LABEL: @atomics_commute(
// CHECK-NOT: kernel.barrier
kernel.func @atomics_commute() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %a = kernel.atomic add workgroup %flag[] (%c1) : !flag
  kernel.barrier workgroup <shared>
  %b = kernel.atomic sub workgroup %flag[] (%c2) : !flag
  kernel.return
}

// A sum and a maximum do not commute.
// CHECK-LABEL: @atomics_of_two_kinds(
// CHECK: kernel.barrier
kernel.func @atomics_of_two_kinds() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %a = kernel.atomic add workgroup %flag[] (%c1) : !flag
  kernel.barrier workgroup <shared>
  %b = kernel.atomic maxu workgroup %flag[] (%c2) : !flag
  kernel.return
}

// Nor do two sums of floats, which round otherwise in another order.
// CHECK-LABEL: @float_sums(
// CHECK: kernel.barrier
kernel.func @float_sums(%x: !kernel.ref<f32, uniform, read>) workgroup_size [64, 1, 1] {
  %sum = kernel.shared "sum" : <f32, shared>
  %one = arith.constant 1.0 : f32
  %term = kernel.load %x[] : <f32, uniform, read>
  %a = kernel.atomic addf workgroup %sum[] (%one) : <f32, shared> -> f32
  kernel.barrier workgroup <shared>
  %b = kernel.atomic addf workgroup %sum[] (%term) : <f32, shared> -> f32
  kernel.return
}

// CHECK-LABEL: @atomic_stores(
// CHECK: kernel.barrier
kernel.func @atomic_stores() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %a = kernel.atomic store workgroup %flag[] (%c1) : !flag
  kernel.barrier workgroup <shared>
  %b = kernel.atomic store workgroup %flag[] (%c2) : !flag
  kernel.return
}

// The later exchange decides what is left.
// CHECK-LABEL: @exchanges(
// CHECK: kernel.barrier
kernel.func @exchanges() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %a = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  kernel.barrier workgroup <shared>
  %b = kernel.atomic exchange workgroup %flag[] (%c2) : !flag
  kernel.return
}

// The sums commute, but the stored result tells how many came before.
// CHECK-LABEL: @result_is_seen(
// CHECK: kernel.barrier
kernel.func @result_is_seen(%out: !buffer) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %a = kernel.atomic add workgroup %flag[] (%c1) : !flag
  kernel.barrier workgroup <shared>
  %b = kernel.atomic add workgroup %flag[] (%c2) : !flag
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// No two of the workgroup meet, but the signal must wait for every store.
// CHECK-LABEL: @one_signals_for_all(
// CHECK: kernel.barrier
kernel.func @one_signals_for_all(%out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  scf.if %is_first {
    %ticket = kernel.atomic add device %signal[] (%c1) : !signal
    kernel.store %ticket, %more[%wg] : i32, !buffer
  }
  kernel.return
}

// The barrier puts everyone's store before the one fence that publishes them.
// CHECK-LABEL: @one_fences_for_all(
// CHECK: kernel.barrier
kernel.func @one_fences_for_all(%out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.barrier workgroup <storage>
  scf.if %is_first {
    kernel.fence device <storage>
    %ticket = kernel.atomic add device %signal[] (%c1) : !signal
    kernel.store %ticket, %more[%wg] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @one_waits_for_all(
// CHECK: kernel.barrier
kernel.func @one_waits_for_all(%out: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  scf.if %is_first {
    scf.while : () -> () {
      %polled = kernel.atomic load device %signal[] () : !signal
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
    kernel.fence device <storage>
  }
  kernel.barrier workgroup <shared>
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}
