// RUN: kernel-opt %s --kernel-group-trips | FileCheck %s

// The result shows the order of the trips. There are none, or fewer than a
// group, or whole groups, or some left over; or they end at the largest integer.
// DEFINE: %{run} = kernelc run %s --kernel folds --interpret --groups 1 --arg in=random:32:1 --arg out=zeros:2 --print out
// RUN: for bounds in 9,3 0,3 0,8 2,13 2147483640,2147483647; do \
// RUN:   %{run} --arg bounds=$bounds -O0 > %t && \
// RUN:   %{run} --arg bounds=$bounds --passes kernel-group-trips | diff - %t || exit 1; \
// RUN: done

// Each twin is that kernel after an edit.
// DEFINE: %{stays} = %s | kernel-opt --kernel-group-trips | FileCheck %s --check-prefix=STAYS
// STAYS: scf.for
// STAYS-NOT: scf.for

// A step of three may wrap before the loop ends.
// RUN: sed 's/%%step = arith.constant 1/%%step = arith.constant 3/' %{stays}
// Lanes with different counts would reach different copies of a subgroup op.
// RUN: sed 's/arith.addi %%scaled, %%word/kernel.combine all add %%word/' %{stays}
// A store might come between the reads of a writable buffer.
// RUN: sed 's/storage, read>/storage>/' %{stays}
// A short loop is not worth it.
// RUN: sed 's/= %%first to %%limit/= %%c0 to %%c3/' %{stays}

// Neighbouring reads then become one.
// RUN: sed 's/= %%first to/= %%c0 to/' %s | kernel-opt --kernel-group-trips --kernel-simplify --kernel-widen-loads | FileCheck %s --check-prefix=WIDE
// WIDE: :4 = kernel.wide_load %in

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!bounds = !kernel.ref<vector<2xi32>, uniform, read>

// EXAMPLE
// CHECK-LABEL: @folds(
// CHECK: scf.for
// CHECK-COUNT-4: kernel.load %in
// CHECK-NOT: kernel.load
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load
kernel.func @folds(%bounds: !bounds, %in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %step = arith.constant 1 : i32
  %me = kernel.id local x
  %first = kernel.load %bounds[%c0] : !bounds
  %limit = kernel.load %bounds[%c1] : !bounds
  %total = scf.for %k = %first to %limit step %step iter_args(%sum = %c1) -> i32 : i32 {
    %word = kernel.load %in[%k] : !input
    %scaled = arith.muli %sum, %c3 : i32
    %next = arith.addi %scaled, %word : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}
