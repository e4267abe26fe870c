// RUN: kernel-opt %s --kernel-merge-workgroups=merge=2 | FileCheck %s
// RUN: kernelc run %s --interpret --passes 'kernel-merge-workgroups{merge=2}' --kernel tickets --groups 3 --arg out=zeros:3 --arg more=zeros:1 --print out --print more | FileCheck %s --check-prefix=RESULT

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!signal = !kernel.ref<i32, storage>
!uniform = !kernel.ref<i32, uniform, read>
!private = !kernel.ref<array<4 x i32>, private>

// EXAMPLE
// Two workgroups pass the same barrier, so they share it. Each keeps its store.
// CHECK-LABEL: @same_barriers(
// CHECK-SAME: merge = array<i32: 2, 1, 1>
// CHECK: kernel.barrier
// CHECK-NOT: kernel.barrier
kernel.func @same_barriers(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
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

// Of two merged workgroups, only one might reach the barrier.
// CHECK-LABEL: @different_barriers(
// CHECK-NOT: merge = 
// CHECK: kernel.return
kernel.func @different_barriers(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %test = arith.cmpi ult, %wg, %n : i32
  scf.if %test {
    kernel.barrier workgroup <shared>
  }
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// It might wait for a workgroup that it was merged with.
// CHECK-LABEL: @waits(
// CHECK-NOT: merge = 
// CHECK: kernel.return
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

// The fence and the signal hand data over between workgroups.
// CHECK-LABEL: @hands_over(
// CHECK-NOT: merge = 
// CHECK: kernel.return
kernel.func @hands_over(%out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.fence device <storage>
  %ticket = kernel.atomic add device %signal[] (%c1) : !signal
  kernel.store %ticket, %more[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @output_past_the_end(
// CHECK: %[[PRESENT:.*]] = arith.cmpi ult, %c1_i32
// CHECK: kernel.store %{{.*}}, %out
// CHECK: scf.if %[[PRESENT]]
// CHECK-NEXT: kernel.store %{{.*}}, %out
kernel.func @output_past_the_end(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.store %me, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @sum_past_the_end(
// CHECK: %[[PRESENT:.*]] = arith.cmpi ult, %c1_i32
// CHECK: arith.select %[[PRESENT]], %{{.*}}, %c0_i32
// CHECK: kernel.atomic add device %out
// CHECK-NOT: kernel.atomic add device %out
kernel.func @sum_past_the_end(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %old = kernel.atomic add device %out[%c0] (%mine) : !buffer
  kernel.return
}

// CHECK-LABEL: @place_past_the_end(
// CHECK-NOT: in_bounds
// CHECK: kernel.return
kernel.func @place_past_the_end(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %seen = kernel.load %in[%wg] in_bounds : !input
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Only a workgroup past the end takes this branch.
// CHECK-LABEL: @branch_past_the_end(
// CHECK-NOT: in_bounds
// CHECK: kernel.return
kernel.func @branch_past_the_end(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %own = kernel.variable "own" : !private
  %c1 = arith.constant 1 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %count = kernel.id workgroup_count x
  %test = arith.cmpi uge, %wg, %count : i32
  scf.if %test {
    kernel.store %c1, %own[%n] in_bounds : i32, !private
  }
  %seen = kernel.load %own[%m] : !private
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @loop_past_the_end(
// CHECK: %[[PRESENT:.*]] = arith.cmpi ult, %c1_i32
// CHECK: scf.for
// CHECK: %[[LIMIT:.*]] = arith.select %[[PRESENT]]
// CHECK-NEXT: scf.for {{.*}} to %[[LIMIT]]
kernel.func @loop_past_the_end(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  scf.for %k = %wg to %n step %c1 : i32 {
    kernel.store %k, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @while_past_the_end(
// CHECK: %[[PRESENT:.*]] = arith.cmpi ult, %c1_i32
// CHECK: scf.while
// CHECK: %[[AGAIN:.*]] = arith.andi %{{.*}}, %[[PRESENT]]
// CHECK-NEXT: scf.condition(%[[AGAIN]])
kernel.func @while_past_the_end(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %end = scf.while (%k = %wg) : (i32) -> i32 {
    %again = arith.cmpi ne, %k, %n : i32
    scf.condition(%again) %k : i32
  } do {
  ^trip(%k: i32):
    kernel.store %k, %out[%gid] : i32, !buffer
    %next = arith.addi %k, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// CHECK-LABEL: @loop_under_a_branch(
// CHECK: %[[PRESENT:.*]] = arith.cmpi ult, %c1_i32
// CHECK: scf.for
// CHECK: %[[LIMIT:.*]] = arith.select %[[PRESENT]]
// CHECK-NEXT: scf.for {{.*}} to %[[LIMIT]]
kernel.func @loop_under_a_branch(%size: !uniform, %width: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %test = arith.cmpi ugt, %wg, %m : i32
  scf.if %test {
    scf.for %k = %c0 to %n step %c1 : i32 {
      kernel.store %k, %out[%gid] : i32, !buffer
    }
  }
  kernel.return
}

// Text is marked with its workgroup's id, so a kernel that prints stays as it is.
// CHECK-LABEL: @prints(
// CHECK-NOT:  merge =
// CHECK:      kernel.print
// CHECK-NEXT: kernel.return
kernel.func @prints() workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  kernel.print [ui32] (%group : i32)
  kernel.return
}

// One atomic draws for both, and the second's ticket comes after the first's
// share. A workgroup past the end draws nothing.
// CHECK-LABEL: @tickets(
// CHECK: kernel.atomic add device %more
// CHECK-NOT: kernel.atomic
// RESULT: out: 0 1 3
// RESULT: more: 6
kernel.func @tickets(%out: !buffer, %more: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %share = arith.addi %wg, %c1 : i32
  %ticket = kernel.atomic add device %more[%c0] (%share) in_bounds : !buffer
  kernel.store %ticket, %out[%gid] : i32, !buffer
  kernel.return
}

// Out of range, both must get zero.
// CHECK-LABEL: @tickets_out_of_range(
// CHECK-SAME: merge =
// CHECK-COUNT-2: kernel.atomic
// CHECK-NOT: kernel.atomic
kernel.func @tickets_out_of_range(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %ticket = kernel.atomic add device %more[%n] (%c1) : !buffer
  kernel.store %ticket, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @tickets_from_two_counters(
// CHECK-SAME: merge =
// CHECK-COUNT-2: kernel.atomic
// CHECK-NOT: kernel.atomic
kernel.func @tickets_from_two_counters(%out: !buffer, %more: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %ticket = kernel.atomic add device %more[%wg] (%c1) in_bounds : !buffer
  kernel.store %ticket, %out[%gid] : i32, !buffer
  kernel.return
}

// Only a sum can be shared out afterwards.
// CHECK-LABEL: @tickets_by_exchange(
// CHECK-SAME: merge =
// CHECK-COUNT-2: kernel.atomic
// CHECK-NOT: kernel.atomic
kernel.func @tickets_by_exchange(%out: !buffer, %more: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %ticket = kernel.atomic exchange device %more[%c0] (%wg) in_bounds : !buffer
  kernel.store %ticket, %out[%gid] : i32, !buffer
  kernel.return
}

// Only one of the two may draw.
// CHECK-LABEL: @tickets_for_some(
// CHECK-SAME: merge =
// CHECK-COUNT-2: kernel.atomic
// CHECK-NOT: kernel.atomic
kernel.func @tickets_for_some(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %draws = arith.cmpi ult, %wg, %n : i32
  scf.if %draws {
    %ticket = kernel.atomic add device %more[%c0] (%c1) in_bounds : !buffer
    kernel.store %ticket, %out[%gid] : i32, !buffer
  }
  kernel.return
}
