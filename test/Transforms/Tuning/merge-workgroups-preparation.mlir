// RUN: kernel-opt %s --kernel-merge-workgroups=merge=2 | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// The test is made once, on the pooled count.
// CHECK-LABEL: @same_value(
// CHECK: kernel.shared
// CHECK-NOT: kernel.shared
// CHECK: arith.cmpi ne
// CHECK: scf.if
// CHECK-NEXT: kernel.atomic add device %out
// CHECK-NOT: kernel.atomic add device %out
kernel.func @same_value(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    %old = kernel.atomic add device %out[%me] (%count) : !buffer
  }
  kernel.return
}

// CHECK-LABEL: @read_again(
// CHECK: kernel.shared
// CHECK-NOT: kernel.shared
// CHECK: kernel.atomic add device %out
// CHECK-NOT: kernel.atomic add device %out
kernel.func @read_again(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    %again = kernel.load %tile[%me] : !tile
    %old = kernel.atomic add device %out[%me] (%again) : !buffer
  }
  kernel.return
}

// CHECK-LABEL: @zero_is_no_identity(
// CHECK: kernel.shared
// CHECK: kernel.shared
// CHECK: %[[COUNT:.*]] = kernel.load %tile
// CHECK: arith.cmpi ne, %[[COUNT]], %c0_i32
kernel.func @zero_is_no_identity(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    %old = kernel.atomic minu device %out[%me] (%count) : !buffer
  }
  kernel.return
}

// CHECK-LABEL: @other_effect(
// CHECK: scf.if
// CHECK: kernel.store %{{.*}}, %more
// CHECK-NEXT: kernel.atomic add device %out
kernel.func @other_effect(%in: !input, %out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %count = kernel.load %in[%gid] : !input
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    kernel.store %c1, %more[%c0] : i32, !buffer
    %old = kernel.atomic add device %out[%me] (%count) : !buffer
  }
  kernel.return
}

// CHECK-LABEL: @written_between(
// CHECK: kernel.shared
// CHECK: kernel.shared
// CHECK: kernel.atomic add device %out
// CHECK: kernel.atomic add device %out
kernel.func @written_between(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  kernel.store %c5, %tile[%me] : i32, !tile
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    %again = kernel.load %tile[%me] : !tile
    %old = kernel.atomic add device %out[%me] (%again) : !buffer
  }
  kernel.return
}

// The second load is in the loop, but not in the branch, and the loop writes.
// CHECK-LABEL: @read_outside_the_branch(
// CHECK: kernel.shared
// CHECK: kernel.shared
// CHECK: kernel.atomic add device %out
// CHECK: kernel.atomic add device %out
kernel.func @read_outside_the_branch(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %count = kernel.load %tile[%me] : !tile
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.store %c5, %tile[%me] : i32, !tile
    %again = kernel.load %tile[%me] : !tile
    %test = arith.cmpi ne, %count, %c0 : i32
    scf.if %test {
      %old = kernel.atomic add device %out[%me] (%again) : !buffer
    }
  }
  kernel.return
}

// CHECK-LABEL: @read_earlier(
// CHECK: kernel.shared
// CHECK: kernel.shared
// CHECK: kernel.atomic add device %out
// CHECK: kernel.atomic add device %out
kernel.func @read_earlier(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c64 = arith.constant 64 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %bin = kernel.remui %mine, %c64 : i32
  %was = kernel.atomic add workgroup %tile[%bin] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %earlier = kernel.load %tile[%me] : !tile
  kernel.store %c5, %tile[%me] : i32, !tile
  %count = kernel.load %tile[%me] : !tile
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    %old = kernel.atomic add device %out[%me] (%earlier) : !buffer
  }
  kernel.return
}

// Each copy keeps its test, or it could race with a plain store.
// CHECK-LABEL: @not_pooled(
// CHECK: %[[COUNT:.*]] = kernel.load %in
// CHECK: %[[TEST:.*]] = arith.cmpi ne, %[[COUNT]], %c0_i32
// CHECK: scf.if %[[TEST]]
// CHECK-NEXT: kernel.atomic add device %out
// CHECK: %[[TEST:.*]] = arith.cmpi ne
// CHECK: scf.if %[[TEST]]
// CHECK-NEXT: kernel.atomic add device %out[%{{[^ ]*}}] (%{{[^ ]*}}) :
kernel.func @not_pooled(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %gid = kernel.id global x
  %count = kernel.load %in[%gid] : !input
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    %old = kernel.atomic add device %out[%gid] (%count) in_bounds : !buffer
  }
  kernel.return
}

// CHECK-LABEL: @pooled_in_shared(
// CHECK: arith.cmpi ne
// CHECK: scf.if
// CHECK-NEXT: kernel.atomic add workgroup %flag
kernel.func @pooled_in_shared(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %count = kernel.load %in[%gid] : !input
  %test = arith.cmpi ne, %count, %c0 : i32
  scf.if %test {
    %was = kernel.atomic add workgroup %flag[] (%count) : !flag
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %flag[] : !flag
  %old = kernel.atomic add device %out[%me] (%total) : !buffer
  kernel.return
}

// CHECK-LABEL: @input_at_the_edge(
// CHECK-NOT: scf.if
// CHECK: kernel.load %in[%{{[^ ]*}}] :
kernel.func @input_at_the_edge(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %inside = arith.cmpi ult, %gid, %n : i32
  scf.if %inside {
    %seen = kernel.load %in[%n] in_bounds : !input
    kernel.store %seen, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @output_at_the_edge(
// CHECK-NOT: kernel.load %out
// CHECK: scf.if
// CHECK-NEXT: kernel.load %out
kernel.func @output_at_the_edge(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %inside = arith.cmpi ult, %gid, %n : i32
  scf.if %inside {
    %seen = kernel.load %out[%gid] in_bounds : !buffer
    kernel.store %seen, %out[%gid] : i32, !buffer
  }
  kernel.return
}
