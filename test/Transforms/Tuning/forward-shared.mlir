// RUN: kernel-opt %s --kernel-forward-shared=subgroup-size=32 | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// The load gives what its own invocation stored, so the tile can go.
// CHECK-LABEL: @own_value(
// CHECK-NOT: %tile
kernel.func @own_value(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @own_subgroup(
// CHECK-NOT: %tile
// CHECK: kernel.shuffle xor
kernel.func @own_subgroup(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// No shuffle reaches another subgroup.
// CHECK-LABEL: @other_subgroup(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.load %tile
kernel.func @other_subgroup(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %far = arith.xori %me, %c32 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%far] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Only some lanes are in the block that holds both.
// CHECK-LABEL: @lanes_are_missing(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.load %tile
kernel.func @lanes_are_missing(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %partner = arith.xori %me, %c1 : i32
  %test = arith.cmpi ult, %me, %c2 : i32
  scf.if %test {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier subgroup <shared>
    %seen = kernel.load %tile[%partner] in_bounds : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// The first invocation sees another store than the rest.
// CHECK-LABEL: @two_stores(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.load %tile
kernel.func @two_stores(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.if %is_first {
    kernel.store %c1, %tile[%me] : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Half of the invocations read zero.
// CHECK-LABEL: @out_of_range(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.load %tile
kernel.func @out_of_range(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %place = arith.addi %me, %c32 : i32
  kernel.store %me, %tile[%place] : i32, !tile
  %seen = kernel.load %tile[%place] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// A loop lies between the store and the block of the load.
// CHECK-LABEL: @stored_in_a_loop(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.load %tile
kernel.func @stored_in_a_loop(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  scf.for %k = %c0 to %c1 step %c1 : i32 {
    kernel.store %me, %tile[%me] : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// The size decides which store the load sees.
// CHECK-LABEL: @another_may_write(
// CHECK: kernel.load %tile
kernel.func @another_may_write(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.if %some {
    kernel.store %c1, %tile[%me] : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// One arm keeps the first value, and the other overwrites it.
// CHECK-LABEL: @arms_disagree(
// CHECK: kernel.load %tile
kernel.func @arms_disagree(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.if %some {
    kernel.barrier workgroup <shared>
  } else {
    kernel.store %c1, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// From the second trip on, the load sees the loop's own store.
// CHECK-LABEL: @earlier_trip_writes(
// CHECK: kernel.load %tile
kernel.func @earlier_trip_writes(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  kernel.store %me, %tile[%me] : i32, !tile
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%me] in_bounds : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
    kernel.store %k, %tile[%me] : i32, !tile
  }
  kernel.return
}

// The first load goes, but the store has another reader.
// CHECK-LABEL: @read_again_from_data(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK-NEXT: kernel.barrier
// CHECK-NEXT: kernel.load %tile
kernel.func @read_again_from_data(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %also = kernel.load %tile[%n] : !tile
  kernel.store %seen, %out[%also] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @read_again_from_afar(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK-NEXT: kernel.barrier
// CHECK-NEXT: kernel.load %tile
kernel.func @read_again_from_afar(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %far = arith.xori %me, %c32 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %also = kernel.load %tile[%far] in_bounds : !tile
  kernel.store %seen, %out[%also] : i32, !buffer
  kernel.return
}

// The store that stands second comes before the load.
// CHECK-LABEL: @hand_over(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: kernel.load %tile
// CHECK: kernel.store %{{.*}}, %tile
kernel.func @hand_over(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  %is_second = arith.cmpi eq, %me, %c32 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  scf.if %is_first {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
    kernel.fence workgroup <shared>
    %seen = kernel.load %tile[%me] in_bounds : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
  }
  scf.if %is_second {
    kernel.store %c7, %tile[%c0] : i32, !tile
    kernel.fence workgroup <shared>
    %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  }
  kernel.return
}
