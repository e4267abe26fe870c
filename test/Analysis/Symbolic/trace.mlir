// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!grid = !kernel.ref<array<1024 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!floats = !kernel.ref<array<64 x f32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!signal = !kernel.ref<i32, storage>
!uniform = !kernel.ref<i32, uniform, read>
!private = !kernel.ref<array<4 x i32>, private>

// CHECK: {{^}}offset_is_never_written: race-free
kernel.func @offset_is_never_written(%more: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %offset = kernel.load %more[%c0] : !buffer
  %place = arith.addi %me, %offset : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// Two loads of one place differ if a store may come between.
// CHECK: {{^}}offset_is_written: {{(race|unknown)$}}
kernel.func @offset_is_written(%more: !buffer) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %before = kernel.load %more[%gid] : !buffer
  kernel.store %c1, %more[%gid] : i32, !buffer
  %after = kernel.load %more[%gid] : !buffer
  %test = arith.cmpi ne, %before, %after : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}sums_fuse_alike: race-free
kernel.func @sums_fuse_alike(%size: !uniform, %width: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %x = arith.uitofp %n : i32 to f32
  %y = arith.uitofp %m : i32 to f32
  %product = arith.mulf %x, %x : f32
  %again = arith.mulf %x, %x : f32
  %sum = arith.addf %product, %y : f32
  %other_sum = arith.addf %again, %y : f32
  %bits = arith.bitcast %sum : f32 to i32
  %other_bits = arith.bitcast %other_sum : f32 to i32
  %test = arith.cmpi ne, %bits, %other_bits : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// A product with a second use is rounded, so the two sums may differ.
// CHECK: {{^}}one_sum_fuses: {{(race|unknown)$}}
kernel.func @one_sum_fuses(%size: !uniform, %width: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %floats = kernel.shared "floats" : !floats
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %x = arith.uitofp %n : i32 to f32
  %y = arith.uitofp %m : i32 to f32
  %product = arith.mulf %x, %x : f32
  %again = arith.mulf %x, %x : f32
  %sum = arith.addf %product, %y : f32
  %other_sum = arith.addf %again, %y : f32
  kernel.store %again, %floats[%me] : f32, !floats
  %bits = arith.bitcast %sum : f32 to i32
  %other_bits = arith.bitcast %other_sum : f32 to i32
  %test = arith.cmpi ne, %bits, %other_bits : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}ticket_is_not_common: {{(race|unknown)$}}
kernel.func @ticket_is_not_common(%signal: !signal) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %ticket = kernel.atomic add device %signal[] (%c1) : !signal
  %place = arith.subi %me, %ticket : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// The first four invocations all end at 3.
// CHECK: {{^}}ragged_trips: {{(race|unknown)$}}
kernel.func @ragged_trips() workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %end = scf.for %k = %me to %c3 step %c1 iter_args(%count = %me) -> i32 : i32 {
    %next = arith.addi %count, %c1 : i32
    scf.yield %next : i32
  }
  kernel.store %me, %grid[%end] : i32, !grid
  kernel.return
}

// CHECK: {{^}}even_trips: race-free
kernel.func @even_trips() workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %end = scf.for %k = %c0 to %c3 step %c1 iter_args(%count = %me) -> i32 : i32 {
    %next = arith.addi %count, %c1 : i32
    scf.yield %next : i32
  }
  kernel.store %me, %grid[%end] : i32, !grid
  kernel.return
}

// A value that doubles has no closed form; in time all have 0.
// CHECK: {{^}}doubles: {{(race|unknown)$}}
kernel.func @doubles(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %end = scf.for %k = %c0 to %n step %c1 iter_args(%place = %me) -> i32 : i32 {
    kernel.store %k, %grid[%place] : i32, !grid
    kernel.barrier workgroup <shared>
    %next = arith.addi %place, %place : i32
    scf.yield %next : i32
  }
  kernel.return
}

