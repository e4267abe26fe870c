// RUN: kernel-opt %s --kernel-merge-workgroups=merge=2 | FileCheck %s
// Merging two workgroups shows what they have in common, and what is pooled: it is there once.

!tile = !kernel.ref<array<64 x i32>, shared>
!floats = !kernel.ref<array<64 x f32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!signal = !kernel.ref<i32, storage>
!uniform = !kernel.ref<i32, uniform, read>

// CHECK-LABEL: @common_tile(
// CHECK: kernel.shared
// CHECK-NOT: kernel.shared
kernel.func @common_tile(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @value_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @value_differs(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %wg, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @place_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @place_differs(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  %place = arith.xori %me, %wg : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @write_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @write_differs(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  %test = arith.cmpi ult, %wg, %n : i32
  scf.if %test {
    kernel.store %me, %tile[%me] : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @trips_differ(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @trips_differ(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  %end = scf.for %k = %c0 to %wg step %c1 iter_args(%count = %c0) -> i32 : i32 {
    %next = arith.addi %count, %c1 : i32
    scf.yield %next : i32
  }
  kernel.store %end, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Each workgroup takes a ticket of its own.
// CHECK-LABEL: @output_differs(
// CHECK: kernel.atomic
// CHECK: kernel.atomic
kernel.func @output_differs(%out: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %ticket = kernel.atomic add device %signal[] (%c1) : !signal
  kernel.store %me, %out[%ticket] : i32, !buffer
  kernel.return
}

// Who takes part differs, so the count is not pooled as if it were common.
// CHECK-LABEL: @lanes_differ(
// CHECK: kernel.combine
// CHECK: kernel.combine
kernel.func @lanes_differ(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %test = arith.cmpi ult, %me, %wg : i32
  scf.if %test {
    %lanes = kernel.combine all add %c1 : i32
    kernel.store %lanes, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @pooled(
// CHECK: kernel.shared
// CHECK-NOT: kernel.shared
// CHECK: kernel.atomic add device %out
// CHECK-NOT: kernel.atomic add device %out
kernel.func @pooled(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %old = kernel.atomic add device %out[%me] (%count) : !buffer
  kernel.return
}

// CHECK-LABEL: @other_combination(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @other_combination(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %old = kernel.atomic maxu device %out[%me] (%count) : !buffer
  kernel.return
}

// CHECK-LABEL: @not_linear(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @not_linear(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %square = arith.muli %count, %count : i32
  %old = kernel.atomic add device %out[%me] (%square) : !buffer
  kernel.return
}

// CHECK-LABEL: @choice_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @choice_differs(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %test = arith.cmpi ult, %wg, %n : i32
  %chosen = arith.select %test, %count, %c0 : i32
  %old = kernel.atomic add device %out[%me] (%chosen) : !buffer
  kernel.return
}

// CHECK-LABEL: @shuffle_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @shuffle_differs(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %moved = kernel.shuffle xor %count, %wg : i32
  %old = kernel.atomic add device %out[%me] (%moved) : !buffer
  kernel.return
}

// CHECK-LABEL: @read_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @read_differs(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%wg] : !tile
  %old = kernel.atomic add device %out[%me] (%count) : !buffer
  kernel.return
}

// CHECK-LABEL: @store_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @store_differs(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %c0, %tile[%wg] : i32, !tile
  kernel.barrier workgroup <shared>
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %old = kernel.atomic add device %out[%me] (%count) : !buffer
  kernel.return
}

// CHECK-LABEL: @result_is_used(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @result_is_used(%in: !input, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %old = kernel.atomic add device %out[%me] (%count) : !buffer
  kernel.store %old, %more[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @sink_differs(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @sink_differs(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %old = kernel.atomic add device %out[%gid] (%count) : !buffer
  kernel.return
}

// CHECK-LABEL: @float_in_the_memory(
// CHECK: kernel.shared
// CHECK: kernel.shared
kernel.func @float_in_the_memory(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %floats = kernel.shared "floats" : !floats
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %x = arith.sitofp %mine : i32 to f32
  kernel.store %x, %floats[%me] : f32, !floats
  %old = kernel.atomic maxu device %out[%me] (%mine) : !buffer
  kernel.return
}
