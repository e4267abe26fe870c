// RUN: kernel-opt %s --kernel-use-ranges | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!grid = !kernel.ref<array<1024 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// The branch has made the bounds check already.
// CHECK-LABEL: @guarded(
// CHECK: kernel.store {{.*}} in_bounds
kernel.func @guarded(%size: !uniform) workgroup_size [1, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c64 = arith.constant 64 : i32
  %n = kernel.load %size[] : !uniform
  %test = arith.cmpi ult, %n, %c64 : i32
  scf.if %test {
    kernel.store %n, %tile[%n] : i32, !tile
  }
  kernel.return
}

// CHECK-LABEL: @signed_guard(
// CHECK-NOT: kernel.store {{.*}} in_bounds
kernel.func @signed_guard(%size: !uniform) workgroup_size [1, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %test = arith.cmpi slt, %n, %c64 : i32
  scf.if %test {
    kernel.store %me, %tile[%n] : i32, !tile
  }
  kernel.return
}

// CHECK-LABEL: @first_trip_is_out(
// CHECK-NOT: in_bounds
kernel.func @first_trip_is_out() workgroup_size [1, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c-1 = arith.constant -1 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  scf.for %k = %c-1 to %c3 step %c1 : i32 {
    kernel.store %me, %tile[%k] : i32, !tile
  }
  kernel.return
}

// No launch is assumed.
// CHECK-LABEL: @any_count(
// CHECK-NOT: in_bounds
kernel.func @any_count() workgroup_size [1, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %tile = kernel.shared "tile" : !tile
  %c10 = arith.constant 10 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %place = kernel.shrui %wg, %c10 : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// The store comes before the test, so it also sees 1024.
// CHECK-LABEL: @test_runs_once_more(
// CHECK-NOT: in_bounds
kernel.func @test_runs_once_more() workgroup_size [1, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c1024 = arith.constant 1024 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    kernel.store %i, %grid[%i] : i32, !grid
    %again = arith.cmpi ult, %i, %c1024 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// The test of the loop is the bounds check.
// CHECK-LABEL: @by_one
// CHECK: scf.while
// CHECK: kernel.store %{{.*}} in_bounds
kernel.func @by_one(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %n = kernel.length %out : !buffer
    %more = arith.cmpi ult, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%i] : i32, !buffer
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// This limit says nothing of the length.
// CHECK-LABEL: @by_two
// CHECK: kernel.store %{{[^ ]*}}, %out[%{{[^ ]*}}] : i32
kernel.func @by_two(%out: !buffer, %limit: !uniform) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %n = kernel.load %limit[] : <i32, uniform, read>
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi ult, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%i] : i32, !buffer
    %next = arith.addi %i, %c2 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// The grid fits its buffer, so each of its cells does. The cell after it need not.
// CHECK-LABEL: @by_a_precondition(
// CHECK: kernel.store {{.*}} in_bounds
// CHECK-NOT: kernel.store {{.*}} in_bounds
// CHECK: kernel.return
kernel.func @by_a_precondition(%width: !kernel.ref<ui32, uniform, read>,
                               %height: !kernel.ref<ui32, uniform, read>, %out: !buffer)
    workgroup_size [4, 4, 1] attributes {kernel.preconditions = [
      #kernel.precondition<at_most(mul(scalar(width), scalar(height)), length(out))>]} {
  %c1 = arith.constant 1 : i32
  %w = kernel.load %width[] : <ui32, uniform, read>
  %h = kernel.load %height[] : <ui32, uniform, read>
  %x = kernel.id global x
  %y = kernel.id global y
  %has_column = arith.cmpi ult, %x, %w : i32
  %has_row = arith.cmpi ult, %y, %h : i32
  %inside = arith.andi %has_column, %has_row : i1
  scf.if %inside {
    %row = arith.muli %y, %w : i32
    %cell = arith.addi %row, %x : i32
    %next = arith.addi %cell, %c1 : i32
    kernel.store %x, %out[%cell] : i32, !buffer
    kernel.store %x, %out[%next] : i32, !buffer
  }
  kernel.return
}

// Nothing but the precondition stands before it.
// CHECK-LABEL: @grid_fits(
// CHECK: kernel.store {{.*}} in_bounds
kernel.func @grid_fits(%out: !buffer) workgroup_size [64, 1, 1] attributes {kernel.preconditions = [
      #kernel.precondition<at_most(mul(workgroup_count(0), 64), length(out))>]} {
  %i = kernel.id global x
  kernel.store %i, %out[%i] : i32, !buffer
  kernel.return
}

// A test settles a value only where it holds.
// CHECK-LABEL: @settled(
// CHECK: %[[N:.*]] = kernel.load
// CHECK: scf.if
// CHECK: %[[TEN:.*]] = arith.constant 10 : i32
// CHECK: kernel.store %[[TEN]],
// CHECK: %[[TWICE:.*]] = arith.addi %[[N]], %[[N]]
// CHECK: kernel.store %[[TWICE]],
kernel.func @settled(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c5 = arith.constant 5 : i32
  %n = kernel.load %size[] : !uniform
  %test = arith.cmpi eq, %n, %c5 : i32
  scf.if %test {
    %inside = arith.addi %n, %n : i32
    kernel.store %inside, %out[%c5] : i32, !buffer
  }
  %outside = arith.addi %n, %n : i32
  kernel.store %outside, %out[%n] : i32, !buffer
  kernel.return
}
