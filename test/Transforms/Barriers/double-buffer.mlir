// RUN: kernel-opt %s --kernel-double-buffer | FileCheck %s
// Two copies of the tile take 512 bytes.
// RUN: kernel-opt %s --kernel-double-buffer=max-shared-bytes=512 | FileCheck %s
// RUN: kernel-opt %s --kernel-double-buffer=max-shared-bytes=511 | FileCheck %s --check-prefix=NO-ROOM

!tile = !kernel.ref<array<64 x i32>, shared>
!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Odd and even trips get a tile each, which makes the second barrier spare.
// CHECK-LABEL: @scratch(
// CHECK: kernel.shared "tile" : <array<2 x array<64 x i32>>
// NO-ROOM-LABEL: @scratch(
// NO-ROOM-NEXT: kernel.shared "tile" : <array<64 x i32>
kernel.func @scratch(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.store %k, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// The last load would have to know which copy the last trip wrote.
// CHECK-LABEL: @read_after_the_loop(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @read_after_the_loop(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.store %k, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
    kernel.barrier workgroup <shared>
  }
  %last = kernel.load %tile[%me] : !tile
  kernel.store %last, %out[%gid] : i32, !buffer
  kernel.return
}

// Each trip reads what the one before wrote, which would be in the other copy.
// CHECK-LABEL: @carried_round(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @carried_round(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    %old = kernel.load %tile[%me] : !tile
    %sum = arith.addi %old, %k : i32
    kernel.store %sum, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// The read that stands second comes first, and sees the trip before.
// CHECK-LABEL: @hand_over(
// CHECK: kernel.shared "tile" : <array<64 x i32>
kernel.func @hand_over(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %other = kernel.shared "other" : !tile
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %partner = arith.xori %me, %c1 : i32
  %is_first = arith.cmpi eq, %me, %c0 : i32
  %is_second = arith.cmpi eq, %me, %c32 : i32
  scf.for %k = %c0 to %n step %c1 : i32 {
    scf.if %is_first {
      scf.while : () -> () {
        %polled = kernel.atomic load workgroup %flag[] () : !flag
        %unset = arith.cmpi eq, %polled, %c0 : i32
        scf.condition(%unset)
      } do {
        scf.yield
      }
      kernel.fence workgroup <shared>
      kernel.store %k, %tile[%c0] : i32, !tile
    }
    scf.if %is_second {
      %early = kernel.load %tile[%c0] : !tile
      kernel.store %early, %out[%gid] : i32, !buffer
      kernel.fence workgroup <shared>
      %old = kernel.atomic exchange workgroup %flag[] (%c1) : !flag
    }
    kernel.barrier workgroup <shared>
    kernel.store %k, %other[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %other[%partner] : !tile
    kernel.store %seen, %out[%gid] : i32, !buffer
    kernel.barrier workgroup <shared>
  }
  kernel.return
}
