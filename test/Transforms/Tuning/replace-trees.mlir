// RUN: kernel-opt %s --kernel-replace-trees=subgroup-size=2 | FileCheck %s
// RUN: kernel-opt %s --kernel-replace-trees='subgroup-size=2 fast-math' | FileCheck %s --check-prefix=FAST
// RUN: kernel-opt %s --kernel-replace-trees=subgroup-size=2 --remarks-filter='.*' -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// DEFINE: %{run} = kernelc run %s --interpret --subgroup-size 2 --passes 'kernel-replace-trees{subgroup-size=2}' --groups 1 --arg in=3,4 --arg out=zeros:2 --arg more=zeros:2 --print out --print more
// RUN: %{run} --kernel in_turn > %t
// RUN: %{run} --kernel one_of_two >> %t
// RUN: FileCheck %s --check-prefix=RESULT < %t

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!floats = !kernel.ref<array<64 x f32>, shared>
!pair = !kernel.ref<struct<"pair", "whole": array<2 x i32>, "real": f32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!sums = !kernel.ref<array<? x f32>, storage>
!uniform = !kernel.ref<i32, uniform, read>
!signal = !kernel.ref<i32, storage>
!pairs = !kernel.ref<array<2 x i32>, shared>

// EXAMPLE
// The array only serves to sum the inputs of one subgroup.
// CHECK-LABEL: @total(
// CHECK: kernel.combine all add
// CHECK-NOT: %tile
kernel.func @total(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// A sum of floats depends on its order, so it takes `fast-math`.
// CHECK-LABEL: @floats(
// CHECK-NOT: kernel.combine
// FAST-LABEL: @floats(
// FAST: kernel.combine all add
kernel.func @floats(%in: !input, %sums: !sums) workgroup_size [2, 1, 1] {
  %floats = kernel.shared "floats" : !floats
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %x = arith.sitofp %mine : i32 to f32
  kernel.store %x, %floats[%me] : f32, !floats
  kernel.barrier workgroup <shared>
  %a = kernel.load %floats[%c0] : !floats
  %b = kernel.load %floats[%c1] : !floats
  %sum = arith.addf %a, %b : f32
  kernel.store %sum, %sums[%gid] : f32, !sums
  kernel.return
}

// Three invocations do not make whole subgroups of two.
// CHECK-LABEL: @ragged_workgroup(
// CHECK-NOT: kernel.combine
// FAST-LABEL: @ragged_workgroup(
kernel.func @ragged_workgroup(%in: !input, %out: !buffer) workgroup_size [3, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %c = kernel.load %tile[%c2] : !tile
  %part = arith.addi %a, %b : i32
  %sum = arith.addi %part, %c : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// A subgroup of two cannot hold the totals of three.
// CHECK-LABEL: @too_many_subgroups(
// CHECK-NOT: kernel.combine
kernel.func @too_many_subgroups(%in: !input, %out: !buffer) workgroup_size [6, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %v0 = kernel.load %tile[%c0] : !tile
  %v1 = kernel.load %tile[%c1] : !tile
  %v2 = kernel.load %tile[%c2] : !tile
  %v3 = kernel.load %tile[%c3] : !tile
  %v4 = kernel.load %tile[%c4] : !tile
  %v5 = kernel.load %tile[%c5] : !tile
  %s1 = arith.addi %v0, %v1 : i32
  %s2 = arith.addi %s1, %v2 : i32
  %s3 = arith.addi %s2, %v3 : i32
  %s4 = arith.addi %s3, %v4 : i32
  %s5 = arith.addi %s4, %v5 : i32
  kernel.store %s5, %out[%gid] : i32, !buffer
  kernel.return
}

// A barrier at the first store would keep the signal from the wait.
// CHECK-LABEL: @waits(
// CHECK-NOT: kernel.combine
kernel.func @waits(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %is_first = arith.cmpi eq, %me, %c0 : i32
  scf.if %is_first {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
  }
  kernel.store %mine, %tile[%me] : i32, !tile
  %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// The store that stands last comes before the loads.
// CHECK-LABEL: @hand_over(
// CHECK-NOT: kernel.combine
kernel.func @hand_over(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  scf.if %is_first {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
    kernel.fence workgroup <shared>
    %a = kernel.load %tile[%c0] : !tile
    %b = kernel.load %tile[%c1] : !tile
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %out[%gid] : i32, !buffer
  } else {
    kernel.store %c0, %tile[%c1] : i32, !tile
    kernel.fence workgroup <shared>
    %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  }
  kernel.return
}

// The size decides whether the inputs are still there.
// CHECK-LABEL: @changed_in_a_loop(
// CHECK-NOT: kernel.combine
kernel.func @changed_in_a_loop(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.store %c0, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// The atomic makes the elements more than the inputs.
// CHECK-LABEL: @changed_by_an_atomic(
// CHECK-NOT: kernel.combine
kernel.func @changed_by_an_atomic(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %old = kernel.atomic add workgroup %tile[%me] (%c1) : !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// The size decides which elements are summed.
// CHECK-LABEL: @index_from_data(
// CHECK-NOT: kernel.combine
kernel.func @index_from_data(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %low = arith.andi %n, %c1 : i32
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%low] : !tile
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// The size decides whether the last load sees the sum or an input.
// CHECK-LABEL: @guard_from_data(
// CHECK-NOT: kernel.combine
kernel.func @guard_from_data(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %mine = kernel.load %in[%gid] : !input
  %some = arith.cmpi ne, %n, %c0 : i32
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %sum = arith.addi %a, %b : i32
  kernel.barrier workgroup <shared>
  scf.if %some {
    kernel.store %sum, %tile[%me] : i32, !tile
  }
  %seen = kernel.load %tile[%me] : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Whoever skips the store has no zero of its own there.
// CHECK-LABEL: @one_element(
// CHECK-NOT: kernel.combine
kernel.func @one_element(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %mine = kernel.load %in[%gid] : !input
  %some = arith.cmpi ne, %n, %c0 : i32
  %is_first = arith.cmpi eq, %me, %c0 : i32
  scf.if %some {
    %x = arith.addi %mine, %c1 : i32
    kernel.store %x, %tile[%c0] : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c5] : !tile
  scf.if %is_first {
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// The struct also holds a float, which is no part of the sum.
// CHECK-LABEL: @member_of_another_type(
// CHECK-NOT: kernel.combine
kernel.func @member_of_another_type(%in: !input, %out: !buffer, %sums: !sums) workgroup_size [2, 1, 1] {
  %pair = kernel.shared "pair" : !pair
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %is_first = arith.cmpi eq, %me, %c0 : i32
  kernel.store %mine, %pair[%c0, %me] : i32, !pair
  kernel.barrier workgroup <shared>
  %a = kernel.load %pair[%c0, %c0] : !pair
  %b = kernel.load %pair[%c0, %c1] : !pair
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  scf.if %is_first {
    %x = kernel.load %pair[%c1] : !pair
    kernel.store %x, %sums[%wg] : f32, !sums
  }
  kernel.return
}

// The first input is in the sum twice.
// CHECK-LABEL: @counted_twice(
// CHECK-NOT: kernel.combine
kernel.func @counted_twice(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %part = arith.addi %a, %b : i32
  %sum = arith.addi %part, %a : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @maximum_twice(
// CHECK: kernel.combine all maxu
kernel.func @maximum_twice(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %part = arith.maxui %a, %b : i32
  %most = arith.maxui %part, %a : i32
  kernel.store %most, %out[%gid] : i32, !buffer
  kernel.return
}

// The third element is still zero, which is not neutral in a minimum.
// CHECK-LABEL: @zero_in_a_minimum(
// CHECK-NOT: kernel.combine
kernel.func @zero_in_a_minimum(%in: !input, %out: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %zero = kernel.load %tile[%c2] : !tile
  %part = arith.minui %a, %b : i32
  %least = arith.minui %part, %zero : i32
  kernel.store %least, %out[%gid] : i32, !buffer
  kernel.return
}

// One input leaves the array by itself, beside the sum.
// CHECK-LABEL: @part_leaves(
// CHECK-NOT: kernel.combine
kernel.func @part_leaves(%in: !input, %out: !buffer, %more: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %tile[%c0] : !tile
  %b = kernel.load %tile[%c1] : !tile
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.store %b, %more[%gid] : i32, !buffer
  kernel.return
}

// The second tree starts with a store to the whole array, so each gets its own.
// CHECK-LABEL: @in_turn(
// CHECK-NOT: kernel.shared
// CHECK-COUNT-2: kernel.combine all add
// CHECK-NOT: kernel.load %both
// RESULT: out: 7 7
// RESULT: more: 25 25
kernel.func @in_turn(%in: !input, %out: !buffer, %more: !buffer) workgroup_size [2, 1, 1] {
  %both = kernel.shared "both" : !pairs
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %both[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %both[%c0] in_bounds : !pairs
    %b = kernel.load %both[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %both[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %first = kernel.load %both[%c0] in_bounds : !pairs
  kernel.barrier workgroup <shared>
  %square = arith.muli %mine, %mine : i32
  kernel.store %square, %both[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %both[%c0] in_bounds : !pairs
    %b = kernel.load %both[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %both[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %second = kernel.load %both[%c0] in_bounds : !pairs
  kernel.store %first, %out[%gid] : i32, !buffer
  kernel.store %second, %more[%gid] : i32, !buffer
  kernel.return
}

// A difference is no total, so the second tree keeps the array.
// CHECK-LABEL: @one_of_two(
// CHECK: kernel.shared "half"
// CHECK-NOT: kernel.shared
// CHECK: kernel.combine all add
// CHECK-NOT: kernel.combine
// CHECK: arith.subi
// RESULT: out: 7 7
// RESULT: more: -7 -7
// WHY-DAG: 'half' stays, as what leaves it is no total or scan
// WHY-DAG: subgroup operations compute what the tree in 'half' did
kernel.func @one_of_two(%in: !input, %out: !buffer, %more: !buffer) workgroup_size [2, 1, 1] {
  %half = kernel.shared "half" : !pairs
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %half[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %half[%c0] in_bounds : !pairs
    %b = kernel.load %half[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %half[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %first = kernel.load %half[%c0] in_bounds : !pairs
  kernel.barrier workgroup <shared>
  %square = arith.muli %mine, %mine : i32
  kernel.store %square, %half[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %half[%c0] in_bounds : !pairs
    %b = kernel.load %half[%c1] in_bounds : !pairs
    %sum = arith.subi %a, %b : i32
    kernel.store %sum, %half[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %second = kernel.load %half[%c0] in_bounds : !pairs
  kernel.store %first, %out[%gid] : i32, !buffer
  kernel.store %second, %more[%gid] : i32, !buffer
  kernel.return
}

// The second tree sees an element that the first left. Both keep one array.
// CHECK-LABEL: @part_overwritten(
// CHECK: kernel.shared "part"
// CHECK-NOT: kernel.shared
// CHECK-NOT: kernel.combine
kernel.func @part_overwritten(%in: !input, %out: !buffer, %more: !buffer) workgroup_size [2, 1, 1] {
  %part = kernel.shared "part" : !pairs
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %part[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %part[%c0] in_bounds : !pairs
    %b = kernel.load %part[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %part[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %first = kernel.load %part[%c0] in_bounds : !pairs
  kernel.barrier workgroup <shared>
  %square = arith.muli %mine, %mine : i32
  scf.if %leads {
    kernel.store %square, %part[%me] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %part[%c0] in_bounds : !pairs
    %b = kernel.load %part[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %part[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %second = kernel.load %part[%c0] in_bounds : !pairs
  kernel.store %first, %out[%gid] : i32, !buffer
  kernel.store %second, %more[%gid] : i32, !buffer
  kernel.return
}

// A hand-over may order accesses otherwise than the text does.
// CHECK-LABEL: @in_turn_with_hand_over(
// CHECK: kernel.shared "handed"
// CHECK-NOT: kernel.shared
// CHECK-NOT: kernel.combine
kernel.func @in_turn_with_hand_over(%in: !input, %out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [2, 1, 1] {
  %handed = kernel.shared "handed" : !pairs
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %handed[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %handed[%c0] in_bounds : !pairs
    %b = kernel.load %handed[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %handed[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %first = kernel.load %handed[%c0] in_bounds : !pairs
  kernel.barrier workgroup <shared>
  %square = arith.muli %mine, %mine : i32
  kernel.store %square, %handed[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %handed[%c0] in_bounds : !pairs
    %b = kernel.load %handed[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %handed[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %second = kernel.load %handed[%c0] in_bounds : !pairs
  kernel.fence workgroup <shared>
  %ticket = kernel.atomic add workgroup %signal[] (%c1) : !signal
  kernel.fence workgroup <shared>
  kernel.store %ticket, %more[%c2] : i32, !buffer
  kernel.store %first, %out[%gid] : i32, !buffer
  kernel.store %second, %more[%gid] : i32, !buffer
  kernel.return
}

// The parts that stay are one array again.
// CHECK-LABEL: @neither(
// CHECK: kernel.shared "odd"
// CHECK-NOT: kernel.shared
// CHECK-NOT: kernel.combine
// WHY-DAG: 'odd' stays, as the workgroup is not a whole number of subgroups
kernel.func @neither(%in: !input, %out: !buffer, %more: !buffer) workgroup_size [2, 1, 1]
    attributes {kernel.subgroup_size = 4 : i32} {
  %odd = kernel.shared "odd" : !pairs
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %odd[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %odd[%c0] in_bounds : !pairs
    %b = kernel.load %odd[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %odd[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %first = kernel.load %odd[%c0] in_bounds : !pairs
  kernel.barrier workgroup <shared>
  %square = arith.muli %mine, %mine : i32
  kernel.store %square, %odd[%me] in_bounds : i32, !pairs
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %odd[%c0] in_bounds : !pairs
    %b = kernel.load %odd[%c1] in_bounds : !pairs
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %odd[%c0] in_bounds : i32, !pairs
  }
  kernel.barrier workgroup <shared>
  %second = kernel.load %odd[%c0] in_bounds : !pairs
  kernel.store %first, %out[%gid] : i32, !buffer
  kernel.store %second, %more[%gid] : i32, !buffer
  kernel.return
}
