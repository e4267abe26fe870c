// RUN: kernel-opt %s --kernel-tune | FileCheck %s --check-prefix=WIDE
// RUN: kernelc build %s --emit=kernel -o - | FileCheck %s --check-prefix=WIDE

// A flag takes the place of the module's own target.
// RUN: kernelc build %s --target nvidia --choose coarsen=1 --emit=kernel -o - | FileCheck %s --check-prefix=NVIDIA
// RUN: kernelc build %s --target portable --emit=kernel -o - | FileCheck %s --check-prefix=NVIDIA
// RUN: kernelc build %s --target %examples/targets/wide.mlir --emit=layout -o - | grep '"name": "wide"'

// The built-in target is a description like any other.
// RUN: kernelc build %examples/tiled-matmul.mi --target nvidia --emit=spirv -o %t.named
// RUN: kernelc build %examples/tiled-matmul.mi --target %root/lib/Transforms/Tuning/nvidia.mlir --emit=spirv -o %t.described
// RUN: cmp %t.named %t.described

// RUN: %exits 1 kernelc check %s --target %t.missing.mlir 2>&1 | grep "cannot read the target"
// RUN: %exits 1 kernelc check %s --target %examples/shift.mlir 2>&1 | grep "shift.mlir:1:1: error: this module has no 'kernel.target'"
// RUN: sed 's/banks = 16/banks = 17/' %examples/targets/wide.mlir > %t.odd.mlir
// RUN: %exits 1 kernelc check %s --target %t.odd.mlir 2>&1 | grep "odd.mlir:2:.*'banks' must be a power of two"

// RUN: kernelc run %s --interpret --subgroup-size 64 --groups 1 --arg out=iota:128 --print out | FileCheck %s
// CHECK: 96 97 98

// The partners are in one subgroup of 64, and in two of 32.
// WIDE:       kernel.subgroup_size = 64
// WIDE-NOT:   kernel.barrier
// WIDE:       kernel.shuffle
// NVIDIA:     kernel.barrier workgroup
// NVIDIA-NOT: kernel.shuffle
!tile = !kernel.ref<array<128 x i32>, shared>
!out = !kernel.ref<array<? x i32>, storage>
module attributes {kernel.target = #kernel.target<
    name = "own", subgroup_size = 64, banks = 32, busy_invocations = 1024,
    registers = 65536, max_live_values = 64, max_shared_bytes = 32768, free_shared_bytes = 32,
    prices = <arithmetic = 1, shared_access = 1, cached_access = 1, memory_access = 1,
              barrier = 1, start = 0.5, contended_atomic = 1>>} {
  kernel.func @swap(%out: !out) workgroup_size [128, 1, 1] {
    %tile = kernel.shared "tile" : !tile
    %c32 = arith.constant 32 : i32
    %me = kernel.id local x
    %i = kernel.id global x
    %partner = arith.xori %me, %c32 : i32
    %own = kernel.load %out[%i] : !out
    kernel.store %own, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
    kernel.store %seen, %out[%i] : i32, !out
    kernel.return
  }
}