// CHECK: {{^}}strides: race-free
kernel.func @strides(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %end = scf.for %k = %c0 to %n step %c1 iter_args(%place = %me) -> i32 : i32 {
    kernel.store %k, %grid[%place] : i32, !grid
    kernel.barrier workgroup <shared>
    %next = arith.addi %place, %c5 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// It can step over its limit, and then comes round onto the places of others.
// CHECK: {{^}}counter_wraps: {{(race|unknown)$}}
kernel.func @counter_wraps(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c96 = arith.constant 96 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  scf.for unsigned %place = %me to %n step %c96 : i32 {
    kernel.store %me, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}counter_stops: race-free
kernel.func @counter_stops(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %c96 = arith.constant 96 : i32
  %c65535 = arith.constant 65535 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %limit = arith.andi %n, %c65535 : i32
  scf.for unsigned %place = %me to %limit step %c96 : i32 {
    kernel.store %me, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}trips_out_of_step: {{(race|unknown)$}}
kernel.func @trips_out_of_step(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %place = arith.xori %me, %k : i32
    kernel.store %k, %tile[%place] : i32, !tile
  }
  kernel.return
}

// CHECK: {{^}}carried_out_of_step: {{(race|unknown)$}}
kernel.func @carried_out_of_step(%size: !uniform) workgroup_size [64, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %end = scf.for %k = %c0 to %n step %c1 iter_args(%offset = %c1) -> i32 : i32 {
    %place = arith.addi %me, %offset : i32
    kernel.store %k, %grid[%place] : i32, !grid
    %next = arith.muli %offset, %c3 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// CHECK: {{^}}trips_in_step: race-free
kernel.func @trips_in_step(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %place = arith.xori %me, %k : i32
    kernel.store %k, %tile[%place] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// With no launch, a kernel that reads only x is launched along x.
// CHECK: {{^}}usual_axes: race-free
kernel.func @usual_axes(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// A launch may have any count where it gives none.
// CHECK: {{^}}open_rows: {{(race|unknown)$}}
kernel.func @open_rows(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, -1, 1], {}>]} {
  %gid = kernel.id global x
  %old = kernel.load %out[%gid] : !buffer
  kernel.store %old, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}open_columns: race-free
kernel.func @open_columns(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[-1, 1, 1], {}>]} {
  %gid = kernel.id global x
  %old = kernel.load %out[%gid] : !buffer
  kernel.store %old, %out[%gid] : i32, !buffer
  kernel.return
}

// Nothing depends on the row, though a loop carries it.
// CHECK: {{^}}unused_row: race-free
kernel.func @unused_row(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %row = kernel.id global y
  %end = scf.for %k = %c0 to %n step %c1 iter_args(%kept = %row) -> i32 : i32 {
    %next = arith.addi %kept, %c1 : i32
    scf.yield %next : i32
  }
  %old = kernel.load %out[%gid] : !buffer
  kernel.store %old, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}row_is_stored: {{(race|unknown)$}}
kernel.func @row_is_stored(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %row = kernel.id global y
  %end = scf.for %k = %c0 to %n step %c1 iter_args(%kept = %row) -> i32 : i32 {
    %next = arith.addi %kept, %c1 : i32
    scf.yield %next : i32
  }
  kernel.store %end, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}row_decides_a_branch: {{(race|unknown)$}}
kernel.func @row_decides_a_branch(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %row = kernel.id global y
  %test = arith.cmpi ult, %row, %n : i32
  scf.if %test {
    %old = kernel.load %out[%gid] : !buffer
    kernel.store %old, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}row_goes_through_memory: {{(race|unknown)$}}
kernel.func @row_goes_through_memory(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %own = kernel.variable "own" : !private
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %row = kernel.id global y
  kernel.store %row, %own[%n] : i32, !private
  %kept = kernel.load %own[%m] : !private
  kernel.store %kept, %out[%gid] : i32, !buffer
  kernel.return
}
