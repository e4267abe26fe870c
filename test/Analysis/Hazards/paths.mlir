// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!grid = !kernel.ref<array<1024 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// CHECK: {{^}}barrier_in_one_arm: {{(race|unknown)$}}
kernel.func @barrier_in_one_arm(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.if %some {
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// Whoever made the write takes the arm with the barrier.
// CHECK: {{^}}same_test_twice: race-free
kernel.func @same_test_twice(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %partner = arith.xori %me, %c1 : i32
  scf.if %some {
    kernel.store %me, %tile[%me] : i32, !tile
  }
  scf.if %some {
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// CHECK: {{^}}no_trips: {{(race|unknown)$}}
kernel.func @no_trips(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// CHECK: {{^}}some_trips: race-free
kernel.func @some_trips() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100000 = arith.constant 100000 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.for %k = %c0 to %c100000 step %c1 : i32 {
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// Only the second trip reads, before any barrier.
// CHECK: {{^}}meets_in_a_later_trip: {{(race|unknown)$}}
kernel.func @meets_in_a_later_trip(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  scf.for %k = %c0 to %n step %c1 : i32 {
    %later = arith.cmpi ne, %k, %c0 : i32
    scf.if %later {
      %seen = kernel.load %tile[%partner] : !tile
      kernel.barrier workgroup <shared>
    }
  }
  kernel.return
}

// CHECK: {{^}}meets_in_the_next_trip: {{(race|unknown)$}}
kernel.func @meets_in_the_next_trip(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
  }
  kernel.return
}

// Even and odd places alternate, and the barrier may be skipped.
// CHECK: {{^}}meets_two_trips_on: {{(race|unknown)$}}
kernel.func @meets_two_trips_on(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c100000 = arith.constant 100000 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.for %k = %c0 to %c100000 step %c1 : i32 {
    %twice = arith.muli %me, %c2 : i32
    %place = arith.addi %twice, %k : i32
    kernel.store %k, %grid[%place] : i32, !grid
    scf.if %some {
      kernel.barrier workgroup <shared>
    }
  }
  kernel.return
}

// CHECK: {{^}}barrier_of_another_space: {{(race|unknown)$}}
kernel.func @barrier_of_another_space(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// CHECK: {{^}}barrier_of_the_space: race-free
kernel.func @barrier_of_the_space(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <storage>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// CHECK: {{^}}fence_then_barrier: race-free
kernel.func @fence_then_barrier(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// CHECK: {{^}}fence_of_another_space: {{(race|unknown)$}}
kernel.func @fence_of_another_space(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.fence device <image>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// CHECK: {{^}}fence_of_some: {{(race|unknown)$}}
kernel.func @fence_of_some(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  scf.if %is_first {
    kernel.fence device <storage>
  }
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// CHECK: {{^}}barrier_then_fence: {{(race|unknown)$}}
kernel.func @barrier_then_fence(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.barrier workgroup <shared>
  kernel.fence device <storage>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}
