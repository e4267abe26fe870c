// RUN: kernel-opt %s --kernel-complete-barriers | FileCheck %s --implicit-check-not=kernel.coherent

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!picture = !kernel.ref<image<r32f>, image>

// EXAMPLE
// The first barrier must acquire what the fence released. The second need not.
// CHECK-LABEL: @fence_before(
// CHECK-SAME:    kernel.coherent
// CHECK:         kernel.barrier workgroup <shared, storage>
// CHECK-NEXT:    kernel.barrier workgroup <shared>
kernel.func @fence_before(%out: !buffer) workgroup_size [64, 1, 1] {
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  kernel.barrier workgroup <shared>
  kernel.return
}

// This fence cannot reach the barrier.
// CHECK-LABEL: @fence_after(
// CHECK-NEXT:    kernel.barrier workgroup <shared>
kernel.func @fence_after() workgroup_size [64, 1, 1] {
  kernel.barrier workgroup <shared>
  kernel.fence device <storage>
  kernel.return
}

// In a loop, the fence reaches the barrier of the next trip, and the one after the last.
// CHECK-LABEL: @fence_after_in_a_loop(
// CHECK:           kernel.barrier workgroup <shared, storage>
// CHECK:         kernel.barrier workgroup <shared, storage>
kernel.func @fence_after_in_a_loop() workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.id workgroup_count x
  scf.for %i = %c1 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    kernel.fence device <storage>
  }
  kernel.barrier workgroup <shared>
  kernel.return
}

// A subgroup's barrier acquires for that subgroup alone.
// CHECK-LABEL: @subgroup_between(
// CHECK:         kernel.barrier subgroup <shared, storage>
// CHECK-NEXT:    kernel.barrier workgroup <shared, storage>
kernel.func @subgroup_between() workgroup_size [64, 1, 1] {
  kernel.fence device <storage>
  kernel.barrier subgroup <shared>
  kernel.barrier workgroup <shared>
  kernel.return
}

// A fence in one arm reaches what follows the branch, and not the other arm.
// CHECK-LABEL: @fence_in_one_arm(
// CHECK:           kernel.barrier workgroup <shared>
// CHECK:         kernel.barrier workgroup <shared, image>
kernel.func @fence_in_one_arm() workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  %odd = arith.trunci %group : i32 to i1
  scf.if %odd {
    kernel.fence device <image>
  } else {
    kernel.barrier workgroup <shared>
  }
  kernel.barrier workgroup <shared>
  kernel.return
}

// Of these, data can pass only through the last: the others are read-only, in
// a space that nothing orders, or known to be unshared.
// CHECK-LABEL: @parameters(
// CHECK-SAME:    {kernel.coherent, kernel.name = "out"}
kernel.func @parameters(%in: !input, %picture: !picture, %own: !buffer {kernel.unshared}, %out: !buffer)
    workgroup_size [64, 1, 1] {
  kernel.barrier workgroup <storage>
  kernel.return
}
