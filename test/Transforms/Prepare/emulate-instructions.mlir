// RUN: kernel-opt %s --kernel-emulate-instructions | FileCheck %s --check-prefixes=CHECK,NATIVE
// RUN: kernel-opt %s --kernel-emulate-instructions=dot-products | FileCheck %s --check-prefixes=CHECK,BYTES

!floats = !kernel.ref<array<? x f32>, storage>

// EXAMPLE
// What was seen and what the swap found are compared as bits.
// CHECK-LABEL: @retried(
// CHECK:      kernel.atomic load device
// CHECK:      scf.while (%[[SEEN:.*]] = %{{.*}}) : (i32) -> i32
// CHECK:        arith.addf
// CHECK:        kernel.atomic compare_exchange device
// CHECK-NEXT:   %[[FOUND:.*]] = arith.bitcast %{{.*}} : f32 to i32
// CHECK-NEXT:   %[[AGAIN:.*]] = arith.cmpi ne, %[[FOUND]], %[[SEEN]]
// CHECK-NEXT:   scf.condition(%[[AGAIN]]) %[[FOUND]]
kernel.func @retried(%sums: !floats) workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  %one = arith.constant 1.0 : f32
  %former = kernel.atomic addf device %sums[%group] (%one) : !floats -> f32
  kernel.return
}

// Both atomics keep the addition's scope, and are checked if it was.
// CHECK-LABEL: @checked(
// CHECK: kernel.atomic load workgroup %{{.*}} () :
// CHECK: kernel.atomic compare_exchange workgroup %{{.*}}) :
// CHECK: kernel.atomic load device %{{.*}} () in_bounds
// CHECK: kernel.atomic compare_exchange device %{{.*}}) in_bounds
kernel.func @checked(%sums: !floats) workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  %one = arith.constant 1.0 : f32
  %first = kernel.atomic addf workgroup %sums[%group] (%one) : !floats -> f32
  %second = kernel.atomic addf device %sums[%group] (%one) in_bounds : !floats -> f32
  kernel.return
}

// The device has the instruction, but only for memory that holds floats.
// CHECK-LABEL: @native(
// CHECK:      kernel.atomic addf device %sums
// CHECK-NOT:  kernel.atomic addf
// CHECK:      kernel.atomic compare_exchange device %swapped
// CHECK-NOT:  kernel.atomic addf
kernel.func @native(%sums: !floats {kernel.name = "sums"}, %swapped: !floats {kernel.name = "swapped"})
    workgroup_size [64, 1, 1] attributes {kernel.float_atomics} {
  %group = kernel.id workgroup x
  %one = arith.constant 1.0 : f32
  %first = kernel.atomic addf device %sums[%group] (%one) : !floats -> f32
  %second = kernel.atomic addf device %swapped[%group] (%one) : !floats -> f32
  %third = kernel.atomic exchange device %swapped[%group] (%one) : !floats -> f32
  kernel.return
}

// CHECK-LABEL: @mixed(
// NATIVE:        kernel.packed_dot mixed
// BYTES:         %[[LEFT:.*]] = arith.shrsi
// BYTES:         %[[RIGHT:.*]] = arith.shrui
// BYTES-NEXT:    arith.muli %[[LEFT]], %[[RIGHT]]
// BYTES-COUNT-3: arith.muli
// BYTES-NOT:     kernel.packed_dot
kernel.func @mixed(%word: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %lhs = kernel.load %word[] : <i32, storage>
  %rhs = kernel.id workgroup x
  %sum = kernel.packed_dot mixed %lhs, %rhs
  kernel.store %sum, %word[] : i32, <i32, storage>
  kernel.return
}
