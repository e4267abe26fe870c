// RUN: kernel-opt %s --kernel-coarsen=factors=2 | FileCheck %s
// RUN: kernel-opt %s --kernel-coarsen=factors=2 --remarks-filter='.*' --mlir-disable-threading -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY --implicit-check-not=remark:
// RUN: kernel-opt %s --kernel-coarsen=limit=1 --remarks-filter='.*' -o /dev/null 2>&1 | FileCheck %s --check-prefix=LIMIT --implicit-check-not='does the work of'
// LIMIT: the limit on coarsening, allows no more
// The driver refuses a barrier that only some reach, so the runs leave it out.
// RUN: sed '/^kernel.func @barrier_for_some/,/^}/d' %s > %t.mlir
// DEFINE: %{run} = kernelc run %t.mlir --interpret --passes 'kernel-coarsen{factors=2}' --print out
// RUN: %{run} --kernel barrier --groups 2 --arg out=zeros:8 > %t
// RUN: %{run} --kernel total --groups 1 --arg out=zeros:34 >> %t
// RUN: %{run} --kernel scan --groups 1 --arg out=zeros:36 >> %t
// RUN: %{run} --kernel loose --groups 3 --arg in=1,2,3,4,5,6,7,8 --arg out=zeros:8 >> %t
// RUN: %{run} --kernel network --groups 1 --arg in=iota:64 --arg out=zeros:4 >> %t
// RUN: %{run} --kernel value_across_barrier --groups 1 --arg in=iota:64 --arg out=zeros:4 >> %t
// RUN: FileCheck %s --check-prefix=RESULT < %t

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>
!signal = !kernel.ref<i32, storage>
!tile = !kernel.ref<array<64 x i32>, shared>

