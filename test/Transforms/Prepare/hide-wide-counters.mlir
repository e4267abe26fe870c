// RUN: kernel-opt %s --kernel-hide-wide-counters | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// The counter starts anywhere, and takes large steps.
// CHECK-LABEL: @large_step(
// CHECK: kernel.id workgroup_count
// CHECK: %[[ZERO:.*]] = arith.extui
// CHECK: scf.while
// CHECK: %[[NEXT:.*]] = arith.xori %{{.*}}, %[[ZERO]]
// CHECK-NEXT: scf.yield %[[NEXT]]
kernel.func @large_step(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1000000 = arith.constant 1000000 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %end = scf.while (%i = %m) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1000000 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// Even steps of 1 soon take a byte far.
// CHECK-LABEL: @narrow_counter(
// CHECK: scf.while
// CHECK: arith.xori %{{.*}} : i8
kernel.func @narrow_counter(%size: !kernel.ref<i8, uniform, read>, %out: !kernel.ref<i8, storage>) workgroup_size [1, 1, 1] {
  %c-100 = arith.constant -100 : i8
  %c1 = arith.constant 1 : i8
  %n = kernel.load %size[] : <i8, uniform, read>
  scf.for %i = %c-100 to %n step %c1 : i8 {
    kernel.store %i, %out[] : i8, <i8, storage>
  }
  kernel.return
}

// CHECK-LABEL: @counted_loop(
// CHECK: kernel.id workgroup_count
// CHECK: %[[ZERO:.*]] = arith.extui
// CHECK: scf.while
// CHECK: arith.cmpi ult
// CHECK: %[[NEXT:.*]] = arith.xori %{{.*}}, %[[ZERO]]
// CHECK-NEXT: scf.yield %[[NEXT]]
kernel.func @counted_loop(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  scf.for unsigned %i = %c0 to %n step %m : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @step_in_a_branch(
// CHECK: kernel.id workgroup_count
// CHECK: %[[ZERO:.*]] = arith.extui
// CHECK: scf.while
// CHECK: %[[NEXT:.*]] = arith.xori %{{.*}}, %[[ZERO]]
// CHECK-NEXT: scf.yield %[[NEXT]]
kernel.func @step_in_a_branch(%size: !uniform, %width: !uniform) workgroup_size [1, 1, 1] {
  %c-1000000 = arith.constant -1000000 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %end = scf.while (%i = %m) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %n : i32
    %next = scf.if %again -> i32 {
      %sum = arith.subi %i, %c-1000000 : i32
      scf.yield %sum : i32
    } else {
      scf.yield %i : i32
    }
    scf.condition(%again) %next : i32
  } do {
  ^trip(%i: i32):
    scf.yield %i : i32
  }
  kernel.return
}

// The sum may go far, but no test reads it, so it decides no trips.
// CHECK-LABEL: @never_compared(
// CHECK-NOT: arith.xori
kernel.func @never_compared(%size: !uniform, %width: !uniform) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %end:2 = scf.while (%i = %c0, %sum = %c0) : (i32, i32) -> (i32, i32) {
    %again = arith.cmpi slt, %i, %n : i32
    scf.condition(%again) %i, %sum : i32, i32
  } do {
  ^trip(%i: i32, %sum: i32):
    %next = arith.addi %i, %c1 : i32
    %more_sum = arith.addi %sum, %m : i32
    scf.yield %next, %more_sum : i32, i32
  }
  kernel.return
}

// The step is large, but the counter stays far below 2^31.
// CHECK-LABEL: @close_together(
// CHECK-NOT: arith.xori
kernel.func @close_together(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1000000 = arith.constant 1000000 : i32
  %c16777215 = arith.constant 16777215 : i32
  %n = kernel.load %size[] : !uniform
  %limit = arith.andi %n, %c16777215 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %limit : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1000000 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// With this step, a loop needs millions of trips to go far.
// CHECK-LABEL: @small_step(
// CHECK-NOT: arith.xori
kernel.func @small_step(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c256 = arith.constant 256 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  scf.for %i = %m to %n step %c256 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// It can end only by wrapping.
// CHECK-LABEL: @falls_below_a_limit(
// CHECK: kernel.id workgroup_count
// CHECK: %[[ZERO:.*]] = arith.extui
// CHECK: scf.while
// CHECK: %[[NEXT:.*]] = arith.xori %{{.*}}, %[[ZERO]]
// CHECK-NEXT: scf.yield %[[NEXT]]
kernel.func @falls_below_a_limit(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c-2 = arith.constant -2 : i32
  %c0 = arith.constant 0 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %end = scf.while (%i = %m) : (i32) -> i32 {
    %again = arith.cmpi sle, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c-2 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// CHECK-LABEL: @rises_above_a_limit(
// CHECK: kernel.id workgroup_count
// CHECK: %[[ZERO:.*]] = arith.extui
// CHECK: scf.while
// CHECK: %[[NEXT:.*]] = arith.xori %{{.*}}, %[[ZERO]]
// CHECK-NEXT: scf.yield %[[NEXT]]
kernel.func @rises_above_a_limit(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %end = scf.while (%i = %m) : (i32) -> i32 {
    %again = arith.cmpi ugt, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c2 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// It counts down in small steps, toward its limit.
// CHECK-LABEL: @falls_to_a_limit(
// CHECK-NOT: arith.xori
kernel.func @falls_to_a_limit(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c-2 = arith.constant -2 : i32
  %c0 = arith.constant 0 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %end = scf.while (%i = %m) : (i32) -> i32 {
    %again = arith.cmpi sgt, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c-2 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// CHECK-LABEL: @counted_loop_falls(
// CHECK: kernel.id workgroup_count
// CHECK: %[[ZERO:.*]] = arith.extui
// CHECK: scf.while
// CHECK: %[[NEXT:.*]] = arith.xori %{{.*}}, %[[ZERO]]
// CHECK-NEXT: scf.yield %[[NEXT]]
kernel.func @counted_loop_falls(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c-2 = arith.constant -2 : i32
  %c0 = arith.constant 0 : i32
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  scf.for %i = %m to %n step %c-2 : i32 {
    kernel.store %i, %out[%c0] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @small_step_goes_far(
// CHECK: kernel.id workgroup_count
// CHECK: %[[ZERO:.*]] = arith.extui
// CHECK: scf.while
// CHECK: %[[NEXT:.*]] = arith.xori %{{.*}}, %[[ZERO]]
// CHECK-NEXT: scf.yield %[[NEXT]]
kernel.func @small_step_goes_far(%out: !buffer) workgroup_size [1, 1, 1] {
  %c-2000000000 = arith.constant -2000000000 : i32
  %c0 = arith.constant 0 : i32
  %c256 = arith.constant 256 : i32
  %c2000000000 = arith.constant 2000000000 : i32
  %end = scf.while (%i = %c-2000000000) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %c2000000000 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c256 : i32
    scf.yield %next : i32
  }
  kernel.return
}
