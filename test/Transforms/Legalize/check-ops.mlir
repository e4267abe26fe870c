// RUN: kernel-opt %s --kernel-check-ops | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>
!table = !kernel.ref<array<8 x i32>, storage>

// EXAMPLE
// An `index` becomes an i32, so its cast goes.
// CHECK-LABEL: @narrows_indices(
// CHECK:         %[[EIGHT:.*]] = arith.constant 8 : i32
// CHECK:         scf.for %[[I:.*]] = %{{.*}} to %[[EIGHT]] step %{{.*}} : i32
// CHECK-NEXT:      kernel.store %[[I]], %out[%[[I]]]
kernel.func @narrows_indices(%out: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c1 to %c8 step %c1 {
    %at = arith.index_cast %i : index to i32
    kernel.store %at, %out[%at] : i32, !buffer
  }
  kernel.return
}

// A cast to another width still extends or truncates, as its sign says.
// CHECK-LABEL: @wider_casts(
// CHECK:         arith.extsi %{{.*}} : i32 to i64
// CHECK-NEXT:    %[[WIDE:.*]] = arith.extui %{{.*}} : i32 to i64
// CHECK-NEXT:    arith.trunci %[[WIDE]] : i64 to i32
kernel.func @wider_casts() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %i = arith.index_cast %me : i32 to index
  %signed = arith.index_cast %i : index to i64
  %unsigned = arith.index_castui %i : index to i64
  %back = arith.index_cast %unsigned : i64 to index
  kernel.return
}

// No device has a division that rounds down.
// CHECK-LABEL: @floor_division(
// CHECK-NOT:     arith.floordivsi
// CHECK:         arith.divsi
// CHECK:         arith.select
kernel.func @floor_division() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %group = kernel.id workgroup x
  %share = arith.floordivsi %me, %group : i32
  kernel.return
}

// CHECK-LABEL: @length_in_the_type(
// CHECK-NEXT:    %[[LENGTH:.*]] = arith.constant 8
// CHECK-NEXT:    kernel.store %[[LENGTH]]
kernel.func @length_in_the_type(%out: !table) workgroup_size [1, 1, 1] {
  %length = kernel.length %out : !table
  kernel.store %length, %out[%length] : i32, !table
  kernel.return
}

// Only the bound range knows this one.
// CHECK-LABEL: @length_at_run_time(
// CHECK-NEXT:    kernel.length %out
kernel.func @length_at_run_time(%out: !buffer) workgroup_size [1, 1, 1] {
  %length = kernel.length %out : !buffer
  kernel.store %length, %out[%length] : i32, !buffer
  kernel.return
}
