// RUN: kernel-opt %s --kernel-assume-aligned --remarks-filter=tuning --verify-diagnostics | FileCheck %s

// The second run finds its claims already there.
// RUN: kernel-opt %s --kernel-assume-aligned --remarks-filter=tuning --verify-diagnostics -o %t.mlir
// RUN: kernel-opt %t.mlir --kernel-assume-aligned | diff - %t.mlir

// A launch that breaks an assumption is refused.
// DEFINE: %{run} = kernelc run %t.mlir --kernel rows -O0 --interpret --groups 1 --arg out=zeros:96 --print out
// RUN: %{run} --arg width=12 | FileCheck %s --check-prefix=WHOLE
// RUN: not %{run} --arg width=9 2>&1 | FileCheck %s --check-prefix=RAGGED
// WHOLE: out: 0 1 2 3 4 5 6 7 0 0 0 0 0 1 2
// RAGGED: error: {{.*}}width

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Each row starts at a whole run of four words if the width is a multiple of 4.
// CHECK-LABEL: @rows(
// CHECK-SAME: preconditions = [#kernel.precondition<equal(floor_mod(scalar(width), 4), 0)>, #kernel.precondition<equal(floor_mod(length(out), 4), 0)>]
// expected-remark @below {{scalar(width) is a multiple of 4}}
// expected-remark @below {{length(out) is a multiple of 4}}
kernel.func @rows(%width: !uniform, %out: !buffer) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %width[] : !uniform
  %row = arith.muli %y, %n : i32
  %place = arith.addi %row, %x : i32
  kernel.store %x, %out[%place] : i32, !buffer
  kernel.return
}

// Two rows are whole runs if the width is even.
// CHECK-LABEL: @third_row(
// CHECK-SAME: preconditions = [#kernel.precondition<equal(floor_mod(scalar(width), 2), 0)>, #kernel.precondition<equal(floor_mod(length(out), 4), 0)>]
// expected-remark @below {{scalar(width) is a multiple of 2}}
// expected-remark @below {{length(out) is a multiple of 4}}
kernel.func @third_row(%width: !uniform, %out: !buffer) workgroup_size [8, 8, 1] {
  %c2 = arith.constant 2 : i32
  %x = kernel.id global x
  %n = kernel.load %width[] : !uniform
  %row = arith.muli %n, %c2 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %x, %out[%place] : i32, !buffer
  kernel.return
}

// A row of four times the width is whole already.
// CHECK-LABEL: @quads(
// CHECK-SAME: preconditions = [#kernel.precondition<equal(floor_mod(length(out), 4), 0)>]
// expected-remark @below {{length(out) is a multiple of 4}}
kernel.func @quads(%width: !uniform, %out: !buffer) workgroup_size [8, 8, 1] {
  %c4 = arith.constant 4 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %width[] : !uniform
  %pitch = arith.muli %n, %c4 : i32
  %row = arith.muli %y, %pitch : i32
  %place = arith.addi %row, %x : i32
  kernel.store %x, %out[%place] : i32, !buffer
  kernel.return
}

// Neighbours should agree on whether they are past the edge.
// CHECK-LABEL: @edge(
// CHECK-SAME: preconditions = [#kernel.precondition<equal(floor_mod(length(out), 4), 0)>, #kernel.precondition<equal(floor_mod(scalar(width), 4), 0)>]
// expected-remark @below {{length(out) is a multiple of 4}}
// expected-remark @below {{scalar(width) is a multiple of 4}}
kernel.func @edge(%width: !uniform, %out: !buffer) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %n = kernel.load %width[] : !uniform
  %inside = arith.cmpi ult, %x, %n : i32
  scf.if %inside {
    kernel.store %x, %out[%x] : i32, !buffer
  }
  kernel.return
}

// Neighbours are a row apart, so no assumption would give them a run.
// CHECK-LABEL: @strided(
// CHECK-NOT: preconditions
// CHECK: kernel.return
kernel.func @strided(%width: !uniform, %out: !buffer) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %n = kernel.load %width[] : !uniform
  %place = arith.muli %x, %n : i32
  kernel.store %x, %out[%place] : i32, !buffer
  kernel.return
}

// The runtime cannot check a width that is in a buffer.
// CHECK-LABEL: @width_is_data(
// CHECK-NOT: preconditions
// CHECK: kernel.return
kernel.func @width_is_data(%widths: !buffer, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %widths[%c0] : !buffer
  %row = arith.muli %y, %n : i32
  %place = arith.addi %row, %x : i32
  kernel.store %x, %out[%place] : i32, !buffer
  kernel.return
}

// Volatile accesses are never widened.
// CHECK-LABEL: @volatile(
// CHECK-NOT: preconditions
// CHECK: kernel.return
kernel.func @volatile(%width: !uniform, %out: !buffer) workgroup_size [8, 8, 1] attributes {kernel.volatile} {
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %width[] : !uniform
  %row = arith.muli %y, %n : i32
  %place = arith.addi %row, %x : i32
  kernel.store %x, %out[%place] : i32, !buffer
  kernel.return
}

// A pitch that is twice a uniform needs that to be even.
// CHECK-LABEL: @pairs(
// CHECK-SAME: floor_mod(scalar(width), 2)
// expected-remark @+2 {{(width) is a multiple of 2}}
// expected-remark @+1 {{is a multiple of 4}}
kernel.func @pairs(%width: !uniform, %out: !buffer) workgroup_size [8, 8, 1] {
  %c2 = arith.constant 2 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %width[] : !uniform
  %pitch = arith.muli %n, %c2 : i32
  %row = arith.muli %y, %pitch : i32
  %place = arith.addi %row, %x : i32
  kernel.store %x, %out[%place] : i32, !buffer
  kernel.return
}
