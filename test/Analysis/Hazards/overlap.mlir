// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s
// RUN: kernel-opt %s --kernel-remove-barriers | FileCheck %s --check-prefix=BARRIERS
// RUN: kernel-opt %s --kernel-merge-workgroups=merge=2 | FileCheck %s --check-prefix=MERGED

// Parameters of one group may overlap at any distance.

!buffer = !kernel.ref<array<? x i32>, storage>

// CHECK-LABEL: two_groups: race-free
kernel.func @two_groups(%from: !buffer {kernel.overlap_group = "a"},
                        %to: !buffer {kernel.overlap_group = "b"}) workgroup_size [64, 1, 1] {
  %i = kernel.id global x
  %value = kernel.load %from[%i] : !buffer
  kernel.store %value, %to[%i] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: one_group: unknown
// CHECK:         the read of 'from' {{.*}} may meet the write of 'to' at line {{[0-9]+$}}
// CHECK:         the read of 'from' {{.*}} may meet the write of 'to' {{.*}}, in another workgroup
kernel.func @one_group(%from: !buffer {kernel.overlap_group = "a"},
                       %to: !buffer {kernel.overlap_group = "a"}) workgroup_size [64, 1, 1] {
  %i = kernel.id global x
  %value = kernel.load %from[%i] : !buffer
  kernel.store %value, %to[%i] : i32, !buffer
  kernel.return
}

// Through one name, indices still tell elements apart.
// CHECK-LABEL: one_name: race-free
kernel.func @one_name(%unused: !buffer {kernel.overlap_group = "a"},
                      %data: !buffer {kernel.overlap_group = "a"}) workgroup_size [64, 1, 1] {
  %i = kernel.id global x
  %value = kernel.load %data[%i] : !buffer
  kernel.store %value, %data[%i] : i32, !buffer
  kernel.return
}

// Stores of one value are excused only if no name reads the element.
// CHECK-LABEL: equal_stores: unknown
// CHECK:         the write of 'to' {{.*}} may meet the write of 'to'
kernel.func @equal_stores(%from: !buffer {kernel.overlap_group = "a"},
                          %to: !buffer {kernel.overlap_group = "a"}) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  kernel.store %c1, %to[%c0] : i32, !buffer
  kernel.barrier workgroup <storage>
  %value = kernel.load %from[%c1] : !buffer
  kernel.return
}

// BARRIERS-LABEL: func @needed
// BARRIERS:         kernel.barrier
kernel.func @needed(%from: !buffer {kernel.overlap_group = "a"},
                    %to: !buffer {kernel.overlap_group = "a"}) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %value = kernel.load %from[%me] : !buffer
  kernel.barrier workgroup <storage>
  kernel.store %value, %to[%me] : i32, !buffer
  kernel.return
}

// BARRIERS-LABEL: func @spare
// BARRIERS-NOT:     kernel.barrier
// BARRIERS:         kernel.return
kernel.func @spare(%from: !buffer, %to: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %value = kernel.load %from[%me] : !buffer
  kernel.barrier workgroup <storage>
  kernel.store %value, %to[%me] : i32, !buffer
  kernel.return
}

// Each merged workgroup may have changed what it reads, so each reads anew.
// MERGED-LABEL: func @read_by_each
// MERGED-COUNT-2: kernel.load %from
kernel.func @read_by_each(%from: !buffer {kernel.overlap_group = "a"},
                          %to: !buffer {kernel.overlap_group = "a"}) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %i = kernel.id workgroup x
  %value = kernel.load %from[%c0] : !buffer
  kernel.store %value, %to[%i] : i32, !buffer
  kernel.return
}

// MERGED-LABEL: func @read_once
// MERGED:         kernel.load %from
// MERGED-NOT:     kernel.load
kernel.func @read_once(%from: !buffer, %to: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %i = kernel.id workgroup x
  %value = kernel.load %from[%c0] : !buffer
  kernel.store %value, %to[%i] : i32, !buffer
  kernel.return
}
