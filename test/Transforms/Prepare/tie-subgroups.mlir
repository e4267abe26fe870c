// RUN: kernel-opt %s --kernel-tie-subgroups | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>

// EXAMPLE
// Each run of 32 local ids is then one subgroup.
// CHECK-LABEL: @assumes_runs(
// CHECK:         %[[FIRST:.*]] = arith.muli %subgroup, %c32_i32
// CHECK:         %[[ME:.*]] = arith.addi %[[FIRST]], %lane
// CHECK-NOT:     kernel.id local
// CHECK:         kernel.store %[[ME]], %out[%[[ME]]]
kernel.func @assumes_runs(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %me = kernel.id local x
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.return
}

// Without `kernel.subgroup_size`, any order of the invocations will do.
// CHECK-LABEL: @assumes_nothing(
// CHECK-NEXT:    kernel.id local x
// CHECK-NEXT:    kernel.store %local_x
kernel.func @assumes_nothing(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  kernel.store %me, %out[%me] : i32, !buffer
  kernel.return
}

// Full subgroups exist only along x, so the rows are worked out from the index.
// A global id holds a local one.
// CHECK-LABEL: @rows(
// CHECK-SAME:    workgroup_size [64, 1, 1]
// CHECK:         %[[INDEX:.*]] = arith.addi %{{.*}}, %lane
// CHECK-DAG:     %[[X:.*]] = kernel.remui %[[INDEX]], %c16_i32
// CHECK-DAG:     %[[Y:.*]] = kernel.divui %[[INDEX]], %c16_i32
// CHECK:         %[[TOP:.*]] = arith.muli %workgroup_y, %c4_i32
// CHECK-NEXT:    %[[ROW:.*]] = arith.addi %[[TOP]], %[[Y]]
// CHECK-NEXT:    kernel.store %[[X]], %out[%[[ROW]]]
// CHECK-NEXT:    kernel.store %[[INDEX]]
kernel.func @rows(%out: !buffer) workgroup_size [16, 4, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %x = kernel.id local x
  %index = kernel.id local_index
  %row = kernel.id global y
  kernel.store %x, %out[%row] : i32, !buffer
  kernel.store %index, %out[%row] : i32, !buffer
  kernel.return
}
