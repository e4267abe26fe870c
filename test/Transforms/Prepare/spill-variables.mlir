// RUN: kernel-opt %s --kernel-spill-variables=max-bytes=40 | FileCheck %s
!eight = !kernel.ref<array<8 x f32>, private>
!twelve = !kernel.ref<array<12 x f32>, private>

// EXAMPLE
// Neither is too large alone. The accesses keep their checks.
// CHECK-LABEL: @two
// CHECK-SAME: %[[SCRATCH:[a-z_0-9]*]]: {{.*}}"0": array<8 x f32>, "1": array<8 x f32>{{.*}}kernel.scratch
// CHECK:      %[[LENGTH:.*]] = kernel.length %[[SCRATCH]]
// CHECK-NEXT: %[[ROOM:.*]] = kernel.divui %[[LENGTH]]
// CHECK-NEXT: kernel.remui %{{.*}}, %[[ROOM]]
// CHECK:      %[[OWN:.*]] = arith.addi
// CHECK-NOT:  kernel.variable
// CHECK:      kernel.store %{{.*}}, %[[SCRATCH]][%[[OWN]], %c0_i32, %local_x] :
// CHECK-NEXT: kernel.store %{{.*}}, %[[SCRATCH]][%[[OWN]], %c1_i32, %local_x] :
kernel.func @two() workgroup_size [4, 1, 1] {
  %me = kernel.id local x
  %one = arith.constant 1.0 : f32
  %a = kernel.variable "a" {kernel.overwritten} : !eight
  %b = kernel.variable "b" {kernel.overwritten} : !eight
  kernel.store %one, %a[%me] : f32, !eight
  kernel.store %one, %b[%me] : f32, !eight
  kernel.return
}

// 32 bytes fit.
// CHECK-LABEL: @small()
kernel.func @small() workgroup_size [4, 1, 1] {
  %a = kernel.variable "a" {kernel.overwritten} : !eight
  kernel.return
}

// It is too large, but the buffer would hold what an earlier invocation left.
// CHECK-LABEL: @needs_its_zeros()
kernel.func @needs_its_zeros() workgroup_size [4, 1, 1] {
  %a = kernel.variable "a" : !twelve
  kernel.return
}

// A merged kernel numbers its workgroups otherwise, so two might share an element.
// CHECK-LABEL: @merged()
kernel.func @merged() workgroup_size [4, 1, 1] attributes {grid_constants, merge = array<i32: 2, 1, 1>} {
  %a = kernel.variable "a" {kernel.overwritten} : !twelve
  kernel.return
}

// A fragment has no workgroup to find its element by.
// CHECK-LABEL: @shades()
kernel.func @shades() fragment {
  %a = kernel.variable "a" {kernel.overwritten} : !twelve
  kernel.return
}
