// RUN: kernel-opt %s --kernel-keep-rows=trips=1 --remarks-filter=tuning --verify-diagnostics | FileCheck %s

// With no trips to peel, nothing changes.
// RUN: kernel-opt %s > %t
// RUN: kernel-opt %s --kernel-keep-rows=trips=0 | diff - %t

// Peeling copies a loop, so a long one is left alone.
// RUN: awk '/REPEAT$/ { for (i = 0; i < 40; ++i) print; next } 1' %s | kernel-opt --kernel-keep-rows=trips=1 | FileCheck %s --check-prefix=FITS
// RUN: awk '/REPEAT$/ { for (i = 0; i < 48; ++i) print; next } 1' %s | kernel-opt --kernel-keep-rows=trips=1 | FileCheck %s --check-prefix=LONG

// DEFINE: %{run} = kernelc run %s --interpret --kernel three_rows --groups 1 --arg a=1,2,3 --arg b=4,5,6 --arg c=7,8,9 --arg out=zeros:3 --print out
// RUN: for size in 0 1 2 3; do \
// RUN:   %{run} --arg size=$size -O0 > %t && \
// RUN:   %{run} --arg size=$size --passes 'kernel-keep-rows{trips=2}' | diff - %t || exit 1; \
// RUN: done

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// Two rows are kept. The peeled trip of the second loop reads the third again.
// CHECK-LABEL: @three_rows(
// CHECK: scf.for
// CHECK: scf.yield
// CHECK-NOT: kernel.load %{{a|b}}[
// CHECK: kernel.load %c[%c0_i32
// CHECK-NOT: kernel.load %{{a|b}}[
// CHECK: scf.for
kernel.func @three_rows(%size: !uniform, %a: !input, %b: !input, %c: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    // expected-remark @below {{read of 'a' stays in registers}}
    %p = kernel.load %a[%i] : !input
    // expected-remark @below {{read of 'b' stays in registers}}
    %q = kernel.load %b[%i] : !input
    %r = kernel.load %c[%i] : !input
    %term = arith.muli %p, %q : i32
    %more = arith.addi %sum, %term : i32
    %next = arith.addi %more, %r : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %p = kernel.load %a[%i] : !input
    %q = kernel.load %b[%i] : !input
    %r = kernel.load %c[%i] : !input
    %scaled = arith.muli %p, %total : i32
    %gap = arith.subi %scaled, %q : i32
    %result = arith.muli %gap, %r : i32
    kernel.store %result, %out[%i] : i32, !buffer
  }
  kernel.return
}

// FITS-LABEL: @short_loop(
// FITS-COUNT-2: scf.for %{{.*}} = %c1_i32
// LONG-LABEL: @short_loop(
// LONG-NOT: scf.if
// LONG: kernel.return
// CHECK-LABEL: @short_loop(
// CHECK-COUNT-2: scf.for %{{.*}} = %c1_i32
kernel.func @short_loop(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    // expected-remark @below {{read of 'in' stays in registers}}
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer // REPEAT
  }
  kernel.return
}

// Below a negative limit, only the unsigned loop makes trips.
// CHECK-LABEL: @other_comparison(
// CHECK: scf.for %{{.*}} = %c0_i32
// CHECK: scf.for unsigned %{{.*}} = %c0_i32
kernel.func @other_comparison(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %a = kernel.load %in[%i] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for unsigned %i = %c0 to %n step %c1 : i32 {
    %b = kernel.load %in[%i] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// One element is no row.
// CHECK-LABEL: @fixed_place(
// CHECK-COUNT-2: scf.for %{{.*}} = %c0_i32
kernel.func @fixed_place(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %a = kernel.load %in[%n] : !input
    %next = arith.addi %sum, %a : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %b = kernel.load %in[%n] : !input
    kernel.store %total, %out[%b] : i32, !buffer
  }
  kernel.return
}

// Both loads are in the same loop, so no later one would gain.
// CHECK-LABEL: @twice_in_one_loop(
// CHECK-COUNT-2: scf.for %{{.*}} = %c0_i32
kernel.func @twice_in_one_loop(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %a = kernel.load %in[%i] : !input
    %b = kernel.load %in[%i] : !input
    %term = arith.muli %a, %b : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.store %total, %out[%i] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @volatile(
// CHECK-COUNT-2: scf.for %{{.*}} = %c0_i32
kernel.func @volatile(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] attributes {kernel.volatile} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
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
