// RUN: not kernel-opt %s --kernel-insert-barriers 2>&1 | FileCheck %s

!buffer = !kernel.ref<array<? x i32>, storage>

// CHECK: no barrier can mend this race
kernel.func @between_workgroups(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  kernel.store %wg, %out[%me] : i32, !buffer
  kernel.return
}
