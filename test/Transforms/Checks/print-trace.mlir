// RUN: kernel-opt %s --kernel-print-trace -o /dev/null 2>&1 | FileCheck %s --match-full-lines

!tile = !kernel.ref<array<64 x i32>, shared>

// EXAMPLE
// A loop with a barrier keeps its shape, and a branch without one is a guard.
// CHECK:      terms of with_barrier
// CHECK:        line [[#@LINE+8]]: local.x, from 0 to 63
// CHECK:      steps of with_barrier
// CHECK-NEXT:   loop at line {{[0-9]+}}, whose trips w[[#TRIP:]] counts
// CHECK-NEXT:     write tile[local.x] at line {{[0-9]+}}, if local.x < (w[[#TRIP]] + 1)
// CHECK-NEXT:     barrier at line {{[0-9]+}}
kernel.func @with_barrier() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %m = kernel.id workgroup_count x
  scf.for %i = %c1 to %m step %c1 : i32 {
    %is_low = arith.cmpi ult, %me, %i : i32
    scf.if %is_low {
      kernel.store %i, %tile[%me] : i32, !tile
    }
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// With none, each invocation has a trip of its own.
// CHECK:      steps of without_barrier
// CHECK-NEXT:   write tile[{{.*}}i{{[0-9]+.*}}] at line {{[0-9]+}}, in any trip, if {{.*}}
kernel.func @without_barrier() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %m = kernel.id workgroup_count x
  scf.for %i = %c1 to %m step %c1 : i32 {
    kernel.store %i, %tile[%i] : i32, !tile
  }
  kernel.return
}
