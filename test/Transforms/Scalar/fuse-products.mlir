// RUN: kernel-opt %s --kernel-fuse-products | FileCheck %s
// RUN: kernel-opt %s --kernel-to-gpu | kernel-opt --convert-gpu-to-kernel | FileCheck %s --check-prefix=STAGES
!cell = !kernel.ref<f32, storage>

// EXAMPLE
// Each product has one use, in a sum or a difference.
// CHECK-LABEL: @sums
// CHECK-NOT:  kernel.fused
// CHECK:      %[[X:.*]] = kernel.load
// CHECK-NEXT: %[[Y:.*]] = kernel.load
// CHECK-NEXT: %[[LEFT:.*]] = math.fma %[[X]], %[[X]], %[[Y]]
// CHECK-NEXT: %[[NOT_Y:.*]] = arith.negf %[[Y]]
// CHECK-NEXT: %[[LESS:.*]] = math.fma %[[LEFT]], %[[X]], %[[NOT_Y]]
// CHECK-NEXT: %[[NOT_LESS:.*]] = arith.negf %[[LESS]]
// CHECK-NEXT: math.fma %[[NOT_LESS]], %[[X]], %[[Y]]
kernel.func @sums(%a: !cell, %b: !cell) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : !cell
  %y = kernel.load %b[] : !cell
  %p = arith.mulf %x, %x : f32
  %left = arith.addf %p, %y : f32
  %q = arith.mulf %left, %x : f32
  %less = arith.subf %q, %y : f32
  %r = arith.mulf %less, %x : f32
  %from = arith.subf %y, %r : f32
  kernel.store %from, %a[] : f32, !cell
  kernel.return
}

// CHECK-LABEL: @sum_of_two
// CHECK-SAME: kernel.fused
// CHECK:      %[[X:.*]] = kernel.load
// CHECK-NEXT: %[[Y:.*]] = kernel.load
// CHECK-NEXT: %[[FIRST:.*]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT: math.fma %[[Y]], %[[Y]], %[[FIRST]]
// STAGES: kernel.func @sum_of_two{{.*}}kernel.fused
kernel.func @sum_of_two(%a: !cell, %b: !cell) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : !cell
  %y = kernel.load %b[] : !cell
  %p = arith.mulf %x, %x : f32
  %q = arith.mulf %y, %y : f32
  %sum = arith.addf %p, %q : f32
  kernel.store %sum, %a[] : f32, !cell
  kernel.return
}

// CHECK-LABEL: @difference_of_two
// CHECK-NOT: math.fma
// CHECK: arith.subf
kernel.func @difference_of_two(%a: !cell, %b: !cell) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : !cell
  %y = kernel.load %b[] : !cell
  %p = arith.mulf %x, %x : f32
  %q = arith.mulf %y, %y : f32
  %difference = arith.subf %p, %q : f32
  kernel.store %difference, %a[] : f32, !cell
  kernel.return
}

// CHECK-LABEL: @used_twice
// CHECK-NOT: math.fma
// CHECK: arith.addf
kernel.func @used_twice(%a: !cell, %b: !cell) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : !cell
  %p = arith.mulf %x, %x : f32
  %sum = arith.addf %p, %x : f32
  kernel.store %sum, %a[] : f32, !cell
  kernel.store %p, %b[] : f32, !cell
  kernel.return
}

// The mark says that an earlier run has chosen, and a second must not round otherwise.
// CHECK-LABEL: @fused_already
// CHECK-NOT: math.fma
// CHECK: arith.addf
kernel.func @fused_already(%a: !cell) workgroup_size [1, 1, 1] attributes {kernel.fused} {
  %x = kernel.load %a[] : !cell
  %p = arith.mulf %x, %x : f32
  %sum = arith.addf %p, %x : f32
  kernel.store %sum, %a[] : f32, !cell
  kernel.return
}
