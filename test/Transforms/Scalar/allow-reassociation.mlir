// RUN: kernel-opt %s --kernel-allow-reassociation | FileCheck %s

!cell = !kernel.ref<f32, storage>

// EXAMPLE
// The sum may be regrouped. The conversion may not, since rounding is its purpose.
// CHECK-LABEL: @sum_and_conversion(
// CHECK:         arith.addf %{{.*}} fastmath<reassoc> : f32
// CHECK-NEXT:    arith.truncf %{{[0-9]+}} : f32 to f16
kernel.func @sum_and_conversion(%a: !cell) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : !cell
  %sum = arith.addf %x, %x : f32
  %half = arith.truncf %sum : f32 to f16
  kernel.return
}

// No op gains another flag, and none loses one.
// CHECK-LABEL: @regrouped(
// CHECK:         arith.subf %{{.*}} fastmath<reassoc> :
// CHECK-NEXT:    arith.mulf %{{.*}} fastmath<reassoc> :
// CHECK-NEXT:    arith.divf %{{.*}} fastmath<reassoc> :
// CHECK-NEXT:    arith.negf %{{.*}} fastmath<reassoc> :
// CHECK-NEXT:    math.fma %{{.*}} fastmath<reassoc,nnan> :
kernel.func @regrouped(%a: !cell) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : !cell
  %difference = arith.subf %x, %x : f32
  %product = arith.mulf %x, %x : f32
  %quotient = arith.divf %x, %x : f32
  %negative = arith.negf %x : f32
  %fused = math.fma %x, %x, %x fastmath<nnan> : f32
  kernel.return
}

// Regrouping means nothing for these.
// CHECK-LABEL: @left_exact(
// CHECK-NOT:     fastmath
kernel.func @left_exact(%a: !cell) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : !cell
  %remainder = arith.remf %x, %x : f32
  %most = arith.maximumf %x, %x : f32
  %less = arith.cmpf olt, %x, %x : f32
  %root = math.sqrt %x : f32
  kernel.return
}
