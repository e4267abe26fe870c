// What a tile may hold, and in how many pieces, for its readers to work it out.
// RUN: kernel-opt %s --kernel-unstage --remarks-filter=tuning --verify-diagnostics | FileCheck %s

// DEFINE: %{run} = kernelc run %s --interpret --groups 2 --arg in=random:64:1 --arg out=zeros:32 --print out
// RUN: for kernel in carried_by_all counter_of_fill nine_fills; do \
// RUN:   %{run} --kernel $kernel -O0 > %t && \
// RUN:   %{run} --kernel $kernel --passes kernel-unstage | diff - %t || exit 1; \
// RUN: done

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!tile = !kernel.ref<array<16 x i32>, shared>
!wide = !kernel.ref<array<32 x i32>, shared>
!floats = !kernel.ref<array<16 x f32>, shared>

// All carry the same start from trip to trip, so the reader has the writer's.
// CHECK-LABEL: @carried_by_all(
// CHECK-NOT: kernel.{{shared|barrier}}
kernel.func @carried_by_all(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  // expected-remark @below {{what 'tile' held is read from the buffers}}
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %group = kernel.id workgroup x
  %other = arith.subi %c7, %me : i32
  %last:2 = scf.for %k = %c0 to %c2 step %c1 iter_args(%start = %group, %sum = %c0) -> (i32, i32) : i32 {
    %place = arith.addi %start, %me : i32
    %mine = kernel.load %in[%place] : !input
    kernel.store %mine, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%other] : !tile
    kernel.barrier workgroup <shared>
    %moved = arith.addi %start, %c7 : i32
    %more = arith.addi %sum, %seen : i32
    scf.yield %moved, %more : i32, i32
  }
  kernel.store %last#1, %out[%gid] : i32, !buffer
  kernel.return
}

// Each carries its own.
// CHECK-LABEL: @carried_by_each(
// CHECK: kernel.load %tile
// expected-remark @below {{holds more than what its position and the inputs decide}}
kernel.func @carried_by_each(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %other = arith.subi %c7, %me : i32
  %last:2 = scf.for %k = %c0 to %c2 step %c1 iter_args(%start = %gid, %sum = %c0) -> (i32, i32) : i32 {
    %place = arith.addi %start, %me : i32
    %mine = kernel.load %in[%place] : !input
    kernel.store %mine, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%other] : !tile
    kernel.barrier workgroup <shared>
    %moved = arith.addi %start, %c7 : i32
    %more = arith.addi %sum, %seen : i32
    scf.yield %moved, %more : i32, i32
  }
  kernel.store %last#1, %out[%gid] : i32, !buffer
  kernel.return
}

