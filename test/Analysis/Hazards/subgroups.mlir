// RUN: kernelc check --races %s 2>/dev/null | FileCheck %s --match-full-lines
// A proof holds for each size of subgroup, however invocations are dealt. A kernel that is unknown
// races only for some other dealing than the interpreter has.

!buffer = !kernel.ref<array<? x i32>, storage>
!tile = !kernel.ref<array<256 x i32>, shared>
!cell = !kernel.ref<i32, shared>
!uniform = !kernel.ref<ui32, uniform, read>

// CHECK: cell_for_each: race-free
kernel.func @cell_for_each() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %id = kernel.id global x
  %subgroup = kernel.id subgroup
  %leads = kernel.elect
  scf.if %leads {
    kernel.store %id, %tile[%subgroup] : i32, !tile
  }
  kernel.return
}

// CHECK-NEXT: cell_for_first_lanes: race-free
kernel.func @cell_for_first_lanes(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %lane = kernel.id lane
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %subgroups = kernel.id subgroup_count
  %subgroup = kernel.id subgroup
  %test = arith.cmpi eq, %lane, %c0 : i32
  scf.if %test {
    %product = arith.muli %group, %subgroups : i32
    %at = arith.addi %product, %subgroup : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: one_cell_for_all: race
kernel.func @one_cell_for_all() workgroup_size [64, 1, 1] {
  %cell = kernel.shared "cell" : !cell
  %id = kernel.id global x
  %leads = kernel.elect
  scf.if %leads {
    kernel.store %id, %cell[] : i32, !cell
  }
  kernel.return
}

// CHECK-NEXT: elected_in_each_arm: race
kernel.func @elected_in_each_arm() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %id = kernel.id global x
  %subgroup = kernel.id subgroup
  %rest = kernel.remui %me, %c2 : i32
  %test = arith.cmpi eq, %rest, %c0 : i32
  scf.if %test {
    %leads = kernel.elect
    scf.if %leads {
      kernel.store %id, %tile[%subgroup] : i32, !tile
    }
  } else {
    %leads2 = kernel.elect
    scf.if %leads2 {
      kernel.store %id, %tile[%subgroup] : i32, !tile
    }
  }
  kernel.return
}

// CHECK-NEXT: row_for_each: race-free
kernel.func @row_for_each() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %id = kernel.id global x
  %subgroup = kernel.id subgroup
  %size = kernel.id subgroup_size
  %lane = kernel.id lane
  %product = arith.muli %subgroup, %size : i32
  %at = arith.addi %product, %lane : i32
  kernel.store %id, %tile[%at] : i32, !tile
  kernel.return
}

// CHECK-NEXT: rows_of_32: race
kernel.func @rows_of_32() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %id = kernel.id global x
  %subgroup = kernel.id subgroup
  %lane = kernel.id lane
  %product = arith.muli %subgroup, %c32 : i32
  %rest = kernel.remui %lane, %c32 : i32
  %at = arith.addi %product, %rest : i32
  kernel.store %id, %tile[%at] : i32, !tile
  kernel.return
}

// CHECK-NEXT: exchange: race-free
kernel.func @exchange(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c3 = arith.constant 3 : i32
  %subgroup = kernel.id subgroup
  %size = kernel.id subgroup_size
  %id = kernel.id global x
  %lane = kernel.id lane
  %start = arith.muli %subgroup, %size : i32
  %at = arith.addi %start, %lane : i32
  kernel.store %id, %tile[%at] : i32, !tile
  kernel.barrier subgroup <shared>
  %flipped = arith.xori %lane, %c3 : i32
  %at2 = arith.addi %start, %flipped : i32
  %read = kernel.load %tile[%at2] : !tile
  kernel.store %read, %out[%id] : i32, !buffer
  kernel.return
}

