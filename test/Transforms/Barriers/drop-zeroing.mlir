// RUN: kernel-opt %s --kernel-drop-zeroing | FileCheck %s

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!input = !kernel.ref<array<? x i32>, storage, read>
!signal = !kernel.ref<i32, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Every element is written before any is read.
// CHECK-LABEL: @written_first(
// CHECK: kernel.shared "tile" uninitialized
kernel.func @written_first() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The read that stands second comes first.
// CHECK-LABEL: @hand_over(
// CHECK: kernel.shared "tile" : <array<64 x i32>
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

// Its fences cannot order shared memory.
// CHECK-LABEL: @hand_over_of_buffers(
// CHECK: kernel.shared "tile" uninitialized
kernel.func @hand_over_of_buffers(%signal: !signal) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  scf.while : () -> () {
    %polled = kernel.atomic load device %signal[] () : !signal
    %unset = arith.cmpi eq, %polled, %c0 : i32
    scf.condition(%unset)
  } do {
    scf.yield
  }
  kernel.fence device <storage>
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// If the size is 0, nothing is written.
// CHECK-LABEL: @guard_from_data(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @guard_from_data(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %partner = arith.xori %me, %c1 : i32
  scf.if %some {
    kernel.store %me, %tile[%me] : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The data may leave an element unwritten.
// CHECK-LABEL: @index_from_data(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @index_from_data(%in: !input) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %partner = arith.xori %me, %c1 : i32
  %low = arith.andi %mine, %c63 : i32
  kernel.store %me, %tile[%low] : i32, !tile
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The atomic adds to the zero.
// CHECK-LABEL: @atomic_reads(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @atomic_reads() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %old = kernel.atomic add workgroup %tile[%me] (%c1) : !tile
  kernel.return
}

// The path round the branch writes nothing.
// CHECK-LABEL: @one_arm(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @one_arm(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %partner = arith.xori %me, %c1 : i32
  scf.if %some {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// CHECK-LABEL: @both_arms(
// CHECK: kernel.shared "tile" uninitialized
kernel.func @both_arms(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %partner = arith.xori %me, %c1 : i32
  scf.if %some {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  } else {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// A loop of no trips writes nothing.
// CHECK-LABEL: @no_trips(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @no_trips(%size: !uniform) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// CHECK-LABEL: @some_trips(
// CHECK: kernel.shared "tile" uninitialized
kernel.func @some_trips() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100000 = arith.constant 100000 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %c100000 step %c1 : i32 {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
  }
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}