// The position gives the counter of the loop that fills the tile.
// CHECK-LABEL: @counter_of_fill(
// CHECK-NOT: kernel.{{shared|barrier}}
kernel.func @counter_of_fill(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  // expected-remark @below {{what 'tile' held is read from the buffers}}
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %last = scf.for %k = %c0 to %c16 step %c8 iter_args(%start = %c1) -> i32 : i32 {
    %place = arith.addi %k, %me : i32
    %from = arith.addi %k, %me : i32
    %mine = kernel.load %in[%from] : !input
    kernel.store %mine, %tile[%place] : i32, !tile
    %moved = arith.muli %start, %c7 : i32
    scf.yield %moved : i32
  }
  kernel.barrier workgroup <shared>
  %other = arith.addi %me, %c7 : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// It does not give what that loop carries, though all agree on it.
// CHECK-LABEL: @carried_by_fill(
// CHECK: kernel.load %tile
// expected-remark @below {{holds more than what its position and the inputs decide}}
kernel.func @carried_by_fill(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %last = scf.for %k = %c0 to %c16 step %c8 iter_args(%start = %c1) -> i32 : i32 {
    %place = arith.addi %k, %me : i32
    %from = arith.addi %start, %me : i32
    %mine = kernel.load %in[%from] : !input
    kernel.store %mine, %tile[%place] : i32, !tile
    %moved = arith.muli %start, %c7 : i32
    scf.yield %moved : i32
  }
  kernel.barrier workgroup <shared>
  %other = arith.addi %me, %c7 : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// All agree on the workgroup's id, and not on the lane's.
// CHECK-LABEL: @id_of_workgroup(
// CHECK-NOT: kernel.{{shared|barrier}}
kernel.func @id_of_workgroup(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  // expected-remark @below {{what 'tile' held is read from the buffers}}
  %tile = kernel.shared "tile" : !tile
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %id = kernel.id workgroup x
  kernel.store %id, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @id_of_lane(
// CHECK: kernel.load %tile
// expected-remark @below {{holds more than what its position and the inputs decide}}
kernel.func @id_of_lane(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %id = kernel.id lane
  kernel.store %id, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Each reader would run the writer's loop.
// CHECK-LABEL: @holds_a_sum(
// CHECK: kernel.load %tile
// expected-remark @below {{holds more than what its position and the inputs decide}}
kernel.func @holds_a_sum(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %total = scf.for %k = %c0 to %c7 step %c1 iter_args(%sum = %me) -> i32 : i32 {
    %term = kernel.load %in[%k] : !input
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// A load may see nine stores, as of a middle, four sides and four corners.
// CHECK-LABEL: @nine_fills(
// CHECK-NOT: kernel.{{shared|barrier}}
kernel.func @nine_fills(%in: !input, %out: !buffer) workgroup_size [16, 1, 1] {
  // expected-remark @below {{what 'tile' held is read from the buffers}}
  %tile = kernel.shared "tile" : !wide
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c6 = arith.constant 6 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %leads = arith.cmpi eq, %me, %c0 : i32
  scf.if %leads {
    kernel.store %c8, %tile[%c0] : i32, !wide
    kernel.store %c7, %tile[%c1] : i32, !wide
    kernel.store %c6, %tile[%c2] : i32, !wide
    kernel.store %c5, %tile[%c3] : i32, !wide
    kernel.store %c4, %tile[%c4] : i32, !wide
    kernel.store %c3, %tile[%c5] : i32, !wide
    kernel.store %c2, %tile[%c6] : i32, !wide
    kernel.store %c1, %tile[%c7] : i32, !wide
  }
  %place = arith.addi %me, %c8 : i32
  kernel.store %mine, %tile[%place] : i32, !wide
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !wide
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @ten_fills(
// CHECK: kernel.load %tile
// expected-remark @below {{filled in too many pieces}}
kernel.func @ten_fills(%in: !input, %out: !buffer) workgroup_size [16, 1, 1] {
  %tile = kernel.shared "tile" : !wide
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c6 = arith.constant 6 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %c9 = arith.constant 9 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %leads = arith.cmpi eq, %me, %c0 : i32
  scf.if %leads {
    kernel.store %c9, %tile[%c0] : i32, !wide
    kernel.store %c8, %tile[%c1] : i32, !wide
    kernel.store %c7, %tile[%c2] : i32, !wide
    kernel.store %c6, %tile[%c3] : i32, !wide
    kernel.store %c5, %tile[%c4] : i32, !wide
    kernel.store %c4, %tile[%c5] : i32, !wide
    kernel.store %c3, %tile[%c6] : i32, !wide
    kernel.store %c2, %tile[%c7] : i32, !wide
    kernel.store %c1, %tile[%c8] : i32, !wide
  }
  %place = arith.addi %me, %c9 : i32
  kernel.store %mine, %tile[%place] : i32, !wide
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !wide
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// With two reads, the writer's work is done once more. Four ops are cheap enough.
// CHECK-LABEL: @four_float_ops(
// CHECK-NOT: kernel.{{shared|barrier}}
kernel.func @four_float_ops(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  // expected-remark @below {{what 'tile' held is read from the buffers}}
  %tile = kernel.shared "tile" : !floats
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %word = kernel.load %in[%gid] : !input
  %v0 = arith.sitofp %word : i32 to f32
  %v1 = arith.mulf %v0, %v0 : f32
  %v2 = arith.mulf %v1, %v1 : f32
  %v3 = arith.mulf %v2, %v2 : f32
  %v4 = arith.mulf %v3, %v3 : f32
  kernel.store %v4, %tile[%me] : f32, !floats
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %own = kernel.load %tile[%me] : !floats
  %seen = kernel.load %tile[%other] : !floats
  %sum = arith.addf %own, %seen : f32
  %bits = arith.bitcast %sum : f32 to i32
  kernel.store %bits, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @five_float_ops(
// CHECK: kernel.load %tile
// expected-remark @below {{each reader would repeat too much}}
kernel.func @five_float_ops(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !floats
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %word = kernel.load %in[%gid] : !input
  %v0 = arith.sitofp %word : i32 to f32
  %v1 = arith.mulf %v0, %v0 : f32
  %v2 = arith.mulf %v1, %v1 : f32
  %v3 = arith.mulf %v2, %v2 : f32
  %v4 = arith.mulf %v3, %v3 : f32
  %v5 = arith.mulf %v4, %v4 : f32
  kernel.store %v5, %tile[%me] : f32, !floats
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %own = kernel.load %tile[%me] : !floats
  %seen = kernel.load %tile[%other] : !floats
  %sum = arith.addf %own, %seen : f32
  %bits = arith.bitcast %sum : f32 to i32
  kernel.store %bits, %out[%gid] : i32, !buffer
  kernel.return
}
