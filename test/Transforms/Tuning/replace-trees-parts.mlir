// Where an array is cut into parts, and why a part stays.
// RUN: kernel-opt %s --kernel-replace-trees=subgroup-size=2 --remarks-filter=tuning --verify-diagnostics | FileCheck %s
// RUN: kernel-opt %s --kernel-replace-trees='subgroup-size=2 fast-math' | FileCheck %s --check-prefix=FAST

// DEFINE: %{run} = kernelc run %s --interpret --subgroup-size 2 --groups 1 --arg out=3,4 --print out
// RUN: for kernel in adds_in_place adds_afresh weighs_afresh eighth_part ninth_part; do \
// RUN:   %{run} --kernel $kernel -O0 > %t && \
// RUN:   %{run} --kernel $kernel --passes 'kernel-replace-trees{subgroup-size=2}' | diff - %t || exit 1; \
// RUN: done

!buffer = !kernel.ref<array<? x i32>, storage>
!sums = !kernel.ref<array<? x f32>, storage>
!pair = !kernel.ref<array<2 x i32>, shared>
!floats = !kernel.ref<array<2 x f32>, shared>
!flag = !kernel.ref<i32, shared>

// A step of a scan writes the whole array too, but adds to what it read there.
// So no part starts, and the whole array goes.
// CHECK-LABEL: @adds_in_place(
// CHECK: kernel.combine inclusive add
// CHECK-NOT: %tile
kernel.func @adds_in_place(%out: !buffer) workgroup_size [2, 1, 1] {
  // expected-remark @below {{subgroup operations compute what the tree in 'tile' did}}
  %tile = kernel.shared "tile" : !pair
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  %first = kernel.load %tile[%c0] in_bounds : !pair
  %below = arith.select %leads, %c0, %first : i32
  %own = kernel.load %tile[%me] in_bounds : !pair
  kernel.barrier workgroup <shared>
  %sum = arith.addi %own, %below : i32
  kernel.store %sum, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  %upto = kernel.load %tile[%me] in_bounds : !pair
  kernel.store %upto, %out[%me] : i32, !buffer
  kernel.return
}

