// Narrow numbers travel packed in words.
// RUN: kernel-opt %s --kernel-widen-loads | FileCheck %s

// The buffers end within the second invocation's run.
// DEFINE: %{run} = --groups 1 --arg in=1,-2,3,-4,5,-6 --arg out=fill:7:9 --print out
// RUN: %everywhere %s %{run} --passes kernel-widen-loads | FileCheck %s --check-prefix=RESULT
// RESULT: out: -4 3 -2 1 0 0 -6

// RUN: sed 's/i8/f16/g' %s > %t.mlir
// RUN: kernel-opt %t.mlir --kernel-widen-loads | FileCheck %s --check-prefix=HALVES
// RUN: %everywhere %t.mlir %{run} --passes kernel-widen-loads | FileCheck %s --check-prefix=REALS
// RUN: kernelc build %t.mlir --passes kernel-widen-loads --emit=spirv -o %t.spv && %spirv-val %t.spv
// HALVES: :2 = kernel.wide_load %in
// HALVES: kernel.wide_store %out{{.*}} : i32, i32)
// REALS: out: -4.0 3.0 -2.0 1.0 0.0 0.0 -6.0

// A word with a byte that is not written is not stored.
// RUN: grep -v 'store %%b' %s | kernel-opt --kernel-widen-loads | FileCheck %s --check-prefix=PART --implicit-check-not=wide_store
// PART: kernel.wide_load

!bytes = !kernel.ref<array<? x i8>, storage>
!input = !kernel.ref<array<? x i8>, storage, read>

// CHECK: kernel.wide_load %in{{.*}} -> i32{{$}}
// CHECK: kernel.wide_store %out{{.*}} : i32)
kernel.func @reverses(%in: !input, %out: !bytes) workgroup_size [2, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %first = arith.muli %me, %c4 : i32
  %second = arith.addi %first, %c1 : i32
  %third = arith.addi %first, %c2 : i32
  %fourth = arith.addi %first, %c3 : i32
  %a = kernel.load %in[%first] : !input
  %b = kernel.load %in[%second] : !input
  %c = kernel.load %in[%third] : !input
  %d = kernel.load %in[%fourth] : !input
  kernel.store %d, %out[%first] : i8, !bytes
  kernel.store %c, %out[%second] : i8, !bytes
  kernel.store %b, %out[%third] : i8, !bytes
  kernel.store %a, %out[%fourth] : i8, !bytes
  kernel.return
}
