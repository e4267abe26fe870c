// A copy's stores to buffers stay together, so that they can become one.
// RUN: kernel-opt %s --kernel-merge-workgroups=merge=2 | FileCheck %s

// The count is odd, and 32 copies are more than one batch.
// DEFINE: %{run} = kernelc run %s --interpret --groups 19,3 --arg out=iota:256 --print out
// RUN: for kernel in together load_between atomic_between barrier_between same_place; do \
// RUN:   %{run} --kernel $kernel -O0 > %t || exit 1; \
// RUN:   for merge in 2 2,2 32; do \
// RUN:     %{run} --kernel $kernel --passes "kernel-merge-workgroups{merge=$merge}" | diff - %t || exit 1; \
// RUN: done; done

!buffer = !kernel.ref<array<? x i32>, storage>

// Arithmetic between two stores does not part them.
// CHECK-LABEL: @together(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
// CHECK: kernel.store %c5_i32, %out
// CHECK-NEXT: kernel.store %c7_i32, %out
// CHECK: scf.if %[[PRESENT:[^ ]*]]
// CHECK-NEXT: kernel.store %c5_i32, %out
// CHECK: scf.if %[[PRESENT]]
// CHECK-NEXT: kernel.store %c7_i32, %out
kernel.func @together(%out: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id workgroup x
  %y = kernel.id workgroup y
  %row = arith.muli %y, %c64 : i32
  %column = arith.muli %x, %c2 : i32
  %even = arith.addi %row, %column : i32
  kernel.store %c5, %out[%even] : i32, !buffer
  %odd = arith.addi %even, %c1 : i32
  kernel.store %c7, %out[%odd] : i32, !buffer
  kernel.return
}

// The load must see the first store, in both copies.
// CHECK-LABEL: @load_between(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
// CHECK-COUNT-2: kernel.store %c5_i32, %out
// CHECK: kernel.load %out
kernel.func @load_between(%out: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id workgroup x
  %y = kernel.id workgroup y
  %row = arith.muli %y, %c64 : i32
  %column = arith.muli %x, %c2 : i32
  %even = arith.addi %row, %column : i32
  kernel.store %c5, %out[%even] : i32, !buffer
  %odd = arith.addi %even, %c1 : i32
  %seen = kernel.load %out[%even] : !buffer
  %more = arith.addi %seen, %x : i32
  kernel.store %more, %out[%odd] : i32, !buffer
  kernel.return
}

// So must the atomic.
// CHECK-LABEL: @atomic_between(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
// CHECK-COUNT-2: kernel.store %c5_i32, %out
// CHECK: kernel.atomic
// CHECK: kernel.store %c7_i32, %out
kernel.func @atomic_between(%out: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id workgroup x
  %y = kernel.id workgroup y
  %row = arith.muli %y, %c64 : i32
  %column = arith.muli %x, %c2 : i32
  %even = arith.addi %row, %column : i32
  kernel.store %c5, %out[%even] : i32, !buffer
  %odd = arith.addi %even, %c1 : i32
  %old = kernel.atomic add device %out[%even] (%x) : !buffer
  kernel.store %c7, %out[%odd] : i32, !buffer
  kernel.return
}

// No store crosses a barrier.
// CHECK-LABEL: @barrier_between(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
// CHECK-COUNT-2: kernel.store %c5_i32, %out
// CHECK: kernel.barrier
// CHECK-COUNT-2: kernel.store %c7_i32, %out
kernel.func @barrier_between(%out: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id workgroup x
  %y = kernel.id workgroup y
  %row = arith.muli %y, %c64 : i32
  %column = arith.muli %x, %c2 : i32
  %even = arith.addi %row, %column : i32
  kernel.store %c5, %out[%even] : i32, !buffer
  %odd = arith.addi %even, %c1 : i32
  kernel.barrier workgroup <storage>
  kernel.store %c7, %out[%odd] : i32, !buffer
  kernel.return
}

// Within a copy they keep their order, so the last one still wins.
// CHECK-LABEL: @same_place(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
// CHECK: kernel.store %c5_i32, %out
// CHECK: kernel.store %c7_i32, %out
// CHECK: kernel.store %c5_i32, %out
// CHECK: kernel.store %c7_i32, %out
kernel.func @same_place(%out: !buffer) workgroup_size [1, 1, 1] {
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id workgroup x
  %y = kernel.id workgroup y
  %row = arith.muli %y, %c64 : i32
  %column = arith.muli %x, %c2 : i32
  %even = arith.addi %row, %column : i32
  kernel.store %c5, %out[%even] : i32, !buffer
  %next = arith.addi %even, %x : i32
  %again = arith.subi %next, %x : i32
  kernel.store %c7, %out[%again] : i32, !buffer
  kernel.return
}
