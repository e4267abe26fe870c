// RUN: kernel-opt %s --kernel-widen-loads | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// The two indices are neighbours, and the first is even.
// Only one load was in range for sure.
// CHECK-LABEL: @aligned(
// CHECK: kernel.wide_load %in[%{{[^ ]*}}] :
kernel.func @aligned(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] in_bounds : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @in_range(
// CHECK: kernel.wide_load %in[%{{[^ ]*}}] in_bounds
kernel.func @in_range(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] in_bounds : !input
  %b = kernel.load %in[%right] in_bounds : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The buffer may change between the two loads.
// CHECK-LABEL: @writable(
// CHECK-NOT: kernel.wide_load
kernel.func @writable(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %more[%left] : !buffer
  %b = kernel.load %more[%right] : !buffer
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The first index is odd for every other invocation.
// CHECK-LABEL: @odd_stride(
// CHECK-NOT: kernel.wide_load
kernel.func @odd_stride(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c3 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The first index is always odd.
// CHECK-LABEL: @odd_start(
// CHECK-NOT: kernel.wide_load
kernel.func @odd_start(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c1 : i32
  %right = arith.addi %base, %c2 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// The second load is not always made.
// CHECK-LABEL: @two_blocks(
// CHECK-NOT: kernel.wide_load
kernel.func @two_blocks(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %base = arith.muli %gid, %c2 : i32
  %left = arith.addi %base, %c0 : i32
  %right = arith.addi %base, %c1 : i32
  %a = kernel.load %in[%left] : !input
  scf.if %some {
    %b = kernel.load %in[%right] : !input
    kernel.store %a, %out[%b] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @even_pitch(
// CHECK: kernel.wide_load
kernel.func @even_pitch(%pitch: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.preconditions = [#kernel.precondition<equal(rem(scalar(pitch), 2), 0)>]} {
  %c1 = arith.constant 1 : i32
  %row = kernel.id global x
  %step = kernel.load %pitch[] : !uniform
  %left = arith.muli %row, %step : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @pitch_of_threes(
// CHECK-NOT: kernel.wide_load
kernel.func @pitch_of_threes(%pitch: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.preconditions = [#kernel.precondition<equal(rem(scalar(pitch), 3), 0)>]} {
  %c1 = arith.constant 1 : i32
  %row = kernel.id global x
  %step = kernel.load %pitch[] : !uniform
  %left = arith.muli %row, %step : i32
  %right = arith.addi %left, %c1 : i32
  %a = kernel.load %in[%left] : !input
  %b = kernel.load %in[%right] : !input
  kernel.store %a, %out[%b] : i32, !buffer
  kernel.return
}
