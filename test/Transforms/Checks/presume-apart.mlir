// RUN: kernel-opt %s --kernel-presume-apart | FileCheck %s

// EXAMPLE
// The input leaves its group, and can no longer change. A group that the host stated stays.
// CHECK-LABEL: @copy(
// CHECK-SAME:    %in: !kernel.ref<i32, storage, read> {kernel.in_place = "plain", kernel.name = "in"}
// CHECK-SAME:    %out: !kernel.ref<i32, storage> {kernel.in_place = "plain", kernel.name = "out"}
// CHECK-SAME:    %stated: !kernel.ref<i32, storage> {kernel.name = "stated", kernel.overlap_group = "own"}
!word = !kernel.ref<i32, storage>
kernel.func @copy(%in: !word {kernel.in_place = "plain", kernel.overlap_group = "buffers"},
                  %out: !word {kernel.in_place = "plain", kernel.overlap_group = "buffers"},
                  %stated: !word {kernel.overlap_group = "own"}) workgroup_size [1, 1, 1] {
  %value = kernel.load %in[] : !word
  kernel.store %value, %out[] : i32, !word
  kernel.return
}
