// RUN: kernel-opt %s --split-input-file --verify-diagnostics --host-to-llvm | FileCheck %s

// The kernel is compiled, and embedded as a constant.
// CHECK-NOT: kernel.func
// CHECK:     llvm.mlir.global {{.*}}constant
// CHECK:     llvm.call @kernelHostLaunch(
kernel.func @wait() workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  %odd = arith.trunci %group : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}
host.program {
  func.func @main() -> i32 {
    %one = arith.constant 1 : i64
    host.launch @wait[%one, %one, %one]
    %status = arith.constant 0 : i32
    return %status : i32
  }
}

// -----
// It is checked first.
kernel.func @wait() workgroup_size [64, 1, 1] {
  // expected-note @+1 {{differs between invocations}}
  %me = kernel.id local x
  %odd = arith.trunci %me : i32 to i1
  // expected-note @+2 {{invocations may part ways here}}
  // expected-error @+1 {{needs uniform control flow}}
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}
host.program {
  func.func @main() -> i32 {
    %one = arith.constant 1 : i64
    host.launch @wait[%one, %one, %one]
    %status = arith.constant 0 : i32
    return %status : i32
  }
}
