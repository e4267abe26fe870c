// A contraction is looked for outside any branch, so its loop first leaves the
// test for the edge, and its reads leave a test that mixes rows and columns.
// RUN: kernel-opt %s --kernel-stage-tiles=block=16,16,8 --remarks-filter=tuning --verify-diagnostics | FileCheck %s

// The interpreter checks each promise of range. The inputs are just long enough
// for the invocations that pass the test, and the block overhangs the launch.
// DEFINE: %{run} = kernelc run %s --interpret --groups 3,3 --arg size=11 --arg a=random:34:1 --arg b=random:21:2 --arg out=fill:2048:7 --print out
// RUN: for kernel in under_edge in_second_arm guarded_step; do \
// RUN:   %{run} --kernel $kernel -O0 > %t && \
// RUN:   %{run} --kernel $kernel --passes 'kernel-stage-tiles{block=16,16,8}' | diff - %t || exit 1; \
// RUN: done

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// The loop now runs past the edge too, so its reads lose their promise.
// CHECK-LABEL: @under_edge(
// CHECK-SAME: merge = array<i32: 2, 2, 1>
// CHECK-NOT: kernel.load %{{a|b}}[{{.*}}] in_bounds
kernel.func @under_edge(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %inside = arith.cmpi ult, %x, %n : i32
  scf.if %inside {
    // expected-remark @below {{a workgroup computes 16 by 16 outputs}}
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] in_bounds : !input
      %right = kernel.load %b[%j] in_bounds : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    kernel.store %total, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @in_second_arm(
// CHECK-SAME: merge = array<i32: 2, 2, 1>
// CHECK-NOT: kernel.load %{{a|b}}[{{.*}}] in_bounds
kernel.func @in_second_arm(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %outside = arith.cmpi uge, %x, %n : i32
  scf.if %outside {
    kernel.store %c1, %out[%place] : i32, !buffer
  } else {
    // expected-remark @below {{a workgroup computes 16 by 16 outputs}}
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] in_bounds : !input
      %right = kernel.load %b[%j] in_bounds : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    kernel.store %total, %out[%place] : i32, !buffer
  }
  kernel.return
}

// Past the edge, a read of a writable buffer might race.
// CHECK-LABEL: @writable(
// CHECK-NOT: merge =
// CHECK: scf.if
// CHECK: scf.for
// expected-remark @below {{does not start with a counted loop that only reads and sums}}
kernel.func @writable(%size: !uniform, %a: !input, %b: !buffer, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %inside = arith.cmpi ult, %x, %n : i32
  scf.if %inside {
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !buffer
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    kernel.store %total, %out[%place] : i32, !buffer
  }
  kernel.return
}

// The loop has no effect, but starts from a read that must stay under the test.
// CHECK-LABEL: @starts_from_output(
// CHECK-NOT: merge =
// CHECK: scf.if
// CHECK: scf.for
// expected-remark @below {{does not start with a counted loop that only reads and sums}}
kernel.func @starts_from_output(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %inside = arith.cmpi ult, %x, %n : i32
  scf.if %inside {
    %start = kernel.load %out[%place] : !buffer
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %start) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    kernel.store %total, %out[%place] : i32, !buffer
  }
  kernel.return
}

// Past the edge, the search might never end.
// CHECK-LABEL: @may_not_end(
// CHECK-NOT: merge =
// CHECK: scf.if
// CHECK: scf.for
// expected-remark @below {{does not start with a counted loop that only reads and sums}}
kernel.func @may_not_end(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %inside = arith.cmpi ult, %x, %n : i32
  scf.if %inside {
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
      %i = scf.while (%at = %y) : (i32) -> i32 {
        %again = arith.cmpi ne, %at, %k : i32
        scf.condition(%again) %at : i32
      } do {
      ^trip(%at: i32):
        %link = kernel.load %a[%at] : !input
        scf.yield %link : i32
      }
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    kernel.store %total, %out[%place] : i32, !buffer
  }
  kernel.return
}

// The test depends on both axes, and each read under it on one.
// CHECK-LABEL: @guarded_step(
// CHECK-SAME: merge = array<i32: 2, 2, 1>
// CHECK-NOT: kernel.load %{{a|b}}[{{.*}}] in_bounds
kernel.func @guarded_step(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{a workgroup computes 16 by 16 outputs}}
  %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %below = arith.cmpi ult, %x, %y : i32
    %near = arith.cmpi ult, %x, %n : i32
    %wanted = arith.andi %below, %near : i1
    %next = scf.if %wanted -> i32 {
      %left = kernel.load %a[%i] in_bounds : !input
      %right = kernel.load %b[%j] in_bounds : !input
      %term = arith.muli %left, %right : i32
      %more = arith.addi %sum, %term : i32
      scf.yield %more : i32
    } else {
      scf.yield %sum : i32
    }
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Outside the test, this read still depends on both.
// CHECK-LABEL: @guarded_own_read(
// CHECK-NOT: merge =
// CHECK: scf.for
// expected-remark @below {{reads what no other invocation does}}
kernel.func @guarded_own_read(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %y, %k : i32
    %j = arith.addi %x, %k : i32
    %below = arith.cmpi ult, %x, %y : i32
    %near = arith.cmpi ult, %x, %n : i32
    %wanted = arith.andi %below, %near : i1
    %next = scf.if %wanted -> i32 {
      %left = kernel.load %a[%i] : !input
      %own = arith.addi %place, %k : i32
      %right = kernel.load %b[%own] : !input
      %term = arith.muli %left, %right : i32
      %more = arith.addi %sum, %term : i32
      scf.yield %more : i32
    } else {
      scf.yield %sum : i32
    }
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}
