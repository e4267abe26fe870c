// The cases that upstream's lowering gets wrong or lacks, on values that are not
// known until the kernel runs.
// RUN: %everywhere %s --kernel integers --groups 1 --arg in=-2147483648,3,0,-1,40 \
// RUN:   --arg out=zeros:9 --print out | FileCheck %s --check-prefix=INTEGERS
// INTEGERS: out: -2 0 -2147483648 0 -1 3 31 30 2
// RUN: %everywhere %s --kernel floats --groups 1 --arg in=-2.5,1e30,0 --arg out=zeros:5 --print out \
// RUN:   | FileCheck %s --check-prefix=FLOATS
// FLOATS: out: -2 2147483647 0 -3 3
!in = !kernel.ref<array<? x i32>, storage, read>
!out = !kernel.ref<array<? x i32>, storage>

kernel.func @integers(%in: !in, %out: !out) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c6 = arith.constant 6 : i32
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %least = kernel.load %in[%c0] : !in
  %three = kernel.load %in[%c1] : !in
  %zero = kernel.load %in[%c2] : !in
  %minus_one = kernel.load %in[%c3] : !in
  %forty = kernel.load %in[%c4] : !in
  %remainder = kernel.remsi %least, %three : i32
  kernel.store %remainder, %out[%c0] : i32, !out
  %by_zero = kernel.divui %three, %zero : i32
  kernel.store %by_zero, %out[%c1] : i32, !out
  %wrapped = kernel.divsi %least, %minus_one : i32
  kernel.store %wrapped, %out[%c2] : i32, !out
  %left = kernel.shli %three, %forty : i32
  kernel.store %left, %out[%c3] : i32, !out
  %right = kernel.shrsi %least, %forty : i32
  kernel.store %right, %out[%c4] : i32, !out
  %no_trips = scf.for %i = %c0 to %zero step %c1 iter_args(%kept = %three) -> i32 : i32 {
    %more = arith.muli %kept, %kept : i32
    scf.yield %more : i32
  }
  kernel.store %no_trips, %out[%c5] : i32, !out
  %trailing = math.cttz %least : i32
  kernel.store %trailing, %out[%c6] : i32, !out
  %leading = math.ctlz %three : i32
  kernel.store %leading, %out[%c7] : i32, !out
  %ones = math.ctpop %forty : i32
  kernel.store %ones, %out[%c8] : i32, !out
  kernel.return
}

kernel.func @floats(%in: !kernel.ref<array<3 x f32>, storage, read>, %out: !out)
    workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %negative = kernel.load %in[%c0] : <array<3 x f32>, storage, read>
  %huge = kernel.load %in[%c1] : <array<3 x f32>, storage, read>
  %zero = kernel.load %in[%c2] : <array<3 x f32>, storage, read>
  %whole = math.trunc %negative : f32
  %0 = kernel.fptosi %whole : f32 to i32
  kernel.store %0, %out[%c0] : i32, !out
  %1 = kernel.fptosi %huge : f32 to i32
  kernel.store %1, %out[%c1] : i32, !out
  %2 = kernel.fptoui %negative : f32 to i32
  kernel.store %2, %out[%c2] : i32, !out
  %rounded = math.round %negative : f32
  %3 = kernel.fptosi %rounded : f32 to i32
  kernel.store %3, %out[%c3] : i32, !out
  %half_turn = math.atan2 %zero, %negative : f32
  %4 = kernel.fptosi %half_turn : f32 to i32
  kernel.store %4, %out[%c4] : i32, !out
  kernel.return
}
