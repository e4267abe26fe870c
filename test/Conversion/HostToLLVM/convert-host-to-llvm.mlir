// RUN: kernel-opt %s --split-input-file --convert-host-to-llvm | FileCheck %s

// EXAMPLE
// The program's `@main` becomes the entry that the runtime calls.
// CHECK-LABEL: llvm.func @kernelHostEntry() -> i32
// CHECK:         %[[LINE:.*]] = llvm.call @kernelHost{{.*}}(
// CHECK:         llvm.call @kernelHostPrint(%[[LINE]]
// CHECK:         llvm.call @kernelHostRelease(%[[LINE]])
// CHECK-LABEL: llvm.func @main(
host.program {
  func.func @main() -> i32 {
    %line = host.text "hello"
    host.print %line
    host.release %line : !host.string
    %status = arith.constant 0 : i32
    return %status : i32
  }
}

// -----

// A function that is called stays, as an internal one. A kernel that nothing
// launches is dropped.
// CHECK-NOT:   @idle
// CHECK-LABEL: llvm.func @kernelHostEntry
// CHECK:         llvm.call @status()
// CHECK:       llvm.func internal @status()
// CHECK-NOT:   @idle
kernel.func @idle() workgroup_size [1, 1, 1] { kernel.return }
host.program {
  func.func @status() -> i32 {
    %status = arith.constant 0 : i32
    return %status : i32
  }
  func.func @main() -> i32 {
    %status = call @status() : () -> i32
    return %status : i32
  }
}
