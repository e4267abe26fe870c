// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s
// The trace unrolls these loops, so each is a run of 40 accesses.

!tile = !kernel.ref<array<64 x i32>, shared>
!grid = !kernel.ref<array<1024 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>
!picture = !kernel.ref<image<r32ui>, image>

// CHECK: {{^}}runs_abut: race-free
kernel.func @runs_abut(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %base = arith.muli %gid, %c40 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %place = arith.addi %base, %k : i32
    kernel.store %me, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}runs_overlap_by_one: {{(race|unknown)$}}
kernel.func @runs_overlap_by_one(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c39 = arith.constant 39 : i32
  %c40 = arith.constant 40 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %base = arith.muli %gid, %c39 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %place = arith.addi %base, %k : i32
    kernel.store %me, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}falling_run_is_read: {{(race|unknown)$}}
kernel.func @falling_run_is_read() workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %c128 = arith.constant 128 : i32
  %c133 = arith.constant 133 : i32
  %me = kernel.id local x
  %base = arith.muli %me, %c128 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %place = arith.subi %base, %k : i32
    kernel.store %me, %grid[%place] : i32, !grid
  }
  %below = arith.subi %base, %c133 : i32
  %seen = kernel.load %grid[%below] : !grid
  kernel.return
}

// The first is one to one, and the last puts all at one place.
// CHECK: {{^}}shapes_differ: {{(race|unknown)$}}
kernel.func @shapes_differ(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c39 = arith.constant 39 : i32
  %c40 = arith.constant 40 : i32
  %c4096 = arith.constant 4096 : i32
  %me = kernel.id local x
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %scale = arith.subi %c39, %k : i32
    %scaled = arith.muli %me, %scale : i32
    %row = arith.muli %k, %c4096 : i32
    %place = arith.addi %row, %scaled : i32
    kernel.store %me, %out[%place] : i32, !buffer
  }
  kernel.return
}

// Each store is by one invocation, but not by the same.
// CHECK: {{^}}guards_differ: {{(race|unknown)$}}
kernel.func @guards_differ() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %me = kernel.id local x
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %test = arith.cmpi eq, %me, %k : i32
    scf.if %test {
      kernel.store %k, %flag[] : i32, !flag
    }
  }
  kernel.return
}

// CHECK: {{^}}guard_in_common: race-free
kernel.func @guard_in_common() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %me = kernel.id local x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    scf.if %is_first {
      kernel.store %k, %flag[] : i32, !flag
    }
  }
  kernel.return
}

// CHECK: {{^}}values_differ: {{(race|unknown)$}}
kernel.func @values_differ(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    kernel.store %k, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}value_in_common: race-free
kernel.func @value_in_common(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    kernel.store %n, %out[%k] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}load_among_atomics: {{(race|unknown)$}}
kernel.func @load_among_atomics() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c39 = arith.constant 39 : i32
  %c40 = arith.constant 40 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %old = kernel.atomic add workgroup %tile[%k] (%c1) : !tile
  }
  %seen = kernel.load %tile[%c39] : !tile
  kernel.return
}

// CHECK: {{^}}store_among_loads: {{(race|unknown)$}}
kernel.func @store_among_loads(%picture: !picture) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %c50 = arith.constant 50 : i32
  %me = kernel.id local x
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %texel:4 = kernel.image_load %picture[%k, %c0] : !picture
  }
  kernel.image_store %picture[%c50, %c0] (%me, %me, %me, %me : i32, i32, i32, i32) : !picture
  kernel.return
}

// CHECK: {{^}}narrow_scope_among_wide: {{(race|unknown)$}}
kernel.func @narrow_scope_among_wide(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %c50 = arith.constant 50 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    %old = kernel.atomic add device %out[%k] (%c1) : !buffer
  }
  %last = kernel.atomic add workgroup %out[%c50] (%c1) : !buffer
  kernel.return
}

// CHECK: {{^}}fence_ends_the_run: race-free
kernel.func @fence_ends_the_run(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    kernel.store %k, %out[%me] : i32, !buffer
  }
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// CHECK: {{^}}fence_starts_the_run: {{(race|unknown)$}}
kernel.func @fence_starts_the_run(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.fence device <storage>
  scf.for %k = %c0 to %c40 step %c1 : i32 {
    kernel.store %k, %out[%me] : i32, !buffer
  }
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %out[%partner] : !buffer
  kernel.return
}

// The family meets itself only from one trip to the next.
// CHECK: {{^}}lonely_in_one_trip: {{(race|unknown)$}}
kernel.func @lonely_in_one_trip(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c40 = arith.constant 40 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  scf.for %trip = %c0 to %n step %c1 : i32 {
    %place = arith.addi %me, %trip : i32
    scf.for %k = %c0 to %c40 step %c1 : i32 {
      kernel.store %k, %grid[%place] : i32, !grid
    }
    kernel.barrier workgroup <shared>
    kernel.store %trip, %grid[%place] : i32, !grid
  }
  kernel.return
}
