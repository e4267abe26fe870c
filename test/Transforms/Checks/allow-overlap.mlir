// RUN: kernel-opt %s --split-input-file --kernel-allow-overlap | FileCheck %s

// EXAMPLE
// Both become one group, and the input may change. A parameter with no mark was promised to be apart.
// CHECK-LABEL: @copy(
// CHECK-SAME:    %in: !kernel.ref<i32, storage>{{[^%]*}}kernel.overlap_group = "buffers"}
// CHECK-SAME:    %out: !kernel.ref<i32, storage>{{[^%]*}}kernel.overlap_group = "buffers"}
// CHECK-SAME:    %restricted: !kernel.ref<i32, storage> {kernel.name = "restricted"}
!word = !kernel.ref<i32, storage>
kernel.func @copy(%in: !kernel.ref<i32, storage, read> {kernel.in_place = "readonly"}, %out: !word {kernel.in_place = "plain"}, %restricted: !word)
    workgroup_size [1, 1, 1] {
  %value = kernel.load %in[] : <i32, storage, read>
  kernel.store %value, %out[] : i32, !word
  kernel.store %value, %restricted[] : i32, !word
  kernel.return
}

// -----
// With none written, overlap does not matter.
// CHECK-LABEL: @only_read(
// CHECK-NOT:     overlap_group
// CHECK:         kernel.return
!word = !kernel.ref<i32, storage>
kernel.func @only_read(%a: !word {kernel.in_place = "plain"}, %b: !word {kernel.in_place = "plain"}) workgroup_size [1, 1, 1] {
  %0 = kernel.load %a[] : !word
  %1 = kernel.load %b[] : !word
  kernel.return
}

// -----
// 1. All make the load together, so the barrier stays uniform.
// CHECK-LABEL: @together(
// CHECK-NOT:     as_written
// CHECK:         kernel.load %in[] uniform
!bit = !kernel.ref<i1, storage>
kernel.func @together(%in: !kernel.ref<i1, storage, read> {kernel.in_place = "readonly"}, %out: !bit {kernel.in_place = "plain"}) workgroup_size [8, 1, 1] {
  %waits = kernel.load %in[] : <i1, storage, read>
  scf.if %waits { kernel.barrier workgroup <storage> }
  kernel.store %waits, %out[] : i1, !bit
  kernel.return
}

// -----
// Only some make it.
// CHECK-LABEL: @apart(
// CHECK-NOT:     uniform
// CHECK:         kernel.return
!bit = !kernel.ref<i1, storage>
kernel.func @apart(%in: !kernel.ref<i1, storage, read> {kernel.in_place = "readonly"}, %out: !bit {kernel.in_place = "plain"}) workgroup_size [8, 1, 1] {
  %me = kernel.id local x
  %odd = arith.trunci %me : i32 to i1
  scf.if %odd {
    %value = kernel.load %in[] : <i1, storage, read>
    kernel.store %value, %out[] : i1, !bit
  }
  kernel.return
}

// -----
// 2. A hand-over could order a write between two invocations' loads.
// CHECK-LABEL: @handed_over(
// CHECK-SAME:    kernel.as_written
!bit = !kernel.ref<i1, storage>
!word = !kernel.ref<i32, storage>
kernel.func @handed_over(%in: !kernel.ref<i1, storage, read> {kernel.in_place = "readonly"}, %out: !bit {kernel.in_place = "plain"}, %flag: !word)
    workgroup_size [8, 1, 1] {
  %one = arith.constant 1 : i32
  %waits = kernel.load %in[] : <i1, storage, read>
  kernel.fence device <storage>
  %turn = kernel.atomic add device %flag[] (%one) : !word
  kernel.fence device <storage>
  %isLast = arith.cmpi eq, %turn, %one : i32
  scf.if %isLast { kernel.store %isLast, %out[] : i1, !bit }
  scf.if %waits { kernel.barrier workgroup <shared> }
  kernel.return
}
