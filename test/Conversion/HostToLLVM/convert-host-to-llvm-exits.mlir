// RUN: kernel-opt %s --convert-host-to-llvm | FileCheck %s
// RUN: %exits 3 kernelc run %s

// What `@main` cannot reach is dropped, and so need not be able to run.
// CHECK-NOT: @unused
// CHECK-LABEL: llvm.func @kernelHostEntry
// CHECK:         llvm.br ^[[LOOP:.*]]{{$}}
// CHECK:         llvm.cond_br
// CHECK-NOT:   kernel.
// CHECK-LABEL: llvm.func @main
host.program {
  func.func private @unused() {
    %thing = host.unsupported "a class" : !host.opaque
    return
  }

  func.func @main() -> i32 {
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    %count = host.variable : <i32>
    kernel.scope %done {
      kernel.loop {
        kernel.scope %next {
          %old = host.load %count : <i32>
          %new = arith.addi %old, %one : i32
          host.store %new, %count : <i32>
          %more = arith.cmpi slt, %new, %three : i32
          scf.if %more {
            kernel.exit %next
            host.store %three, %count : <i32>
          }
          kernel.exit %done
        }
      }
    }
    %status = host.load %count : <i32>
    return %status : i32
  }
}
