// RUN: kernel-opt %s --kernel-optimize | FileCheck %s --implicit-check-not=kernel.barrier

// CHECK: kernel.barrier workgroup <shared, storage> pinned
kernel.func @spare() workgroup_size [64, 1, 1] {
  kernel.barrier workgroup <shared, storage> pinned
  kernel.barrier workgroup <shared, storage>
  kernel.return
}
