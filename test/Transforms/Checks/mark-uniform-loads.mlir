// RUN: kernel-opt %s --kernel-mark-uniform-loads | FileCheck %s

!flag = !kernel.ref<i32, shared>
!tile = !kernel.ref<array<64 x i32>, shared>
!signal = !kernel.ref<i32, storage>

// EXAMPLE
// A barrier parts the read from every write, so all read one value.
// CHECK-LABEL: @settled(
// CHECK:         kernel.load %flag[] uniform :
kernel.func @settled() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %me = kernel.id local x
  %old = kernel.atomic or workgroup %flag[] (%me) : !flag
  kernel.barrier workgroup <shared>
  %seen = kernel.load %flag[] : !flag
  %odd = arith.trunci %seen : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}

// Without it, some may read before another's write and some after.
// CHECK-LABEL: @written_just_before(
// CHECK:         kernel.load %flag[] :
kernel.func @written_just_before() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %me = kernel.id local x
  %old = kernel.atomic or workgroup %flag[] (%me) : !flag
  %seen = kernel.load %flag[] : !flag
  %odd = arith.trunci %seen : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}

// A later write races with the read as well.
// CHECK-LABEL: @written_just_after(
// CHECK:         kernel.load %flag[] :
kernel.func @written_just_after() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %me = kernel.id local x
  %seen = kernel.load %flag[] : !flag
  %old = kernel.atomic or workgroup %flag[] (%me) : !flag
  %odd = arith.trunci %seen : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}

// No barrier holds another workgroup back.
// CHECK-LABEL: @written_by_other_workgroups(
// CHECK:         kernel.load %signal[] :
kernel.func @written_by_other_workgroups(%signal: !signal) workgroup_size [64, 1, 1] {
  %me = kernel.id global x
  %old = kernel.atomic or device %signal[] (%me) : !signal
  kernel.barrier workgroup <storage>
  %seen = kernel.load %signal[] : !signal
  %odd = arith.trunci %seen : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}

// Nothing races with either read, but the first is of each one's own element.
// CHECK-LABEL: @own_element(
// CHECK:         kernel.load %tile[%local_x] :
// CHECK-NEXT:    kernel.load %tile[%workgroup_x] uniform :
kernel.func @own_element() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %group = kernel.id workgroup x
  %own = kernel.load %tile[%me] : !tile
  %seen = kernel.load %tile[%group] : !tile
  %odd = arith.trunci %seen : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}

// The index of a uniform load needs the proof too.
// CHECK-LABEL: @index_depends(
// CHECK:         kernel.load %flag[] uniform :
kernel.func @index_depends() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %tile = kernel.shared "tile" : !tile
  %seen = kernel.load %flag[] : !flag
  %common = kernel.load %tile[%seen] uniform : !tile
  kernel.return
}

// That of a plain one does not, so none is sought.
// CHECK-LABEL: @nothing_depends(
// CHECK:         kernel.load %flag[] :
kernel.func @nothing_depends() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %tile = kernel.shared "tile" : !tile
  %seen = kernel.load %flag[] : !flag
  %common = kernel.load %tile[%seen] : !tile
  kernel.return
}
