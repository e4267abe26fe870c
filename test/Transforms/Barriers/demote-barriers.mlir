// RUN: kernel-opt %s --kernel-demote-barriers=subgroup-size=32 | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!signal = !kernel.ref<i32, storage>

// EXAMPLE
// The partner is in the same run of 32 invocations.
// CHECK-LABEL: @within_a_run(
// CHECK: kernel.subgroup_size = 32
// CHECK: kernel.barrier subgroup <shared>
kernel.func @within_a_run() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The partner is in the other run of 32, which a subgroup barrier does not wait for.
// CHECK-LABEL: @across_runs(
// CHECK: kernel.barrier workgroup
kernel.func @across_runs() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %far = arith.xori %me, %c32 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%far] : !tile
  kernel.return
}

// 48 invocations do not make whole subgroups of 32.
// CHECK-LABEL: @ragged_workgroup(
// CHECK: kernel.barrier workgroup
kernel.func @ragged_workgroup() workgroup_size [48, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The signal speaks for the whole workgroup's stores, so its sender must wait for all.
// CHECK-LABEL: @one_signals_for_all(
// CHECK: kernel.barrier workgroup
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
