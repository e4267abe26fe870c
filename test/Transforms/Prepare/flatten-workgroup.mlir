// RUN: kernel-opt %s --kernel-flatten-workgroup | FileCheck %s
!words = !kernel.ref<array<? x i32>, storage>

// EXAMPLE
// The kernel asks for its lane. Its id and its size along y keep their values.
// CHECK-LABEL: @lanes
// CHECK-SAME: workgroup_size [30, 1, 1]
// CHECK:      %[[INDEX:.*]] = kernel.id local x
// CHECK:      %[[ROWS:.*]] = kernel.divui %[[INDEX]], %c3_i32
// CHECK:      %[[Y:.*]] = kernel.remui %[[ROWS]], %c5_i32
// CHECK:      kernel.store %c5_i32{{.*}}, %out[%[[Y]]]
kernel.func @lanes(%out: !words) workgroup_size [3, 5, 2] {
  %y = kernel.id local y
  %height = kernel.id workgroup_size y
  %lane = kernel.id lane
  kernel.store %height, %out[%y] : i32, !words
  kernel.store %lane, %out[%lane] : i32, !words
  kernel.return
}

// CHECK: @waits{{.*}} workgroup_size [16, 1, 1]
kernel.func @waits() workgroup_size [4, 4, 1] {
  kernel.barrier subgroup <shared>
  kernel.return
}

// CHECK: @votes{{.*}} workgroup_size [16, 1, 1]
kernel.func @votes() workgroup_size [4, 4, 1] {
  %true = arith.constant true
  %votes:4 = kernel.ballot %true
  kernel.return
}

// Nothing here depends on how invocations fall into subgroups.
// CHECK: @no_subgroups{{.*}} workgroup_size [4, 4, 1]
kernel.func @no_subgroups() workgroup_size [4, 4, 1] {
  kernel.barrier workgroup <shared>
  kernel.return
}
