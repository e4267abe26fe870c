// RUN: kernel-opt %s --kernel-flatten-branches | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// The sum costs less than the branch.
// CHECK-LABEL: @small_choice(
// CHECK-NOT: scf.if
// CHECK: arith.select
kernel.func @small_choice(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %value = scf.if %some -> i32 {
    %sum = arith.addi %me, %c1 : i32
    scf.yield %sum : i32
  } else {
    scf.yield %me : i32
  }
  kernel.store %value, %out[%gid] : i32, !buffer
  kernel.return
}

// The load is promised to be in range only where the branch is taken.
// CHECK-LABEL: @load_may_fail(
// CHECK: scf.if
// CHECK-NEXT: kernel.load
kernel.func @load_may_fail(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %value = scf.if %some -> i32 {
    %seen = kernel.load %in[%me] in_bounds : !input
    scf.yield %seen : i32
  } else {
    scf.yield %me : i32
  }
  kernel.store %value, %out[%gid] : i32, !buffer
  kernel.return
}

// The branch is what keeps the divisor from being zero.
// CHECK-LABEL: @division_may_fail(
// CHECK: scf.if
// CHECK-NEXT: arith.divui
kernel.func @division_may_fail(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %value = scf.if %some -> i32 {
    %share = arith.divui %me, %n : i32
    scf.yield %share : i32
  } else {
    scf.yield %me : i32
  }
  kernel.store %value, %out[%gid] : i32, !buffer
  kernel.return
}

// Only one store was in range for sure.
// CHECK-LABEL: @two_arms(
// CHECK-NOT: scf.if
// CHECK: kernel.store %{{[^ ]*}}, %out[%{{[^ ]*}}] :
// CHECK-NOT: kernel.store
kernel.func @two_arms(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    kernel.store %c1, %out[%gid] in_bounds : i32, !buffer
  } else {
    kernel.store %c2, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// Both were, so the promise is kept.
// CHECK-LABEL: @two_arms_in_range(
// CHECK-NOT: scf.if
// CHECK: kernel.store %{{[^ ]*}}, %out[%{{[^ ]*}}] in_bounds
// CHECK-NOT: kernel.store
kernel.func @two_arms_in_range(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    kernel.store %c1, %out[%gid] in_bounds : i32, !buffer
  } else {
    kernel.store %c2, %out[%gid] in_bounds : i32, !buffer
  }
  kernel.return
}

// The two stores have different indices.
// CHECK-LABEL: @two_places(
// CHECK: scf.if
// CHECK-NEXT: kernel.store
// CHECK-NEXT: else
// CHECK-NEXT: kernel.store
kernel.func @two_places(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    kernel.store %c1, %out[%gid] : i32, !buffer
  } else {
    kernel.store %c2, %out[%me] : i32, !buffer
  }
  kernel.return
}

// The two stores go to different buffers.
// CHECK-LABEL: @two_memories(
// CHECK: scf.if
// CHECK-NEXT: kernel.store
// CHECK-NEXT: else
// CHECK-NEXT: kernel.store
kernel.func @two_memories(%size: !uniform, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    kernel.store %c1, %out[%gid] : i32, !buffer
  } else {
    kernel.store %c2, %more[%gid] : i32, !buffer
  }
  kernel.return
}

// The atomic must see the store, which so cannot move past the branch.
// CHECK-LABEL: @not_last(
// CHECK: scf.if
// CHECK-NEXT: kernel.store
// CHECK-NEXT: kernel.atomic
// CHECK-NEXT: else
// CHECK-NEXT: kernel.store
kernel.func @not_last(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    kernel.store %c1, %out[%gid] : i32, !buffer
    %old = kernel.atomic add device %out[%gid] (%c1) : !buffer
  } else {
    kernel.store %c2, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @default(
// CHECK-NOT: scf.if
// CHECK: kernel.store
// CHECK-NOT: kernel.store
kernel.func @default(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  kernel.store %c2, %out[%gid] : i32, !buffer
  scf.if %some {
    kernel.store %c1, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// The load may see the default.
// CHECK-LABEL: @default_is_read_before(
// CHECK: kernel.store
// CHECK-NEXT: kernel.load
// CHECK-NEXT: scf.if
kernel.func @default_is_read_before(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  kernel.store %c2, %out[%gid] : i32, !buffer
  %seen = kernel.load %out[%n] : !buffer
  scf.if %some {
    kernel.store %seen, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// So may this one, inside the branch.
// CHECK-LABEL: @default_is_read_within(
// CHECK: kernel.store
// CHECK-NEXT: scf.if
kernel.func @default_is_read_within(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  kernel.store %c2, %out[%gid] : i32, !buffer
  scf.if %some {
    %seen = kernel.load %out[%n] : !buffer
    kernel.store %seen, %out[%gid] : i32, !buffer
  }
  kernel.return
}
