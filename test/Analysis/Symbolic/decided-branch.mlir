// RUN: %everywhere %s --groups 1 --arg data=1,2 --print data | FileCheck %s
// RUN: kernelc check --require race-free %s

// The test's negation folds to false, though the test itself does not fold.
// CHECK: data: 2 -2
kernel.func @decided(%data: !kernel.ref<array<? x i32>, storage>) workgroup_size [2, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c-2 = arith.constant -2 : i32
  %me = kernel.id global x
  %word = kernel.load %data[%me] : <array<? x i32>, storage>
  %odd = arith.trunci %word : i32 to i1
  %either = arith.select %odd, %c2, %c-2 : i32
  %always = arith.cmpi ne, %either, %c1 : i32
  %result = scf.if %always -> i32 {
    scf.yield %either : i32
  } else {
    scf.yield %word : i32
  }
  kernel.store %result, %data[%me] : i32, <array<? x i32>, storage>
  kernel.return
}
