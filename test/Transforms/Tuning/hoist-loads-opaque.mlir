// An op that we know nothing of may wait for another invocation, and the new
// barrier might hold that one back. It need not be given the array.
// RUN: kernel-opt %s --allow-unregistered-dialect --kernel-hoist-loads | FileCheck %s
// RUN: grep -v '"test\.' %s | kernel-opt --kernel-hoist-loads | FileCheck %s --check-prefix=PLAIN

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>
!tile = !kernel.ref<array<64 x i32>, shared>

// CHECK-NOT: kernel.barrier
// CHECK: scf.for
// CHECK: kernel.load %tile
// PLAIN: kernel.barrier
// PLAIN-NEXT: kernel.load %tile
// PLAIN-NEXT: scf.for
kernel.func @fixed_place(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %tile[%me] in_bounds : i32, !tile
  "test.unknown"() : () -> ()
  scf.for %i = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%next] in_bounds : !tile
    kernel.store %i, %out[%seen] : i32, !buffer
  }
  kernel.return
}
