// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!grid = !kernel.ref<array<1024 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// Enumeration must try every value of an unknown: only the last makes two meet.
// CHECK: {{^}}last_value_of_unknown: {{(race|unknown)$}}
kernel.func @last_value_of_unknown(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %low = arith.andi %n, %c3 : i32
  %step = arith.subi %c3, %low : i32
  %place = arith.muli %me, %step : i32
  kernel.store %me, %grid[%place] : i32, !grid
  kernel.return
}

// CHECK: {{^}}no_value_of_unknown: race-free
kernel.func @no_value_of_unknown(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %low = arith.andi %n, %c3 : i32
  %step = arith.subi %c4, %low : i32
  %place = arith.muli %me, %step : i32
  kernel.store %me, %grid[%place] : i32, !grid
  kernel.return
}

// A guard that cannot be run may hold.
// CHECK: {{^}}guard_from_data: {{(race|unknown)$}}
kernel.func @guard_from_data(%in: !input) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %test = arith.cmpi ne, %mine, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// The last store of a trip meets the first of the next, which has another offset.
// CHECK: {{^}}offset_changes_by_trip: {{(race|unknown)$}}
kernel.func @offset_changes_by_trip(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %last = scf.for %k = %c0 to %n step %c1 iter_args(%offset = %c1) -> i32 : i32 {
    %place = arith.addi %me, %offset : i32
    kernel.store %k, %grid[%place] : i32, !grid
    kernel.barrier workgroup <shared>
    kernel.store %k, %grid[%place] : i32, !grid
    %next = arith.muli %offset, %c3 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// CHECK: {{^}}counter_changes_by_trip: {{(race|unknown)$}}
kernel.func @counter_changes_by_trip(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %place = arith.addi %me, %k : i32
    kernel.store %k, %grid[%place] : i32, !grid
    kernel.barrier workgroup <shared>
    kernel.store %k, %grid[%place] : i32, !grid
  }
  kernel.return
}

// CHECK: {{^}}offset_stays: race-free
kernel.func @offset_stays(%size: !uniform, %width: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %place = arith.addi %me, %m : i32
    kernel.store %k, %grid[%place] : i32, !grid
    kernel.barrier workgroup <shared>
    kernel.store %k, %grid[%place] : i32, !grid
  }
  kernel.return
}

// CHECK: {{^}}xor_cancels: race-free
kernel.func @xor_cancels(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %place = arith.xori %me, %n : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// CHECK: {{^}}or_does_not_cancel: {{(race|unknown)$}}
kernel.func @or_does_not_cancel(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %place = arith.ori %me, %n : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// CHECK: {{^}}own_part_does_not_cancel: {{(race|unknown)$}}
kernel.func @own_part_does_not_cancel(%in: !input) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %place = arith.addi %me, %mine : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// CHECK: {{^}}workgroups_share_local_ids: {{(race|unknown)$}}
kernel.func @workgroups_share_local_ids(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  kernel.store %wg, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}same_value: race-free
kernel.func @same_value(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %n = kernel.load %size[] : !uniform
  kernel.store %n, %out[%c0] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}value_of_the_workgroup: {{(race|unknown)$}}
kernel.func @value_of_the_workgroup(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %wg = kernel.id workgroup x
  kernel.store %wg, %out[%c0] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}value_of_the_invocation: {{(race|unknown)$}}
kernel.func @value_of_the_invocation(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  kernel.store %me, %out[%c0] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}same_value_is_read: {{(race|unknown)$}}
kernel.func @same_value_is_read(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c0 = arith.constant 0 : i32
  %n = kernel.load %size[] : !uniform
  kernel.store %n, %out[%c0] : i32, !buffer
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%c0] : !buffer
  kernel.return
}

// CHECK: {{^}}same_value_in_shared: {{(race|unknown)$}}
kernel.func @same_value_in_shared(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %n = kernel.load %size[] : !uniform
  kernel.store %n, %flag[] : i32, !flag
  kernel.return
}

// CHECK: {{^}}atomics_of_the_device: race-free
kernel.func @atomics_of_the_device(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %old = kernel.atomic add device %out[%c0] (%c1) : !buffer
  kernel.return
}

// CHECK: {{^}}atomics_of_the_workgroup: {{(race|unknown)$}}
kernel.func @atomics_of_the_workgroup(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %old = kernel.atomic add workgroup %out[%c0] (%c1) : !buffer
  kernel.return
}
