// RUN: kernelc check --races %s 2>/dev/null | FileCheck %s --match-full-lines
// What is known of a value in any trip of a loop, and after it. A kernel that is unknown races only
// where an index wraps.

!buffer = !kernel.ref<array<? x i32>, storage>
!tile = !kernel.ref<array<256 x i32>, shared>
!uniform = !kernel.ref<ui32, uniform, read>

// CHECK: grid_stride: race-free
kernel.func @grid_stride(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c8 = arith.constant 8 : i32
  %c1000000 = arith.constant 1000000 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %groups = kernel.id workgroup_count x
  %test = arith.cmpi ule, %n, %c1000000 : i32
  scf.if %test {
    %i_last = scf.while (%i_now = %id) : (i32) -> (i32) {
      %goes_on = arith.cmpi ult, %i_now, %n : i32
      scf.condition(%goes_on) %i_now : i32
    } do {
    ^trip(%i_now: i32):
      kernel.store %id, %out[%i_now] : i32, !buffer
      %product = arith.muli %groups, %c8 : i32
      %i = arith.addi %i_now, %product : i32
      scf.yield %i : i32
    }
  }
  kernel.return
}

// The limit leaves no room for one step past it.
// CHECK-NEXT: grid_stride_wraps: unknown
kernel.func @grid_stride_wraps(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c8 = arith.constant 8 : i32
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %groups = kernel.id workgroup_count x
  %i_last = scf.while (%i_now = %id) : (i32) -> (i32) {
    %goes_on = arith.cmpi ult, %i_now, %n : i32
    scf.condition(%goes_on) %i_now : i32
  } do {
  ^trip(%i_now: i32):
    kernel.store %id, %out[%i_now] : i32, !buffer
    %product = arith.muli %groups, %c8 : i32
    %i = arith.addi %i_now, %product : i32
    scf.yield %i : i32
  }
  kernel.return
}

// Only a test that differs by invocation bounds the limit.
// CHECK-NEXT: run_of_its_own: race-free
kernel.func @run_of_its_own(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %c100000 = arith.constant 100000 : i32
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %start = arith.muli %id, %n : i32
  %test = arith.cmpi ule, %n, %c100 : i32
  %test2 = arith.cmpi ult, %id, %c100000 : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %i_last = scf.while (%i_now = %start) : (i32) -> (i32) {
      %sum = arith.addi %start, %n : i32
      %goes_on = arith.cmpi ult, %i_now, %sum : i32
      scf.condition(%goes_on) %i_now : i32
    } do {
    ^trip(%i_now: i32):
      kernel.store %id, %out[%i_now] : i32, !buffer
      %i = arith.addi %i_now, %c1 : i32
      scf.yield %i : i32
    }
  }
  kernel.return
}

// CHECK-NEXT: until_equal: race-free
kernel.func @until_equal(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ule, %n, %c100 : i32
  scf.if %test {
    %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
      %goes_on = arith.cmpi ne, %i_now, %n : i32
      scf.condition(%goes_on) %i_now : i32
    } do {
    ^trip(%i_now: i32):
      %product = arith.muli %id, %n : i32
      %at = arith.addi %product, %i_now : i32
      kernel.store %id, %out[%at] : i32, !buffer
      %i = arith.addi %i_now, %c1 : i32
      scf.yield %i : i32
    }
  }
  kernel.return
}

// A step of two may pass the limit.
// CHECK-NEXT: until_equal_by_twos: race
kernel.func @until_equal_by_twos(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c100 = arith.constant 100 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ule, %n, %c100 : i32
  scf.if %test {
    %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
      %goes_on = arith.cmpi ne, %i_now, %n : i32
      scf.condition(%goes_on) %i_now : i32
    } do {
    ^trip(%i_now: i32):
      %product = arith.muli %id, %n : i32
      %at = arith.addi %product, %i_now : i32
      kernel.store %id, %out[%at] : i32, !buffer
      %i = arith.addi %i_now, %c2 : i32
      scf.yield %i : i32
    }
  }
  kernel.return
}

// CHECK-NEXT: set_back: race-free
kernel.func @set_back(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %place_last, %i_last = scf.while (%place_now = %id, %i_now = %c0) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi ult, %i_now, %n : i32
    scf.condition(%goes_on) %place_now, %i_now : i32, i32
  } do {
  ^trip(%place_now: i32, %i_now: i32):
    kernel.store %id, %out[%place_now] : i32, !buffer
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %id, %i : i32, i32
  }
  kernel.return
}

