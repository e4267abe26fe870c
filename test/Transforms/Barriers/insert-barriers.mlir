// RUN: kernel-opt %s --kernel-insert-barriers 2> %t.notes | FileCheck %s
// RUN: FileCheck %s --check-prefix=NOTES < %t.notes

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Each reads what its partner wrote.
// CHECK-LABEL: @plain(
// CHECK: kernel.store
// CHECK-NEXT: kernel.barrier
// CHECK-NEXT: kernel.load
kernel.func @plain() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The branch is split, so that all reach the barrier.
// CHECK-LABEL: @under_a_branch(
// CHECK: kernel.store
// CHECK: {{^    }}kernel.barrier
// CHECK-NEXT: scf.if
kernel.func @under_a_branch() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  %test = arith.cmpi ult, %me, %c8 : i32
  scf.if %test {
    kernel.store %me, %tile[%me] : i32, !tile
    %seen = kernel.load %tile[%partner] : !tile
  }
  kernel.return
}

// A barrier between the two accesses would keep the signal from the wait.
// CHECK-LABEL: @hand_over(
// CHECK-NOT: kernel.barrier
// NOTES: warning: no barrier can order
kernel.func @hand_over() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %is_first = arith.cmpi eq, %me, %c0 : i32
  %is_second = arith.cmpi eq, %me, %c32 : i32
  scf.if %is_first {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
    kernel.fence workgroup <shared>
    kernel.store %c1, %tile[%c0] : i32, !tile
  }
  scf.if %is_second {
    %seen = kernel.load %tile[%c0] : !tile
    kernel.fence workgroup <shared>
    %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  }
  kernel.return
}

// CHECK-LABEL: @after_the_signal(
// CHECK: kernel.atomic exchange
// CHECK: kernel.store
// CHECK-NEXT: kernel.barrier
kernel.func @after_the_signal() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  %is_first = arith.cmpi eq, %me, %c0 : i32
  %is_second = arith.cmpi eq, %me, %c32 : i32
  scf.if %is_first {
    scf.while : () -> () {
      %polled = kernel.atomic load workgroup %flag[] () : !flag
      %unset = arith.cmpi eq, %polled, %c0 : i32
      scf.condition(%unset)
    } do {
      scf.yield
    }
  }
  scf.if %is_second {
    %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
  }
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The atomic has no say in when the loop ends.
// CHECK-LABEL: @tickets_in_a_loop(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK-NEXT: kernel.barrier
kernel.func @tickets_in_a_loop(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  %end = scf.while (%k = %c0) : (i32) -> i32 {
    %again = arith.cmpi ult, %k, %n : i32
    scf.condition(%again) %k : i32
  } do {
  ^trip(%k: i32):
    %ticket = kernel.atomic add workgroup %flag[] (%c1) : !flag
    kernel.store %ticket, %tile[%me] : i32, !tile
    %seen = kernel.load %tile[%partner] : !tile
    %next = arith.addi %k, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// A loop that only tries again waits for nobody.
// CHECK-LABEL: @retries(
// CHECK: kernel.store %{{.*}}, %tile
// CHECK-NEXT: kernel.barrier
kernel.func @retries() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  %end = scf.while (%expected = %c0) : (i32) -> i32 {
    %larger = arith.maxui %expected, %me : i32
    %found = kernel.atomic compare_exchange workgroup %flag[] (%expected, %larger) : !flag
    %failed = arith.cmpi ne, %found, %expected : i32
    scf.condition(%failed) %found : i32
  } do {
  ^trip(%found: i32):
    scf.yield %found : i32
  }
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%partner] : !tile
  %old = kernel.atomic add workgroup %flag[] (%c1) : !flag
  kernel.return
}