// Subgroups of four lanes have no lane 4.
// CHECK-NEXT: exchange_too_wide: race
kernel.func @exchange_too_wide(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c4 = arith.constant 4 : i32
  %subgroup = kernel.id subgroup
  %size = kernel.id subgroup_size
  %id = kernel.id global x
  %lane = kernel.id lane
  %start = arith.muli %subgroup, %size : i32
  %at = arith.addi %start, %lane : i32
  kernel.store %id, %tile[%at] : i32, !tile
  kernel.barrier subgroup <shared>
  %flipped = arith.xori %lane, %c4 : i32
  %at2 = arith.addi %start, %flipped : i32
  %read = kernel.load %tile[%at2] : !tile
  kernel.store %read, %out[%id] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: exchange_with_no_barrier: race
kernel.func @exchange_with_no_barrier(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %subgroup = kernel.id subgroup
  %size = kernel.id subgroup_size
  %id = kernel.id global x
  %lane = kernel.id lane
  %start = arith.muli %subgroup, %size : i32
  %at = arith.addi %start, %lane : i32
  kernel.store %id, %tile[%at] : i32, !tile
  %flipped = arith.xori %lane, %c1 : i32
  %at2 = arith.addi %start, %flipped : i32
  %read = kernel.load %tile[%at2] : !tile
  kernel.store %read, %out[%id] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: exchange_by_local_id: unknown
kernel.func @exchange_by_local_id(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %me = kernel.id local x
  kernel.store %id, %tile[%me] : i32, !tile
  kernel.barrier subgroup <shared>
  %at = arith.xori %me, %c1 : i32
  %read = kernel.load %tile[%at] : !tile
  kernel.store %read, %out[%id] : i32, !buffer
  kernel.return
}

// Subgroups take different arms, and each keeps step only with itself.
// CHECK-NEXT: barrier_in_each_arm: race
kernel.func @barrier_in_each_arm(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %subgroup = kernel.id subgroup
  %id = kernel.id global x
  %lane = kernel.id lane
  %test = arith.cmpi eq, %subgroup, %c0 : i32
  scf.if %test {
    kernel.store %id, %tile[%lane] : i32, !tile
    kernel.barrier subgroup <shared>
  } else {
    kernel.barrier subgroup <shared>
    %read = kernel.load %tile[%lane] : !tile
    kernel.store %read, %out[%id] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: trips_by_subgroup: race-free
kernel.func @trips_by_subgroup(%N: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c1000 = arith.constant 1000 : i32
  %subgroup = kernel.id subgroup
  %size = kernel.id subgroup_size
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %lane = kernel.id lane
  %subgroups = kernel.id subgroup_count
  %start = arith.muli %subgroup, %size : i32
  %i_last = scf.while (%i_now = %subgroup) : (i32) -> (i32) {
    %min = arith.minui %n, %c1000 : i32
    %goes_on = arith.cmpi ult, %i_now, %min : i32
    scf.condition(%goes_on) %i_now : i32
  } do {
  ^trip(%i_now: i32):
    %at = arith.addi %start, %lane : i32
    kernel.store %id, %tile[%at] : i32, !tile
    kernel.barrier subgroup <shared>
    %flipped = arith.xori %lane, %c1 : i32
    %at2 = arith.addi %start, %flipped : i32
    %read = kernel.load %tile[%at2] : !tile
    kernel.store %read, %out[%id] : i32, !buffer
    kernel.barrier subgroup <shared>
    %i = arith.addi %i_now, %subgroups : i32
    scf.yield %i : i32
  }
  kernel.return
}

// CHECK-NEXT: next_trip_comes_early: race
kernel.func @next_trip_comes_early(%N: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c1000 = arith.constant 1000 : i32
  %subgroup = kernel.id subgroup
  %size = kernel.id subgroup_size
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %lane = kernel.id lane
  %start = arith.muli %subgroup, %size : i32
  %i_last = scf.while (%i_now = %subgroup) : (i32) -> (i32) {
    %min = arith.minui %n, %c1000 : i32
    %goes_on = arith.cmpi ult, %i_now, %min : i32
    scf.condition(%goes_on) %i_now : i32
  } do {
  ^trip(%i_now: i32):
    %at = arith.addi %start, %lane : i32
    kernel.store %id, %tile[%at] : i32, !tile
    kernel.barrier subgroup <shared>
    %flipped = arith.xori %lane, %c1 : i32
    %at2 = arith.addi %start, %flipped : i32
    %read = kernel.load %tile[%at2] : !tile
    kernel.store %read, %out[%id] : i32, !buffer
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %i : i32
  }
  kernel.return
}

// CHECK-NEXT: buffer_is_not_ordered: race
kernel.func @buffer_is_not_ordered(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %group = kernel.id workgroup x
  %subgroup = kernel.id subgroup
  %size = kernel.id subgroup_size
  %id = kernel.id global x
  %lane = kernel.id lane
  %me = kernel.id local x
  %test = arith.cmpi eq, %group, %c0 : i32
  scf.if %test {
    %start = arith.muli %subgroup, %size : i32
    %at = arith.addi %start, %lane : i32
    kernel.store %id, %out[%at] : i32, !buffer
    kernel.barrier subgroup <shared>
    %flipped = arith.xori %lane, %c1 : i32
    %at2 = arith.addi %start, %flipped : i32
    %read = kernel.load %out[%at2] : !buffer
    kernel.store %read, %tile[%me] : i32, !tile
  }
  kernel.return
}