// CHECK-NEXT: set_to_a_neighbour: race
kernel.func @set_to_a_neighbour(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %place_last, %i_last = scf.while (%place_now = %id, %i_now = %c0) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi ult, %i_now, %n : i32
    scf.condition(%goes_on) %place_now, %i_now : i32, i32
  } do {
  ^trip(%place_now: i32, %i_now: i32):
    kernel.store %id, %out[%place_now] : i32, !buffer
    %place = arith.addi %id, %c1 : i32
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %place, %i : i32, i32
  }
  kernel.return
}

// CHECK-NEXT: first_trip_differs: race
kernel.func @first_trip_differs(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %place_last, %i_last = scf.while (%place_now = %c0, %i_now = %c0) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi ult, %i_now, %n : i32
    scf.condition(%goes_on) %place_now, %i_now : i32, i32
  } do {
  ^trip(%place_now: i32, %i_now: i32):
    kernel.store %id, %out[%place_now] : i32, !buffer
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %id, %i : i32, i32
  }
  kernel.return
}

// CHECK-NEXT: flag_of_the_last_trip: race-free
kernel.func @flag_of_the_last_trip(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %false = arith.constant false
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %wins_last, %i_last = scf.while (%wins_now = %false, %i_now = %c0) : (i1, i32) -> (i1, i32) {
    %goes_on = arith.cmpi ult, %i_now, %n : i32
    scf.condition(%goes_on) %wins_now, %i_now : i1, i32
  } do {
  ^trip(%wins_now: i1, %i_now: i32):
    %wins = arith.cmpi eq, %me, %i_now : i32
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %wins, %i : i1, i32
  }
  scf.if %wins_last {
    kernel.store %id, %out[%group] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: flag_of_no_trip: race
kernel.func @flag_of_no_trip(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %true = arith.constant true
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %wins_last, %i_last = scf.while (%wins_now = %true, %i_now = %c0) : (i1, i32) -> (i1, i32) {
    %goes_on = arith.cmpi ult, %i_now, %n : i32
    scf.condition(%goes_on) %wins_now, %i_now : i1, i32
  } do {
  ^trip(%wins_now: i1, %i_now: i32):
    %wins = arith.cmpi eq, %me, %i_now : i32
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %wins, %i : i1, i32
  }
  scf.if %wins_last {
    kernel.store %id, %out[%group] : i32, !buffer
  }
  kernel.return
}

// The last test failed, and the one before it held.
// CHECK-NEXT: counts_up_to_the_limit: race-free
kernel.func @counts_up_to_the_limit(%out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
    %goes_on = arith.cmpi ult, %i_now, %id : i32
    scf.condition(%goes_on) %i_now : i32
  } do {
  ^trip(%i_now: i32):
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %i : i32
  }
  kernel.store %id, %out[%i_last] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: counts_past_the_limit: race
kernel.func @counts_past_the_limit(%out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %id = kernel.id global x
  %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
    %goes_on = arith.cmpi ult, %i_now, %id : i32
    scf.condition(%goes_on) %i_now : i32
  } do {
  ^trip(%i_now: i32):
    %i = arith.addi %i_now, %c2 : i32
    scf.yield %i : i32
  }
  kernel.store %id, %out[%i_last] : i32, !buffer
  kernel.return
}

// The trip that leaves passes nothing on, so the counter strides.
// CHECK-NEXT: left_early: race-free
kernel.func @left_early(%N: !uniform, %W: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %n = kernel.load %N[] : !uniform
  %w = kernel.load %W[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ule, %n, %c100 : i32
  scf.if %test {
    %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
      %test2 = arith.cmpi ult, %i_now, %n : i32
      %test3 = arith.cmpi ne, %i_now, %w : i32
      %both = arith.andi %test2, %test3 : i1
      scf.condition(%both) %i_now : i32
    } do {
    ^trip(%i_now: i32):
      %product = arith.muli %id, %n : i32
      %at = arith.addi %product, %i_now : i32
      kernel.store %id, %out[%at] : i32, !buffer
      %test4 = arith.cmpi ne, %i_now, %w : i32
      %sum = arith.addi %i_now, %c1 : i32
      %i = arith.select %test4, %sum, %c0 : i32
      scf.yield %i : i32
    }
  }
  kernel.return
}

// CHECK-NEXT: doubles: race-free
kernel.func @doubles(%N: !uniform) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c128 = arith.constant 128 : i32
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %test = arith.cmpi ule, %n, %c128 : i32
  scf.if %test {
    %span_last = scf.while (%span_now = %c1) : (i32) -> (i32) {
      %goes_on = arith.cmpi ult, %span_now, %n : i32
      scf.condition(%goes_on) %span_now : i32
    } do {
    ^trip(%span_now: i32):
      %product = arith.muli %me, %c2 : i32
      %less = arith.subi %span_now, %c1 : i32
      %masked = arith.andi %me, %less : i32
      %low = arith.subi %product, %masked : i32
      %at = arith.addi %low, %span_now : i32
      %read = kernel.load %tile[%at] : !tile
      kernel.store %read, %tile[%low] : i32, !tile
      kernel.barrier workgroup <shared>
      %span = arith.muli %span_now, %c2 : i32
      scf.yield %span : i32
    }
  }
  kernel.return
}

