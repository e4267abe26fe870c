// RUN: kernel-opt %s --kernel-widen-loads | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>
!signal = !kernel.ref<i32, storage>
!wide = !kernel.ref<array<128 x i32>, shared>
!fours = !kernel.ref<array<64 x i32>, storage, read>
!ragged = !kernel.ref<array<63 x i32>, storage, read>
!evens = !kernel.ref<array<64 x i32>, storage>

// EXAMPLE
// The two indices are neighbours, and the first is even.
// Only one load was in range for sure.
// CHECK-LABEL: @aligned(
// CHECK: kernel.wide_load %in[%{{[^ ]*}}] :
kernel.func @aligned(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] in_bounds : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @in_range(
// CHECK: kernel.wide_load %in[%{{[^ ]*}}] in_bounds
kernel.func @in_range(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] in_bounds : !input
  %b = kernel.load %in[%right] in_bounds : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// Nothing between the two loads can change the buffer.
// CHECK-LABEL: @writable(
// CHECK: kernel.wide_load %more
kernel.func @writable(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The first index is odd for every other invocation.
// CHECK-LABEL: @odd_stride(
// CHECK-NOT: kernel.wide_load
kernel.func @odd_stride(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c3 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The first index is always odd.
// CHECK-LABEL: @odd_start(
// CHECK-NOT: kernel.wide_load
kernel.func @odd_start(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c1 : i32
  %right = arith.addi %base, %c2 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The second load is not always made.
// CHECK-LABEL: @two_blocks(
// CHECK-NOT: kernel.wide_load
kernel.func @two_blocks(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] : !input
  scf.if %some {
    %b = kernel.load %in[%right] : !input
    kernel.store %a, %out[%b] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @even_pitch(
// CHECK: kernel.wide_load
kernel.func @even_pitch(%pitch: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.preconditions = [#kernel.precondition<equal(rem(scalar(pitch), 2), 0)>]} {
  %c1 = arith.constant 1 : i32
  %row = kernel.id global x
  %step = kernel.load %pitch[] : !uniform
  %left = arith.muli %row, %step : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @pitch_of_threes(
// CHECK-NOT: kernel.wide_load
kernel.func @pitch_of_threes(%pitch: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.preconditions = [#kernel.precondition<equal(rem(scalar(pitch), 3), 0)>]} {
  %c1 = arith.constant 1 : i32
  %row = kernel.id global x
  %step = kernel.load %pitch[] : !uniform
  %left = arith.muli %row, %step : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The store may change the second word.
// CHECK-LABEL: @store_between_loads(
// CHECK-NOT: kernel.wide_load
kernel.func @store_between_loads(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  kernel.store %c1, %more[%n] : i32, !buffer
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @other_store_between_loads(
// CHECK: kernel.wide_load %more
kernel.func @other_store_between_loads(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  kernel.store %c1, %out[%n] : i32, !buffer
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// Another invocation may write the second word before the barrier.
// CHECK-LABEL: @barrier_between_loads(
// CHECK-NOT: kernel.wide_load
kernel.func @barrier_between_loads(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  kernel.barrier workgroup <storage>
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @fence_between_loads(
// CHECK-NOT: kernel.wide_load
kernel.func @fence_between_loads(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  kernel.fence device <storage>
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @atomic_between_loads(
// CHECK-NOT: kernel.wide_load
kernel.func @atomic_between_loads(%out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  %old = kernel.atomic add device %signal[] (%c1) : !signal
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @read_only_across_barrier(
// CHECK: kernel.wide_load %in
// CHECK-NEXT: kernel.barrier
kernel.func @read_only_across_barrier(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %in[%left] : !input
  kernel.barrier workgroup <storage>
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The words go in the order of their places. Only one was in range for sure.
// CHECK-LABEL: @stores(
// CHECK-NOT: kernel.store
// CHECK: kernel.wide_store %out[%{{[^ ]*}}] (%c1_i32, %c2_i32 : i32, i32) :
// CHECK-NOT: kernel.store
kernel.func @stores(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %c2, %out[%right] : i32, !buffer
  kernel.store %c1, %out[%left] in_bounds : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @stores_in_range(
// CHECK: kernel.wide_store {{.*}} in_bounds
kernel.func @stores_in_range(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %c1, %out[%left] in_bounds : i32, !buffer
  kernel.store %c2, %out[%right] in_bounds : i32, !buffer
  kernel.return
}

// The load may need the first word.
// CHECK-LABEL: @load_between_stores(
// CHECK-NOT: kernel.wide_store
kernel.func @load_between_stores(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %c1, %out[%left] : i32, !buffer
  %seen = kernel.load %out[%n] : !buffer
  kernel.store %seen, %more[%gid] : i32, !buffer
  kernel.store %c2, %out[%right] : i32, !buffer
  kernel.return
}

// The middle store may overwrite the first.
// CHECK-LABEL: @store_between_stores(
// CHECK-NOT: kernel.wide_store
kernel.func @store_between_stores(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %c1, %out[%left] : i32, !buffer
  kernel.store %c0, %out[%n] : i32, !buffer
  kernel.store %c2, %out[%right] : i32, !buffer
  kernel.return
}

// So may this one, which starts a run of its own.
// CHECK-LABEL: @aligned_store_between_stores(
// CHECK-NOT: kernel.wide_store
kernel.func @aligned_store_between_stores(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %c1, %out[%left] : i32, !buffer
  %other = arith.muli %n, %c2 : i32
  kernel.store %c0, %out[%other] : i32, !buffer
  kernel.store %c2, %out[%right] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @barrier_between_stores(
// CHECK-NOT: kernel.wide_store
kernel.func @barrier_between_stores(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %c1, %out[%left] : i32, !buffer
  kernel.barrier workgroup <storage>
  kernel.store %c2, %out[%right] : i32, !buffer
  kernel.return
}

// A wide store would overwrite the two words between.
// CHECK-LABEL: @stores_with_gap(
// CHECK-NOT: kernel.wide_store
kernel.func @stores_with_gap(%out: !evens) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %gid = kernel.id global x
  %first = arith.muli %gid, %c4 : i32
  %last = arith.addi %first, %c3 : i32
  kernel.store %c1, %out[%first] : i32, !evens
  kernel.store %c2, %out[%last] : i32, !evens
  kernel.return
}

// The words between are in range if these are, and nothing writes them.
// CHECK-LABEL: @gap_in_whole_runs(
// CHECK: %{{.*}}:4 = kernel.wide_load
kernel.func @gap_in_whole_runs(%in: !fours, %out: !buffer) workgroup_size [64, 1, 1] {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %gid = kernel.id global x
  %first = arith.muli %gid, %c4 : i32
  %last = arith.addi %first, %c3 : i32
  %a = kernel.load %in[%first] : !fours
  %b = kernel.load %in[%last] : !fours
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @gap_in_ragged_buffer(
// CHECK-NOT: kernel.wide_load
kernel.func @gap_in_ragged_buffer(%in: !ragged, %out: !buffer) workgroup_size [64, 1, 1] {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %gid = kernel.id global x
  %first = arith.muli %gid, %c4 : i32
  %last = arith.addi %first, %c3 : i32
  %a = kernel.load %in[%first] : !ragged
  %b = kernel.load %in[%last] : !ragged
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// To read the words between might be a race.
// CHECK-LABEL: @gap_in_writable_buffer(
// CHECK-NOT: kernel.wide_load
kernel.func @gap_in_writable_buffer(%in: !evens, %out: !buffer) workgroup_size [64, 1, 1] {
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %gid = kernel.id global x
  %first = arith.muli %gid, %c4 : i32
  %last = arith.addi %first, %c3 : i32
  %a = kernel.load %in[%first] : !evens
  %b = kernel.load %in[%last] : !evens
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The array becomes one of vectors, for its narrow load too.
// CHECK-LABEL: @shared_array(
// CHECK: kernel.shared "tile" : <array<64 x vector<2xi32>>
// CHECK: kernel.wide_store %tile
// CHECK: kernel.load %tile[%{{.*}}, %{{.*}}] in_bounds
kernel.func @shared_array(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !wide
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %left = arith.muli %me, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %gid, %tile[%left] in_bounds : i32, !wide
  kernel.store %me, %tile[%right] in_bounds : i32, !wide
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] in_bounds : !wide
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// One access may be out of range, so the array keeps its shape.
// CHECK-LABEL: @shared_out_of_range(
// CHECK: kernel.shared "tile" : <array<128 x i32>
// CHECK-NOT: kernel.wide_store
kernel.func @shared_out_of_range(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !wide
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %left = arith.muli %me, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %gid, %tile[%left] in_bounds : i32, !wide
  kernel.store %me, %tile[%right] in_bounds : i32, !wide
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%n] : !wide
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @volatile(
// CHECK-NOT: kernel.wide_load
kernel.func @volatile(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.volatile} {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %left = arith.muli %gid, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}
