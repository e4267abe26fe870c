// RUN: kernel-opt %s --kernel-suit-lavapipe | FileCheck %s
// RUN: kernel-opt %s --kernel-suit-lavapipe=probe=false | FileCheck %s --check-prefix=UNPROBED --implicit-check-not="loop status"
!cell = !kernel.ref<f32, storage>
!word = !kernel.ref<i32, storage>

// A zero is hidden, also where constants only add up to it. Another constant is not.
// CHECK-LABEL: @zeros
// CHECK:      %[[ONE:.*]] = arith.constant 1.0
// CHECK:      %[[ZERO:.*]] = arith.subf %[[ONE]], %[[ONE]]
// CHECK:      %[[HIDDEN:.*]] = arith.select %{{.*}}, %{{.*}}, %[[ZERO]]
// CHECK-NEXT: %[[PRODUCT:.*]] = arith.mulf %{{.*}}, %[[HIDDEN]]
// CHECK-NEXT: arith.addf %[[PRODUCT]], %[[ONE]]
kernel.func @zeros(%cell: !cell) workgroup_size [8, 1, 1] {
  %one = arith.constant 1.0 : f32
  %zero = arith.subf %one, %one : f32
  %x = kernel.load %cell[] : !cell
  %product = arith.mulf %x, %zero : f32
  %sum = arith.addf %product, %one : f32
  kernel.store %sum, %cell[] : f32, !cell
  kernel.return
}

// EXAMPLE
// Invocations would pass different numbers of fences, so the fence goes. Nothing
// bounds the trips, so a probe follows.
// CHECK-LABEL: @uneven_fences(
// CHECK-NOT:  kernel.fence
// CHECK:      kernel.return
kernel.func @uneven_fences() workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  scf.for %i = %c1 to %me step %c1 : i32 {
    kernel.fence device <storage>
  }
  kernel.return
}

// All pass this fence equally often.
// CHECK-LABEL: @even_fences(
// CHECK:      kernel.fence
kernel.func @even_fences() workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %group = kernel.id workgroup x
  scf.for %i = %c1 to %group step %c1 : i32 {
    kernel.fence device <storage>
  }
  kernel.return
}

// The result is computed before the test, where later trips of other lanes
// would overwrite it. So the loop carries it, and its condition.
// CHECK-LABEL: @computed_result(
// CHECK:      %[[LOOP:.*]]:3 = scf.while {{.*}} : (i32, i32, i1) -> (i32, i32, i1)
// CHECK-NEXT:   scf.condition
// CHECK:      kernel.store %[[LOOP]]#1, %out
kernel.func @computed_result(%out: !word) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %end = scf.while (%i = %c1) : (i32) -> i32 {
    %next = arith.addi %i, %c1 : i32
    %more = arith.cmpi ult, %next, %me : i32
    scf.condition(%more) %next : i32
  } do {
  ^trip(%next: i32):
    scf.yield %next : i32
  }
  kernel.store %end, %out[] : i32, !word
  kernel.return
}

// This result is carried already, and the driver cannot know this limit.
// CHECK-LABEL: @carried_result(
// CHECK:      scf.while (%[[I:.*]] = %{{.*}}) : (i32) -> i32
// CHECK-NEXT:   arith.cmpi ult, %[[I]], %local_x
kernel.func @carried_result(%out: !word) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %end = scf.while (%i = %c1) : (i32) -> i32 {
    %more = arith.cmpi ult, %i, %me : i32
    scf.condition(%more) %i : i32
  } do {
  ^trip(%i: i32):
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.store %end, %out[] : i32, !word
  kernel.return
}

// The driver would count the trips to a constant limit, so it is hidden.
// CHECK-LABEL: @constant_limit(
// CHECK:      scf.while (%[[I:.*]] = %{{.*}}) : (i32) -> i32
// CHECK:        %[[LIMIT:.*]] = arith.select %{{.*}}, %[[I]], %c9_i32
// CHECK-NEXT:   arith.cmpi ult, %[[I]], %[[LIMIT]]
kernel.func @constant_limit() workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  %end = scf.while (%i = %c1) : (i32) -> i32 {
    %more = arith.cmpi ult, %i, %c9 : i32
    scf.condition(%more) %i : i32
  } do {
  ^trip(%i: i32):
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// Five of the eight lanes hold no invocation, and are kept out of the loop.
// CHECK-LABEL: @idle_lanes(
// CHECK:      kernel.ballot
// CHECK:      scf.if
// CHECK:        scf.for
kernel.func @idle_lanes(%size: !word) workgroup_size [3, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !word
  scf.for %i = %c1 to %n step %c1 : i32 {}
  kernel.return
}

// Every lane holds one.
// CHECK-LABEL: @full_lanes(
// CHECK-NOT:  kernel.ballot
// CHECK:      scf.for
kernel.func @full_lanes(%size: !word) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !word
  scf.for %i = %c1 to %n step %c1 : i32 {}
  kernel.return
}

// Unrolled, the loop is under the cap, and needs no probe.
// CHECK-LABEL: @fills_a_variable()
// CHECK-COUNT-32: kernel.store
kernel.func @fills_a_variable() workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %count = arith.constant 70000 : i32
  %table = kernel.variable "table" : <array<70000 x i32>, private>
  scf.for %i = %c0 to %count step %c1 : i32 {
    kernel.store %c1, %table[%i] : i32, <array<70000 x i32>, private>
  }
  kernel.return
}

// A loop that the source shows is not unrolled, so it needs the probe.
// CHECK-LABEL: @fills_a_buffer
// CHECK-SAME: "loop status"
// UNPROBED: @fills_a_buffer
kernel.func @fills_a_buffer(%table: !kernel.ref<array<? x i32>, storage>) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %count = arith.constant 70000 : i32
  scf.for %i = %c0 to %count step %c1 : i32 {
    kernel.store %c1, %table[%i] : i32, <array<? x i32>, storage>
  }
  kernel.return
}

// Upstream counts no trips here, and there are 400,000.
// CHECK-LABEL: @wide_span(
// CHECK-SAME: loop status
kernel.func @wide_span(%last: !kernel.ref<i32, storage>) workgroup_size [8, 1, 1] {
  %first = arith.constant -2000000000 : i32
  %limit = arith.constant 2000000000 : i32
  %step = arith.constant 10000 : i32
  scf.for %i = %first to %limit step %step : i32 {
    kernel.store %i, %last[] : i32, <i32, storage>
  }
  kernel.return
}