// CHECK-NEXT: triples: race
kernel.func @triples(%N: !uniform) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c128 = arith.constant 128 : i32
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %test = arith.cmpi ule, %n, %c128 : i32
  scf.if %test {
    %span_last = scf.while (%span_now = %c1) : (i32) -> (i32) {
      %goes_on = arith.cmpi ult, %span_now, %n : i32
      scf.condition(%goes_on) %span_now : i32
    } do {
    ^trip(%span_now: i32):
      %product = arith.muli %me, %c2 : i32
      %less = arith.subi %span_now, %c1 : i32
      %masked = arith.andi %me, %less : i32
      %low = arith.subi %product, %masked : i32
      %at = arith.addi %low, %span_now : i32
      %read = kernel.load %tile[%at] : !tile
      kernel.store %read, %tile[%low] : i32, !tile
      kernel.barrier workgroup <shared>
      %span = arith.muli %span_now, %c3 : i32
      scf.yield %span : i32
    }
  }
  kernel.return
}

// Few trips are unrolled, each under a branch.
// CHECK-NEXT: halved_by_some: race-free
kernel.func @halved_by_some(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %n = kernel.load %N[] : !uniform
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %id = kernel.id global x
  %test = arith.cmpi ule, %n, %c3 : i32
  %test2 = arith.cmpi ult, %group, %c2 : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %active_last, %i_last = scf.while (%active_now = %c4, %i_now = %c0) : (i32, i32) -> (i32, i32) {
      %goes_on = arith.cmpi ult, %i_now, %n : i32
      scf.condition(%goes_on) %active_now, %i_now : i32, i32
    } do {
    ^trip(%active_now: i32, %i_now: i32):
      %test3 = arith.cmpi ult, %me, %active_now : i32
      scf.if %test3 {
        %product = arith.muli %active_now, %c2 : i32
        %product2 = arith.muli %group, %active_now : i32
        %sum = arith.addi %product, %product2 : i32
        %at = arith.addi %sum, %me : i32
        kernel.store %id, %out[%at] : i32, !buffer
      }
      %test4 = arith.cmpi ult, %me, %active_now : i32
      %shifted = kernel.shrui %active_now, %c1 : i32
      %active = arith.select %test4, %shifted, %active_now : i32
      kernel.barrier workgroup <shared>
      %i = arith.addi %i_now, %c1 : i32
      scf.yield %active, %i : i32, i32
    }
  }
  kernel.return
}

// CHECK-NEXT: unrolled_loop_makes_no_trip: race
kernel.func @unrolled_loop_makes_no_trip(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %me = kernel.id local x
  %test = arith.cmpi ule, %n, %c3 : i32
  scf.if %test {
    kernel.store %id, %tile[%me] : i32, !tile
    %active_last, %i_last = scf.while (%active_now = %c4, %i_now = %c0) : (i32, i32) -> (i32, i32) {
      %goes_on = arith.cmpi ult, %i_now, %n : i32
      scf.condition(%goes_on) %active_now, %i_now : i32, i32
    } do {
    ^trip(%active_now: i32, %i_now: i32):
      %test2 = arith.cmpi ult, %me, %active_now : i32
      %shifted = kernel.shrui %active_now, %c1 : i32
      %active = arith.select %test2, %shifted, %active_now : i32
      kernel.barrier workgroup <shared>
      %i = arith.addi %i_now, %c1 : i32
      scf.yield %active, %i : i32, i32
    }
    %read = kernel.load %tile[%active_last] : !tile
    kernel.store %read, %out[%id] : i32, !buffer
  }
  kernel.return
}