// This store squares another element, so it starts a part, which is a sum.
// CHECK-LABEL: @adds_afresh(
// CHECK: kernel.load %tile
// CHECK: kernel.combine all add
// CHECK-NOT: %tile
kernel.func @adds_afresh(%out: !buffer) workgroup_size [2, 1, 1] {
  // expected-remark @below {{subgroup operations compute what the tree in 'tile' did}}
  %tile = kernel.shared "tile" : !pair
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !pair
  kernel.barrier workgroup <shared>
  %input = arith.muli %seen, %seen : i32
  kernel.store %input, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !pair
    %b = kernel.load %tile[%c1] in_bounds : !pair
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %tile[%c0] in_bounds : i32, !pair
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !pair
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// So does this one: the factor that it reads at its own index is of another memory.
// CHECK-LABEL: @weighs_afresh(
// CHECK: kernel.load %tile
// CHECK: kernel.combine all add
// CHECK-NOT: %tile
kernel.func @weighs_afresh(%out: !buffer) workgroup_size [2, 1, 1] {
  // expected-remark @below {{subgroup operations compute what the tree in 'tile' did}}
  %tile = kernel.shared "tile" : !pair
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  kernel.store %me, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !pair
  kernel.barrier workgroup <shared>
  %weight = kernel.load %out[%me] : !buffer
  %input = arith.muli %seen, %weight : i32
  kernel.store %input, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !pair
    %b = kernel.load %tile[%c1] in_bounds : !pair
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %tile[%c0] in_bounds : i32, !pair
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !pair
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// Each store to the whole array starts a part, and the sum is the eighth.
// CHECK-LABEL: @eighth_part(
// CHECK: kernel.combine all add
kernel.func @eighth_part(%out: !buffer) workgroup_size [2, 1, 1] {
  // expected-remark @below {{subgroup operations compute what the tree in 'tile' did}}
  %tile = kernel.shared "tile" : !pair
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !pair
  kernel.barrier workgroup <shared>
  %input = arith.muli %seen, %seen : i32
  kernel.store %input, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !pair
    %b = kernel.load %tile[%c1] in_bounds : !pair
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %tile[%c0] in_bounds : i32, !pair
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !pair
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// There is no ninth, so the sum shares the array with the exchange before it.
// CHECK-LABEL: @ninth_part(
// CHECK-NOT: kernel.combine
kernel.func @ninth_part(%out: !buffer) workgroup_size [2, 1, 1] {
  // expected-remark @below {{'tile' stays, as what leaves it is no total or scan}}
  %tile = kernel.shared "tile" : !pair
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !pair
  kernel.barrier workgroup <shared>
  %input = arith.muli %seen, %seen : i32
  kernel.store %input, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !pair
    %b = kernel.load %tile[%c1] in_bounds : !pair
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %tile[%c0] in_bounds : i32, !pair
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !pair
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// Subgroup ops at the first store would keep the signal from the wait.
// CHECK-LABEL: @signal_after_start(
// CHECK-NOT: kernel.combine
kernel.func @signal_after_start(%out: !buffer) workgroup_size [2, 1, 1] {
  // expected-remark @below {{a new barrier might hold back an invocation that another waits for}}
  %tile = kernel.shared "tile" : !pair
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !buffer
  scf.if %leads {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
  }
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !pair
    %b = kernel.load %tile[%c1] in_bounds : !pair
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %tile[%c0] in_bounds : i32, !pair
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !pair
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// Here the wait is over by then.
// CHECK-LABEL: @wait_is_over(
// CHECK: kernel.combine all add
kernel.func @wait_is_over(%out: !buffer) workgroup_size [2, 1, 1] {
  // expected-remark @below {{subgroup operations compute what the tree in 'tile' did}}
  %tile = kernel.shared "tile" : !pair
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !buffer
  %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  scf.if %leads {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
  }
  kernel.barrier workgroup <shared>
  kernel.store %mine, %tile[%me] in_bounds : i32, !pair
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !pair
    %b = kernel.load %tile[%c1] in_bounds : !pair
    %sum = arith.addi %a, %b : i32
    kernel.store %sum, %tile[%c0] in_bounds : i32, !pair
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !pair
  kernel.store %total, %out[%me] : i32, !buffer
  kernel.return
}

// The remark names the flag that would allow it.
// CHECK-LABEL: @floats(
// CHECK-NOT: kernel.combine
// FAST-LABEL: @floats(
// FAST: kernel.combine all add %{{.*}} : f32
kernel.func @floats(%out: !sums) workgroup_size [2, 1, 1] {
  // expected-remark @below {{would round the sum otherwise; --fast-math allows it}}
  %tile = kernel.shared "tile" : !floats
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !sums
  kernel.store %mine, %tile[%me] in_bounds : f32, !floats
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !floats
    %b = kernel.load %tile[%c1] in_bounds : !floats
    %sum = arith.addf %a, %b : f32
    kernel.store %sum, %tile[%c0] in_bounds : f32, !floats
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !floats
  kernel.store %total, %out[%me] : f32, !sums
  kernel.return
}

// No flag makes this a sum, so none is named.
// CHECK-LABEL: @float_difference(
// CHECK-NOT: kernel.combine
// FAST-LABEL: @float_difference(
// FAST-NOT: kernel.combine
kernel.func @float_difference(%out: !sums) workgroup_size [2, 1, 1] {
  // expected-remark @below {{what leaves it is no total or scan}}
  %tile = kernel.shared "tile" : !floats
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %leads = arith.cmpi eq, %me, %c0 : i32
  %mine = kernel.load %out[%me] : !sums
  kernel.store %mine, %tile[%me] in_bounds : f32, !floats
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a = kernel.load %tile[%c0] in_bounds : !floats
    %b = kernel.load %tile[%c1] in_bounds : !floats
    %sum = arith.subf %a, %b : f32
    kernel.store %sum, %tile[%c0] in_bounds : f32, !floats
  }
  kernel.barrier workgroup <shared>
  %total = kernel.load %tile[%c0] in_bounds : !floats
  kernel.store %total, %out[%me] : f32, !sums
  kernel.return
}
