// A `uniform` load is taken on trust, so this barrier gets past the compiler.
// RUN: %exits 4 kernelc run %s -O0 --interpret --groups 1 2>&1 | FileCheck %s

kernel.func @broken_promise() workgroup_size [2, 1, 1] {
  %cell = kernel.shared "cell" : <i32, shared>
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %seen = kernel.load %cell[] uniform : <i32, shared>
  %old = kernel.atomic add workgroup %cell[] (%one) : <i32, shared>
  %first = arith.cmpi eq, %seen, %zero : i32
  scf.if %first {
    // CHECK: :[[@LINE+1]]:5: error: divergent barrier: invocation 0 of workgroup 0 waits here, but invocation 1 has finished
    kernel.barrier workgroup <shared>
  }
  kernel.return
}
