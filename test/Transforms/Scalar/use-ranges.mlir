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
