// RUN: kernel-opt %s --kernel-stage-tiles=block=16,8,16 --remarks-filter=tuning --verify-diagnostics | FileCheck %s
// RUN: kernel-opt %s --kernel-stage-tiles --remarks-filter=tuning -o /dev/null 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: kernel-opt %s --kernel-stage-tiles=block=16,8 --remarks-filter=tuning -o /dev/null 2>&1 | FileCheck %s --check-prefix=PAIR
// RUN: kernel-opt %s --kernel-stage-tiles=block=24,8,16 --remarks-filter=tuning -o /dev/null 2>&1 | FileCheck %s --check-prefix=UNEVEN
// RUN: kernel-opt %s --kernel-stage-tiles=block=128,128,64 --remarks-filter=tuning -o /dev/null 2>&1 | FileCheck %s --check-prefix=LARGE
// SHORT: its loop is too short to repay a tile
// PAIR: a block needs its columns, its rows and its depth
// UNEVEN: no block that suits the launch is a whole number of its workgroups
// LARGE: no block suits both the launch and the target's shared memory

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// One factor depends on the row and one on the column, so each gets a tile.
// CHECK-LABEL: @product(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
// CHECK: kernel.store {{.*}}, %rows[
// CHECK: kernel.store {{.*}}, %columns[
// CHECK: kernel.barrier
// CHECK: scf.for
// CHECK: kernel.load %rows[
// CHECK: kernel.load %columns[
// CHECK: kernel.id workgroup_count x
// CHECK: scf.if
// CHECK-NEXT: kernel.store {{.*}}, %out[
kernel.func @product(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  // expected-remark @below {{a workgroup computes 16 by 8 outputs in registers, from tiles 16 deep}}
  %total = scf.for %k = %c0 to %c4 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// A tile is filled past the end of the loop and of the launch, so its reads are
// checked. The second barrier keeps the next fill from the reads.
// CHECK-LABEL: @promised(
// CHECK: scf.for
// CHECK-NOT: kernel.load %{{a|b}}[{{.*}}] in_bounds
// CHECK: kernel.barrier
// CHECK: kernel.load %rows[
// CHECK: kernel.barrier
kernel.func @promised(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  // expected-remark @below {{a workgroup computes 16 by 8 outputs in registers, from tiles 16 deep}}
  %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] in_bounds : !input
    %right = kernel.load %b[%j] in_bounds : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Another invocation might read something else from a writable buffer.
// CHECK-LABEL: @writable(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{does not start with a counted loop that only reads and sums}}
kernel.func @writable(%a: !input, %b: !buffer, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !buffer
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @stores_first(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{does not start with a counted loop that only reads and sums}}
kernel.func @stores_first(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %c0, %out[%place] : i32, !buffer
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// The second factor depends on both axes.
// CHECK-LABEL: @both_axes(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{reads what no other invocation does}}
kernel.func @both_axes(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %i : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @index_is_carried(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{reads what no other invocation does}}
kernel.func @index_is_carried(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %sum : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @rows_only(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{does not combine rows with columns}}
kernel.func @rows_only(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%i] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @triangle(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{may make different trips, or its counter may wrap}}
kernel.func @triangle(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %y step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// A step of 3 can pass the largest limit.
// CHECK-LABEL: @counter_wraps(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{may make different trips, or its counter may wrap}}
kernel.func @counter_wraps(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %total = scf.for %k = %c0 to %n step %c3 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// The number of rounds might not fit in a word.
// CHECK-LABEL: @rounds_wrap(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{inner loop is too long for a tile, or of no known length}}
kernel.func @rounds_wrap(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %total = scf.for %t = %c0 to %n step %c1 iter_args(%before = %c0) -> i32 : i32 {
    %part = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %before) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    scf.yield %part : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// What follows the inner loop cannot run between two of its tiles.
// CHECK-LABEL: @imperfect_nest(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{inner loop is too long for a tile, or of no known length}}
kernel.func @imperfect_nest(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %t = %c0 to %c4 step %c1 iter_args(%before = %c0) -> i32 : i32 {
    %part = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %before) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    %mixed = arith.xori %part, %t : i32
    scf.yield %mixed : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// With nothing after it, the inner loop may span several tiles.
// CHECK-LABEL: @perfect_nest(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
kernel.func @perfect_nest(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  // expected-remark @below {{a workgroup computes 16 by 8 outputs in registers, from tiles 16 deep}}
  %total = scf.for %t = %c0 to %c4 step %c1 iter_args(%before = %c0) -> i32 : i32 {
    %part = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %before) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    scf.yield %part : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @loop_follows(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{too much follows its loop}}
kernel.func @loop_follows(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  scf.for %k = %c0 to %total step %c1 : i32 {
    kernel.store %k, %out[%place] : i32, !buffer
  }
  kernel.return
}

// A block deals the outputs to other lanes.
// CHECK-LABEL: @lanes(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{uses subgroups, or its workgroup is not flat}}
kernel.func @lanes(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %lane = kernel.id lane
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %lane) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @deep(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{uses subgroups, or its workgroup is not flat}}
kernel.func @deep(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 2] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @volatile(
// CHECK-NOT: merge =
// CHECK: kernel.return
// expected-remark @below {{must stay as it was written}}
kernel.func @volatile(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] attributes {kernel.volatile} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}
