// RUN: kernel-opt %s --kernel-keep-rows=trips=1 | FileCheck %s
// RUN: kernel-opt %s --kernel-keep-rows=trips=1 --remarks-filter='.*' --mlir-disable-threading -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY --implicit-check-not=remark:
// Rows that are shorter than the peeled trips, as long, and longer.
// DEFINE: %{run} = kernelc run %s --interpret --passes 'kernel-keep-rows{trips=2}' --kernel two_loops --groups 1 --arg in=1,2,3 --arg out=zeros:4 --print out
// RUN: %{run} --arg size=0 > %t
// RUN: %{run} --arg size=1 >> %t
// RUN: %{run} --arg size=2 >> %t
// RUN: %{run} --arg size=3 >> %t
// RUN: FileCheck %s --check-prefix=RESULT < %t

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Both loops read the same row. Their first trip is peeled, and reads it once.
// CHECK-LABEL: @two_loops(
// CHECK: %[[KEPT:.*]] = scf.if
// CHECK: kernel.load %in[%c0_i32
// CHECK: scf.for %{{.*}} = %c1_i32
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load %in
// CHECK: kernel.store %{{.*}}, %out[%[[KEPT]]]
// CHECK: scf.for %{{.*}} = %c1_i32
// RESULT: out: 0 0 0 0
// RESULT: out: 0 1 0 0
// RESULT: out: 0 3 3 0
// RESULT: out: 0 6 6 6
// WHY: remark: {{.*}}trips read of 'in' stays in registers for the loops that follow
kernel.func @two_loops(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @other_start(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @other_start(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c1 to %n step %c1 : i32 {
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// The second loop may make a trip that the first did not.
// CHECK-LABEL: @other_end(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @other_end(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  %limit = arith.addi %n, %c1 : i32
  scf.for %i = %c0 to %limit step %c1 : i32 {
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @other_step(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @other_step(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c2 : i32 {
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// A step of three may jump the limit and wrap, so the trips cannot be counted.
// CHECK-LABEL: @counter_may_wrap(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @counter_may_wrap(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c3 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c3 : i32 {
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @loop_in_branch(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @loop_in_branch(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  %some = arith.cmpi ne, %total, %c0 : i32
  scf.if %some {
    scf.for %i = %c0 to %n step %c1 : i32 {
      %b = kernel.load %in[%i] : !input
      kernel.store %total, %out[%b] : i32, !buffer
    }
  }
  kernel.return
}

// CHECK-LABEL: @other_index(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @other_index(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %place = arith.addi %i, %c1 : i32
    %b = kernel.load %in[%place] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// Not every trip makes the second load.
// CHECK-LABEL: @load_in_branch(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @load_in_branch(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %some = arith.cmpi ult, %i, %total : i32
    scf.if %some {
      %b = kernel.load %in[%i] : !input
      kernel.store %total, %out[%b] : i32, !buffer
    }
  }
  kernel.return
}

// CHECK-LABEL: @written_between(
// CHECK-NOT: kernel.load %more
// CHECK: scf.for
// CHECK: kernel.load %more
// CHECK: scf.for
// CHECK: kernel.load %more
kernel.func @written_between(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %more[%i] : !buffer
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  kernel.store %total, %more[%c0] : i32, !buffer
  scf.for %i = %c0 to %n step %c1 : i32 {
    %b = kernel.load %more[%i] : !buffer
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// Peeling would copy the barrier.
// CHECK-LABEL: @barrier_in_loop(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
kernel.func @barrier_in_loop(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}
