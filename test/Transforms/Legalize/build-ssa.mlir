// RUN: kernel-opt %s --kernel-build-ssa \
// RUN:   | FileCheck %s --implicit-check-not=kernel.variable --implicit-check-not=kernel.scope \
// RUN:       --implicit-check-not=kernel.loop --implicit-check-not=kernel.exit

!out = !kernel.ref<i32, storage>
!local = !kernel.ref<i32, private>
!pair = !kernel.ref<array<2 x i32>, private>

// EXAMPLE
// The variable is carried round the loop, and the only exit becomes its test.
// CHECK-LABEL: @one_exit(
// CHECK:         %[[LAST:.*]] = scf.while (%[[N:.*]] = %c0_i32) : (i32) -> i32
// CHECK-NOT:       scf.if
// CHECK:           scf.condition(%{{.*}}) %[[N]]
// CHECK:           %[[NEXT:.*]] = arith.addi
// CHECK-NEXT:      scf.yield %[[NEXT]]
// CHECK:         kernel.store %[[LAST]], %out[]
kernel.func @one_exit(%out: !out) workgroup_size [1, 1, 1] {
  %c7 = arith.constant 7 : i32
  %n = kernel.variable "n" : !local
  kernel.scope %done {
    kernel.loop {
      %now = kernel.load %n[] : !local
      %over = arith.cmpi sgt, %now, %c7 : i32
      scf.if %over { kernel.exit %done }
      %next = arith.addi %now, %c7 : i32
      kernel.store %next, %n[] : i32, !local
    }
  }
  %last = kernel.load %n[] : !local
  kernel.store %last, %out[] : i32, !out
  kernel.return
}

// With two exits, the body gives a flag, and the loop tests that.
// CHECK-LABEL: @two_exits(
// CHECK:         scf.while
// CHECK:           %[[LEFT:.*]] = scf.if %{{.*}} -> (i1)
// CHECK:           %[[AGAIN:.*]] = arith.xori %[[LEFT]], %true
// CHECK-NEXT:      scf.condition(%[[AGAIN]])
kernel.func @two_exits(%out: !out) workgroup_size [1, 1, 1] {
  %c7 = arith.constant 7 : i32
  kernel.scope %done {
    kernel.loop {
      %now = kernel.load %out[] : !out
      %over = arith.cmpi sgt, %now, %c7 : i32
      scf.if %over { kernel.exit %done }
      %under = arith.cmpi slt, %now, %c7 : i32
      scf.if %under { kernel.exit %done }
    }
  }
  kernel.return
}

// What follows a loop with no exit is kept, to be checked.
// CHECK-LABEL: @no_exit(
// CHECK:         scf.while
// CHECK:         kernel.barrier
kernel.func @no_exit() workgroup_size [1, 1, 1] {
  kernel.loop {}
  kernel.barrier workgroup <shared>
  kernel.return
}

// A store in one arm meets the zero that the variable started with.
// CHECK-LABEL: @set_in_one_arm(
// CHECK:         %[[N:.*]] = scf.if
// CHECK-NEXT:      scf.yield %local_x
// CHECK-NEXT:    else
// CHECK-NEXT:      scf.yield %c0_i32
// CHECK:         kernel.store %[[N]], %out[]
kernel.func @set_in_one_arm(%out: !out) workgroup_size [2, 1, 1] {
  %me = kernel.id local x
  %odd = arith.trunci %me : i32 to i1
  %n = kernel.variable "n" : !local
  scf.if %odd { kernel.store %me, %n[] : i32, !local }
  %last = kernel.load %n[] : !local
  kernel.store %last, %out[] : i32, !out
  kernel.return
}

// If that arm leaves, the use sees only the zero, which is uniform. It joins the
// other arm, and needs no flag.
// CHECK-LABEL: @set_in_an_arm_that_leaves(
// CHECK:         scf.if
// CHECK-NEXT:    else
// CHECK-NEXT:      kernel.store %c0_i32, %out[]
kernel.func @set_in_an_arm_that_leaves(%out: !out) workgroup_size [2, 1, 1] {
  %me = kernel.id local x
  %odd = arith.trunci %me : i32 to i1
  kernel.scope %done {
    %n = kernel.variable "n" : !local
    scf.if %odd {
      kernel.store %me, %n[] : i32, !local
      kernel.exit %done
    }
    %last = kernel.load %n[] : !local
    kernel.store %last, %out[] : i32, !out
  }
  kernel.return
}

