// RUN: kernel-opt %s --kernel-reuse-loads | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// The store between the two loads is to another array.
// CHECK-LABEL: @unchanged(
// CHECK: kernel.load %tile
// CHECK-NOT: kernel.load %tile
kernel.func @unchanged(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %other = kernel.shared "other" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %first = kernel.load %tile[%me] : !tile
  kernel.store %c1, %other[%me] : i32, !tile
  scf.if %some {
    %seen = kernel.load %tile[%me] : !tile
    kernel.store %seen, %out[%first] : i32, !buffer
  }
  kernel.return
}

// The indices differ.
// CHECK-LABEL: @other_place(
// CHECK: kernel.load %tile
// CHECK: kernel.load %tile
kernel.func @other_place(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  %first = kernel.load %tile[%me] : !tile
  %seen = kernel.load %tile[%partner] : !tile
  kernel.store %seen, %out[%first] : i32, !buffer
  kernel.return
}

// The store may be to the same element.
// CHECK-LABEL: @own_write(
// CHECK: kernel.load %tile
// CHECK: kernel.load %tile
kernel.func @own_write(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %first = kernel.load %tile[%me] : !tile
  scf.if %some {
    kernel.store %c1, %tile[%n] : i32, !tile
  }
  %seen = kernel.load %tile[%me] : !tile
  kernel.store %seen, %out[%first] : i32, !buffer
  kernel.return
}

// Past a barrier, another invocation's store may show.
// CHECK-LABEL: @barrier(
// CHECK: kernel.load %tile
// CHECK: kernel.load %tile
kernel.func @barrier(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %first = kernel.load %tile[%me] : !tile
  kernel.barrier subgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  kernel.store %seen, %out[%first] : i32, !buffer
  kernel.return
}

// So it may past a fence.
// CHECK-LABEL: @fence(
// CHECK: kernel.load %tile
// CHECK: kernel.load %tile
kernel.func @fence(%out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %first = kernel.load %tile[%me] : !tile
  scf.while : () -> () {
    %polled = kernel.atomic load workgroup %flag[] () : !flag
    %unset = arith.cmpi eq, %polled, %c0 : i32
    scf.condition(%unset)
  } do {
    scf.yield
  }
  kernel.fence workgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  kernel.store %seen, %out[%first] : i32, !buffer
  kernel.return
}

// The store follows the load, but precedes that of the next trip.
// CHECK-LABEL: @later_in_the_loop(
// CHECK: kernel.load %tile
// CHECK: kernel.load %tile
kernel.func @later_in_the_loop(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %first = kernel.load %tile[%me] : !tile
  scf.for %k = %c0 to %n step %c1 : i32 {
    %seen = kernel.load %tile[%me] : !tile
    kernel.store %seen, %out[%first] : i32, !buffer
    kernel.store %k, %tile[%me] : i32, !tile
  }
  kernel.return
}

// Only one load was in range for sure.
// CHECK-LABEL: @both_arms(
// CHECK: kernel.load %tile[%{{[^ ]*}}] :
// CHECK-NEXT: scf.if
// CHECK-NOT: kernel.load
kernel.func @both_arms(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    %seen = kernel.load %tile[%n] in_bounds : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
  } else {
    %seen = kernel.load %tile[%n] : !tile
    kernel.store %seen, %more[%gid] : i32, !buffer
  }
  kernel.return
}

// Both were, so the promise is kept.
// CHECK-LABEL: @both_arms_in_range(
// CHECK: kernel.load %tile[%{{[^ ]*}}] in_bounds
// CHECK-NEXT: scf.if
kernel.func @both_arms_in_range(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    %seen = kernel.load %tile[%n] in_bounds : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
  } else {
    %seen = kernel.load %tile[%n] in_bounds : !tile
    kernel.store %seen, %more[%gid] : i32, !buffer
  }
  kernel.return
}

// Hoisted, the load would also be made where the branch is not taken.
// CHECK-LABEL: @one_arm(
// CHECK: scf.if
// CHECK-NEXT: kernel.load %tile
kernel.func @one_arm(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    %seen = kernel.load %tile[%n] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
  } else {
    kernel.store %c1, %more[%gid] : i32, !buffer
  }
  kernel.return
}

// The second arm stores to the element first.
// CHECK-LABEL: @after_an_effect(
// CHECK: scf.if
// CHECK-NEXT: kernel.load %tile
// CHECK: else
// CHECK: kernel.load %tile
kernel.func @after_an_effect(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    %seen = kernel.load %tile[%me] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
  } else {
    kernel.store %c1, %tile[%me] : i32, !tile
    %seen = kernel.load %tile[%me] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
  }
  kernel.return
}
