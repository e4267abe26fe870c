// RUN: kernel-opt %s --kernel-raise-loops | FileCheck %s
// RUN: kernel-opt %s --kernel-raise-loops=assume-end | FileCheck %s --check-prefix=ENDS

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// CHECK-LABEL: @widest_span(
// CHECK: scf.for
kernel.func @widest_span(%out: !buffer) workgroup_size [1, 1, 1] {
  %c-1000000000 = arith.constant -1000000000 : i32
  %c0 = arith.constant 0 : i32
  %c1000 = arith.constant 1000 : i32
  %c1147483647 = arith.constant 1147483647 : i32
  %end = scf.while (%i = %c-1000000000) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %c1147483647 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1000 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// The limit less the start is 2^31, which no i32 holds.
// CHECK-LABEL: @span_too_wide(
// CHECK: scf.while
kernel.func @span_too_wide(%out: !buffer) workgroup_size [1, 1, 1] {
  %c-1000000000 = arith.constant -1000000000 : i32
  %c0 = arith.constant 0 : i32
  %c1000 = arith.constant 1000 : i32
  %c1147483648 = arith.constant 1147483648 : i32
  %end = scf.while (%i = %c-1000000000) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %c1147483648 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1000 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// So it is here, once the limit is made exclusive.
// CHECK-LABEL: @inclusive_span_too_wide(
// CHECK: scf.while
kernel.func @inclusive_span_too_wide(%out: !buffer) workgroup_size [1, 1, 1] {
  %c-1000000000 = arith.constant -1000000000 : i32
  %c0 = arith.constant 0 : i32
  %c1000 = arith.constant 1000 : i32
  %c1147483647 = arith.constant 1147483647 : i32
  %end = scf.while (%i = %c-1000000000) : (i32) -> i32 {
    %again = arith.cmpi sle, %i, %c1147483647 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1000 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// CHECK-LABEL: @last_step_fits(
// CHECK: scf.for
kernel.func @last_step_fits(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1000 = arith.constant 1000 : i32
  %c2147482648 = arith.constant 2147482648 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %c2147482648 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1000 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// The largest value that passes the test wraps if it takes a step.
// CHECK-LABEL: @last_step_wraps(
// CHECK: scf.while
kernel.func @last_step_wraps(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1000 = arith.constant 1000 : i32
  %c2147482649 = arith.constant 2147482649 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi slt, %i, %c2147482649 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1000 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// If the limit is the largest i32, every value passes the test.
// CHECK-LABEL: @inclusive_open_limit(
// CHECK: scf.while
kernel.func @inclusive_open_limit(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi sle, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// As a signed number, this step is negative.
// CHECK-LABEL: @step_with_its_top_bit(
// CHECK: scf.while
kernel.func @step_with_its_top_bit(%out: !buffer) workgroup_size [1, 1, 1] {
  %c-2147483648 = arith.constant -2147483648 : i32
  %c0 = arith.constant 0 : i32
  %c100 = arith.constant 100 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi ult, %i, %c100 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c-2147483648 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// The first store runs once more than the body does.
// CHECK-LABEL: @effect_before_the_test(
// CHECK: scf.while
kernel.func @effect_before_the_test(%out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    kernel.store %i, %out[%c1] : i32, !buffer
    %again = arith.cmpi slt, %i, %c100 : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// The limit of an `scf.for` is fixed.
// CHECK-LABEL: @limit_changes(
// CHECK: scf.while
kernel.func @limit_changes() workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %end:2 = scf.while (%i = %c0, %limit = %c100) : (i32, i32) -> (i32, i32) {
    %again = arith.cmpi slt, %i, %limit : i32
    scf.condition(%again) %i, %limit : i32, i32
  } do {
  ^trip(%i: i32, %limit: i32):
    %next = arith.addi %i, %c1 : i32
    %lower = arith.subi %limit, %c1 : i32
    scf.yield %next, %lower : i32, i32
  }
  kernel.return
}

// EXAMPLE
// A counter that goes up by one meets its limit before it could wrap.
// CHECK-LABEL: @by_one
// CHECK: scf.for unsigned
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

// This counter can step over its limit and wrap.
// CHECK-LABEL: @by_two
// CHECK: scf.while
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

// Once it has wrapped, this counter takes the same values again for ever.
// CHECK-LABEL: @wraps_only_if_endless(
// CHECK: scf.while
// ENDS-LABEL: @wraps_only_if_endless(
// ENDS: scf.for
kernel.func @wraps_only_if_endless(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %n = kernel.load %size[] : !uniform
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi ult, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c4 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// This one takes other values, and one of them may end the loop.
// CHECK-LABEL: @wraps_and_ends(
// CHECK: scf.while
// ENDS-LABEL: @wraps_and_ends(
// ENDS: scf.while
kernel.func @wraps_and_ends(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %n = kernel.load %size[] : !uniform
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi ult, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c3 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// The limit plus one may wrap.
// CHECK-LABEL: @inclusive_and_may_wrap(
// CHECK: scf.while
// ENDS-LABEL: @inclusive_and_may_wrap(
// ENDS: scf.while
kernel.func @inclusive_and_may_wrap(%size: !uniform, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %n = kernel.load %size[] : !uniform
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %again = arith.cmpi ule, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%c0] : i32, !buffer
    %next = arith.addi %i, %c4 : i32
    scf.yield %next : i32
  }
  kernel.return
}