// Both arms of the outer branch may go on, so the rest runs under a flag.
// CHECK-LABEL: @exit_further_in(
// CHECK:         %[[LEFT:.*]] = scf.if %{{.*}} -> (i1)
// CHECK:         scf.if %[[LEFT]]
// CHECK-NEXT:    else
// CHECK-NEXT:      kernel.store
kernel.func @exit_further_in(%out: !out) workgroup_size [2, 1, 1] {
  %me = kernel.id local x
  %odd = arith.trunci %me : i32 to i1
  kernel.scope %done {
    scf.if %odd {
      scf.if %odd { kernel.exit %done }
    }
    kernel.store %me, %out[] : i32, !out
  }
  kernel.return
}

// What follows an exit in its block never runs; what follows the scope does.
// CHECK-LABEL: @after_an_exit(
// CHECK-NOT:     kernel.fence
// CHECK:         kernel.barrier
kernel.func @after_an_exit() workgroup_size [2, 1, 1] {
  kernel.scope %done {
    kernel.exit %done
    kernel.fence device <storage>
  }
  kernel.barrier workgroup <shared>
  kernel.return
}

// A counted loop stays one, and carries what outlives a trip.
// CHECK-LABEL: @declared_before_a_loop(
// CHECK:         scf.for %[[I:.*]] = {{.*}} iter_args(%[[N:.*]] = %c0_i32)
// CHECK-NEXT:      kernel.store %[[N]], %out[]
// CHECK-NEXT:      scf.yield %[[I]]
kernel.func @declared_before_a_loop(%out: !out) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %n = kernel.variable "n" : !local
  scf.for %i = %c1 to %c7 step %c1 : i32 {
    %old = kernel.load %n[] : !local
    kernel.store %old, %out[] : i32, !out
    kernel.store %i, %n[] : i32, !local
  }
  kernel.return
}

// A variable of the body starts at zero in each trip.
// CHECK-LABEL: @declared_in_a_loop(
// CHECK-NOT:     iter_args
// CHECK:           kernel.store %c0_i32, %out[]
kernel.func @declared_in_a_loop(%out: !out) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  scf.for %i = %c1 to %c7 step %c1 : i32 {
    %n = kernel.variable "n" : !local
    %old = kernel.load %n[] : !local
    kernel.store %old, %out[] : i32, !out
    kernel.store %i, %n[] : i32, !local
  }
  kernel.return
}

// Each element that a constant names is a value.
// CHECK-LABEL: @constant_index(
// CHECK:         kernel.store %local_x, %out[]
kernel.func @constant_index(%out: !out) workgroup_size [2, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %pair = kernel.variable "pair" : !pair
  kernel.store %me, %pair[%c1] : i32, !pair
  %seen = kernel.load %pair[%c1] : !pair
  kernel.store %seen, %out[] : i32, !out
  kernel.return
}

// Out of range, the store does not happen and the load gives zero.
// CHECK-LABEL: @constant_out_of_range(
// CHECK:         kernel.store %c0_i32, %out[]
kernel.func @constant_out_of_range(%out: !out) workgroup_size [2, 1, 1] {
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %pair = kernel.variable "pair" : !pair
  kernel.store %me, %pair[%c2] : i32, !pair
  %seen = kernel.load %pair[%c2] : !pair
  kernel.store %seen, %out[] : i32, !out
  kernel.return
}

// One run-time index keeps the whole array in memory.
// CHECK-LABEL: @run_time_index(
// CHECK:         kernel.variable "pair"
// CHECK:         kernel.load %pair[%c1_i32]
kernel.func @run_time_index(%out: !out) workgroup_size [2, 1, 1] {
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %pair = kernel.variable "pair" : !pair
  kernel.store %me, %pair[%me] : i32, !pair
  %seen = kernel.load %pair[%c1] : !pair
  kernel.store %seen, %out[] : i32, !out
  kernel.return
}