// EXAMPLE
// Half as many invocations each make two stores, and pass the barrier once.
// CHECK-LABEL: @barrier(
// CHECK-SAME: workgroup_size [2, 1, 1]
// CHECK-NOT: merge =
// CHECK: kernel.barrier
// CHECK-NOT: kernel.barrier
// CHECK-COUNT-2: kernel.store
// RESULT: out: 0 1 2 3 0 1 2 3
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @barrier(
kernel.func @barrier(%out: !buffer) workgroup_size [4, 1, 1] {
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.barrier workgroup <storage>
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// Three invocations do not make pairs.
// CHECK-LABEL: @odd_workgroup(
// CHECK-SAME: workgroup_size [3, 1, 1]
// WHY: remark: {{.*}}would part at a barrier or a subgroup operation
// WHY-NEXT: @odd_workgroup(
kernel.func @odd_workgroup(%out: !buffer) workgroup_size [3, 1, 1] {
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.barrier workgroup <shared>
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// Of two that become one, only one might reach the barrier.
// CHECK-LABEL: @barrier_for_some(
// CHECK-SAME: workgroup_size [64, 1, 1]
// WHY: remark: {{.*}}would part at a barrier or a subgroup operation
// WHY-NEXT: @barrier_for_some(
kernel.func @barrier_for_some(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %some = arith.cmpi ne, %mine, %c0 : i32
  scf.if %some {
    kernel.barrier workgroup <shared>
  }
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @barrier_for_all(
// CHECK-SAME: workgroup_size [32, 1, 1]
// CHECK: scf.if
// CHECK-NEXT: kernel.barrier
// CHECK-NOT: kernel.barrier
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @barrier_for_all(
kernel.func @barrier_for_all(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    kernel.barrier workgroup <shared>
  }
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// A subgroup of the source is now 16 lanes.
// CHECK-LABEL: @total(
// CHECK-SAME: workgroup_size [32, 1, 1]
// CHECK-COUNT-4: kernel.shuffle xor
// CHECK-NOT: kernel.shuffle
// RESULT: out: {{(496 ){32}1520 1520$}}
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @total(
kernel.func @total(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %me = kernel.id local x
  %gid = kernel.id global x
  %got = kernel.combine all add %me : i32
  kernel.store %got, %out[%gid] : i32, !buffer
  kernel.return
}

// The sum starts again at invocation 32.
// CHECK-LABEL: @scan(
// CHECK-SAME: workgroup_size [32, 1, 1]
// CHECK: kernel.shuffle up
// RESULT: out: 0 0 1 3 6 {{.*}} 435 465 0 32 65 99
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @scan(
kernel.func @scan(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %me = kernel.id local x
  %gid = kernel.id global x
  %got = kernel.combine exclusive add %me : i32
  kernel.store %got, %out[%gid] : i32, !buffer
  kernel.return
}

// The device may choose the size of its subgroups.
// CHECK-LABEL: @unknown_subgroups(
// CHECK-SAME: workgroup_size [64, 1, 1]
// WHY: remark: {{.*}}would part at a barrier or a subgroup operation
// WHY-NEXT: @unknown_subgroups(
kernel.func @unknown_subgroups(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %gid = kernel.id global x
  %got = kernel.combine all add %me : i32
  kernel.store %got, %out[%gid] : i32, !buffer
  kernel.return
}

// Sixteen invocations would not fill a subgroup.
// CHECK-LABEL: @half_a_subgroup(
// CHECK-SAME: workgroup_size [32, 1, 1]
// WHY: remark: {{.*}}would part at a barrier or a subgroup operation
// WHY-NEXT: @half_a_subgroup(
kernel.func @half_a_subgroup(%out: !buffer) workgroup_size [32, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %me = kernel.id local x
  %gid = kernel.id global x
  %got = kernel.combine all add %me : i32
  kernel.store %got, %out[%gid] : i32, !buffer
  kernel.return
}

// Only an op that combines can be regrouped.
// CHECK-LABEL: @shuffle(
// CHECK-SAME: workgroup_size [64, 1, 1]
// WHY: remark: {{.*}}would part at a barrier or a subgroup operation
// WHY-NEXT: @shuffle(
kernel.func @shuffle(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %got = kernel.shuffle xor %me, %c1 : i32
  kernel.store %got, %out[%gid] : i32, !buffer
  kernel.return
}

// Some lanes may be missing.
// CHECK-LABEL: @combine_in_branch(
// CHECK-SAME: workgroup_size [64, 1, 1]
// WHY: remark: {{.*}}would part at a barrier or a subgroup operation
// WHY-NEXT: @combine_in_branch(
kernel.func @combine_in_branch(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1]
    attributes {kernel.subgroup_size = 32 : i32} {
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ult, %me, %n : i32
  scf.if %some {
    %got = kernel.combine all add %me : i32
    kernel.store %got, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// With no barrier and no shared memory, workgroups are merged too. One that the
// launch does not have may read, with a check, but must not store.
// CHECK-LABEL: @loose(
// CHECK-SAME: merge = array<i32: 128, 1, 1>
// CHECK-NOT: in_bounds
// CHECK: kernel.load %in
// CHECK-NOT: in_bounds
// CHECK: scf.if
// CHECK: kernel.store
// RESULT: out: 1 2 3 4 5 6 0 0
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @loose(
kernel.func @loose(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] in_bounds : !input
  kernel.store %mine, %out[%gid] : i32, !buffer
  kernel.return
}

// Each workgroup needs its own array, so they are not merged.
// CHECK-LABEL: @shared_memory(
// CHECK-SAME: workgroup_size [32, 1, 1]
// CHECK-NOT: merge =
// CHECK: kernel.shared
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @shared_memory(
kernel.func @shared_memory(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// A read of memory that may change stays under its test.
// CHECK-LABEL: @writable_at_edge(
// CHECK-NOT: kernel.load %more
// CHECK: scf.if
// CHECK: kernel.load %more
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @writable_at_edge(
kernel.func @writable_at_edge(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %inside = arith.cmpi ult, %gid, %n : i32
  scf.if %inside {
    %mine = kernel.load %more[%gid] : !buffer
    kernel.store %mine, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// So does a loop that may not end.
// CHECK-LABEL: @endless_at_edge(
// CHECK-NOT: scf.while
// CHECK: scf.if
// CHECK: scf.while
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @endless_at_edge(
kernel.func @endless_at_edge(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %inside = arith.cmpi ult, %gid, %n : i32
  scf.if %inside {
    %end = scf.while (%i = %gid) : (i32) -> i32 {
      %again = arith.cmpi ne, %i, %n : i32
      scf.condition(%again) %i : i32
    } do {
    ^trip(%i: i32):
      %next = kernel.load %in[%i] : !input
      scf.yield %next : i32
    }
    kernel.store %end, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// Invocations 16 apart pass values on, so between the outer barriers those
// become one, and not neighbours.
// CHECK-LABEL: @network(
// CHECK: %[[OTHER:[^ ]*]] = arith.addi %[[ONE:[^ ]*]], %c16_i32
// CHECK: kernel.store %{{.*}}, %tile[%[[ONE]]]
// CHECK-NEXT: kernel.store %{{.*}}, %tile[%[[OTHER]]]
// RESULT: out: 0 2 4 6
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @network(
kernel.func @network(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c16 = arith.constant 16 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %far = arith.xori %me, %c16 : i32
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%far] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %twice = arith.addi %a, %a : i32
  kernel.store %twice, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %back = kernel.load %tile[%far] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %back, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// A value is kept from a middle step to the last, so the same two must stay
// together throughout.
// CHECK-LABEL: @value_across_barrier(
// CHECK-SAME: workgroup_size [32, 1, 1]
// CHECK-NOT: arith.addi %{{.*}}, %c16_i32
// RESULT: out: 32 36 40 44
// WHY: remark: {{.*}}one invocation does the work of 2 by 1; that is what was asked for
// WHY-NEXT: @value_across_barrier(
kernel.func @value_across_barrier(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c16 = arith.constant 16 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %far = arith.xori %me, %c16 : i32
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%far] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %twice = arith.addi %a, %a : i32
  kernel.store %twice, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %back = kernel.load %tile[%far] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %back, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %tile[%me] in_bounds : !tile
  %sum = arith.addi %b, %twice : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// It might wait for an invocation that it became one with.
// CHECK-LABEL: @waits(
// CHECK-SAME: workgroup_size [64, 1, 1]
// WHY: remark: {{.*}}its workgroups may wait on each other
// WHY-NEXT: @waits(
kernel.func @waits(%out: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  scf.while : () -> () {
    %polled = kernel.atomic load device %signal[] () : !signal
    %unset = arith.cmpi eq, %polled, %c0 : i32
    scf.condition(%unset)
  } do {
    scf.yield
  }
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @prints(
// CHECK-SAME: workgroup_size [64, 1, 1]
// WHY: remark: {{.*}}it prints
// WHY-NEXT: @prints(
kernel.func @prints() workgroup_size [64, 1, 1] {
  %gid = kernel.id global x
  kernel.print [ui32] (%gid : i32)
  kernel.return
}
