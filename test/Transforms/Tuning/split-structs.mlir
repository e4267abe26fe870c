// RUN: kernel-opt %s --kernel-split-structs | FileCheck %s

// The last invocation reads past the end, and gets zero from either layout.
// RUN: kernelc run %s --kernel pairs --interpret --passes kernel-split-structs --groups 1 --arg out=zeros:4 --print out | FileCheck %s --check-prefix=RESULT
// RESULT: out: 2 4 6 0

!buffer = !kernel.ref<array<? x i32>, storage>
!pair = !kernel.struct<"pair", "value": f32, "place": i32>
!pairs = !kernel.ref<array<4 x !pair>, shared>
!nest = !kernel.ref<struct<"nest", "count": i32, "rows": array<2 x !pair>>, shared>

// EXAMPLE
// CHECK-LABEL: @pairs(
// CHECK: kernel.shared "best.value" : <array<4 x f32>, shared>
// CHECK: kernel.shared "best.place" : <array<4 x i32>, shared>
// CHECK-NOT: struct
kernel.func @pairs(%out: !buffer) workgroup_size [4, 1, 1] {
  %best = kernel.shared "best" : !pairs
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %real = arith.uitofp %me : i32 to f32
  kernel.store %real, %best[%me, %c0] : f32, !pairs
  kernel.store %me, %best[%me, %c1] : i32, !pairs
  kernel.barrier workgroup <shared>
  %next = arith.addi %me, %c1 : i32
  %value = kernel.load %best[%next, %c0] : !pairs
  %place = kernel.load %best[%next, %c1] : !pairs
  %whole = kernel.fptoui %value : f32 to i32
  %sum = arith.addi %whole, %place : i32
  kernel.store %sum, %out[%me] : i32, !buffer
  kernel.return
}

// A member that holds structs is split in turn, and none gains a need of zeros.
// CHECK-LABEL: @nested(
// CHECK: kernel.shared "all.count" uninitialized : <i32, shared>
// CHECK: kernel.shared "all.rows.value" uninitialized : <array<2 x f32>, shared>
// CHECK: kernel.shared "all.rows.place" uninitialized : <array<2 x i32>, shared>
kernel.func @nested() workgroup_size [2, 1, 1] {
  %all = kernel.shared "all" uninitialized : !nest
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  kernel.store %me, %all[%c1, %me, %c1] : i32, !nest
  kernel.return
}

// This access takes a whole struct.
// CHECK-LABEL: @whole(
// CHECK: kernel.shared "best" : <array<4 x struct
kernel.func @whole() workgroup_size [4, 1, 1] {
  %best = kernel.shared "best" : !pairs
  %me = kernel.id local x
  %pair = kernel.load %best[%me] : !pairs
  kernel.store %pair, %best[%me] : !pair, !pairs
  kernel.return
}
