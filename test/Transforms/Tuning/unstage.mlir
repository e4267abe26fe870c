// RUN: kernel-opt %s --kernel-unstage --remarks-filter=tuning --verify-diagnostics | FileCheck %s
// DEFINE: %{run} = kernelc run %s --interpret --passes kernel-unstage --groups 1 --arg in=iota:16 --arg out=zeros:8 --print out
// RUN: %{run} --kernel mirror | FileCheck %s --check-prefix=MIRROR
// RUN: %{run} --kernel halo | FileCheck %s --check-prefix=HALO

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>
!tile = !kernel.ref<array<8 x i32>, shared>
!wide = !kernel.ref<array<64 x i32>, shared>

// EXAMPLE
// The tile only holds a copy of the input, so the reader goes to the input.
// CHECK-LABEL: @mirror(
// CHECK-NOT: kernel.{{shared|barrier}}
// CHECK: %[[SEEN:.*]] = kernel.load %in[
// CHECK-NEXT: kernel.store %[[SEEN]], %out
// MIRROR: out: 7 6 5 4 3 2 1 0
kernel.func @mirror(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  // expected-remark @below {{what 'tile' held is read from the buffers}}
  %tile = kernel.shared "tile" : !tile
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// The position tells which store a load sees. Both reads are then made, so
// neither keeps its promise of range.
// CHECK-LABEL: @halo(
// CHECK-NOT: {{kernel.shared|in_bounds}}
// CHECK: arith.select
// HALO: out: 2 3 4 5 6 7 0 1
kernel.func @halo(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c2 = arith.constant 2 : i32
  %c8 = arith.constant 8 : i32
  // expected-remark @below {{what 'tile' held is read from the buffers}}
  %tile = kernel.shared "tile" : !wide
  %me = kernel.id local x
  %mine = kernel.load %in[%me] in_bounds : !input
  kernel.store %mine, %tile[%me] : i32, !wide
  %helps = arith.cmpi ult, %me, %c2 : i32
  scf.if %helps {
    %beyond = arith.addi %me, %c8 : i32
    %wrapped = kernel.load %in[%me] in_bounds : !input
    kernel.store %wrapped, %tile[%beyond] : i32, !wide
  }
  kernel.barrier workgroup <shared>
  %other = arith.addi %me, %c2 : i32
  %seen = kernel.load %tile[%other] : !wide
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @filled_twice(
// CHECK: kernel.load %tile
// expected-remark @below {{is not just filled once and then read}}
kernel.func @filled_twice(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @filled_by_atomics(
// CHECK: kernel.load %tile
// expected-remark @below {{is not just filled once and then read}}
kernel.func @filled_by_atomics(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  %old = kernel.atomic add workgroup %tile[%me] (%mine) : !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Each trip reads what the one before it stored.
// CHECK-LABEL: @read_first(
// CHECK: kernel.load %tile
// expected-remark @below {{is read before it is filled}}
kernel.func @read_first(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  scf.for %k = %c0 to %c2 step %c1 : i32 {
    %seen = kernel.load %tile[%me] : !tile
    kernel.store %seen, %out[%me] : i32, !buffer
    %mine = kernel.load %in[%me] : !input
    kernel.store %mine, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// CHECK-LABEL: @place_is_data(
// CHECK: kernel.load %tile
// expected-remark @below {{does not give each element of a tile one writer}}
kernel.func @place_is_data(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%mine] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Whether the store happens depends on a uniform.
// CHECK-LABEL: @filled_or_not(
// CHECK: kernel.load %tile
// expected-remark @below {{does not give each element of a tile one writer}}
kernel.func @filled_or_not(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  %n = kernel.load %size[] : !uniform
  %inside = arith.cmpi ult, %me, %n : i32
  scf.if %inside {
    kernel.store %mine, %tile[%me] : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @overwritten(
// CHECK: kernel.load %tile
// expected-remark @below {{does not give each element of a tile one writer}}
kernel.func @overwritten(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Half of the tile keeps its zeros.
// CHECK-LABEL: @half_filled(
// CHECK: kernel.load %tile
// expected-remark @below {{not known to stay within what was filled}}
kernel.func @half_filled(%in: !input, %out: !buffer) workgroup_size [4, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Invocation 0 reads past the end, which gives zero.
// CHECK-LABEL: @past_the_end(
// CHECK: kernel.load %tile
// expected-remark @below {{not known to stay within what was filled}}
kernel.func @past_the_end(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c8 = arith.constant 8 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c8, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @reads_by_data(
// CHECK: kernel.load %tile
// expected-remark @below {{not known to stay within what was filled}}
kernel.func @reads_by_data(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%mine] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// The buffer may have changed by the time of the load.
// CHECK-LABEL: @writable(
// CHECK: kernel.load %tile
// expected-remark @below {{holds more than what its position and the inputs decide}}
kernel.func @writable(%out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// The position does not give the writer's id by a division and a remainder.
// CHECK-LABEL: @shuffled(
// CHECK: kernel.load %tile
// expected-remark @below {{holds more than what its position and the inputs decide}}
kernel.func @shuffled(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  %place = arith.xori %me, %c5 : i32
  kernel.store %mine, %tile[%place] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// One store writes 0, 1, 3 and 6, which no simple test tells from the rest.
// CHECK-LABEL: @scattered(
// CHECK: kernel.load %tile
// expected-remark @below {{too many pieces, or in scattered ones}}
kernel.func @scattered(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c75 = arith.constant 75 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %bit = kernel.shrui %c75, %me : i32
  %chosen = arith.trunci %bit : i32 to i1
  %mine = kernel.load %in[%me] : !input
  scf.if %chosen {
    kernel.store %mine, %tile[%me] : i32, !tile
  } else {
    kernel.store %c1, %tile[%me] : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @pinned(
// CHECK: kernel.load %tile
// expected-remark @below {{a barrier that is pinned, or may order a buffer}}
kernel.func @pinned(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared> pinned
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// The barrier also keeps the two stores to the buffer in order.
// CHECK-LABEL: @orders_a_buffer(
// CHECK: kernel.load %tile
// expected-remark @below {{a barrier that is pinned, or may order a buffer}}
kernel.func @orders_a_buffer(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <shared, storage>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%other] : i32, !buffer
  kernel.return
}

// The tile turns a row into a column.
// CHECK-LABEL: @transposes(
// CHECK: kernel.load %tile
// expected-remark @below {{neighbours would not read neighbouring elements}}
kernel.func @transposes(%in: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c8 = arith.constant 8 : i32
  %tile = kernel.shared "tile" : !wide
  %x = kernel.id local x
  %y = kernel.id local y
  %me = kernel.id local_index
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !wide
  kernel.barrier workgroup <shared>
  %row = arith.muli %x, %c8 : i32
  %other = arith.addi %row, %y : i32
  %seen = kernel.load %tile[%other] : !wide
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @long_loop(
// CHECK: kernel.load %tile
// expected-remark @below {{too long to unroll}}
kernel.func @long_loop(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c8 : i32 {
    %place = arith.addi %k, %me : i32
    kernel.store %seen, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @volatile(
// CHECK: kernel.load %tile
kernel.func @volatile(%in: !input, %out: !buffer) workgroup_size [8, 1, 1] attributes {kernel.volatile} {
  %c7 = arith.constant 7 : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %in[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.subi %c7, %me : i32
  %seen = kernel.load %tile[%other] : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}
