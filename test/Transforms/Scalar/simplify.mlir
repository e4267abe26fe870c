// RUN: kernel-opt %s --kernel-simplify | FileCheck %s

// EXAMPLE
// A sum is exact on every device, and a quotient or a sine is not.
// CHECK: %[[SUM:.*]] = arith.constant 6.000000e+00
// CHECK-NOT: arith.addf
// CHECK: math.sin %[[SUM]]
// CHECK: arith.divf
kernel.func @folds(%out: !kernel.ref<array<2 x f32>, storage>) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %three = arith.constant 3.0 : f32
  %sum = arith.addf %three, %three : f32
  %sine = math.sin %sum : f32
  %quotient = arith.divf %three, %sum : f32
  kernel.store %sine, %out[%c0] : f32, <array<2 x f32>, storage>
  kernel.store %quotient, %out[%c1] : f32, <array<2 x f32>, storage>
  kernel.return
}

// CHECK-LABEL: @branches
// CHECK-NOT: scf.if
// CHECK: kernel.store
kernel.func @branches(%out: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  scf.if %true { kernel.store %c1, %out[] : i32, <i32, storage> }
  kernel.return
}

// Rounded to an f64 first, an integer may become a tie that it was not.
// CHECK-LABEL: @rounds_twice
// CHECK: arith.sitofp %{{.*}} : i64 to f64
// CHECK-NEXT: arith.truncf
kernel.func @rounds_twice(%in: !kernel.ref<i64, storage>, %out: !kernel.ref<f32, storage>) workgroup_size [1, 1, 1] {
  %whole = kernel.load %in[] : <i64, storage>
  %double = arith.sitofp %whole : i64 to f64
  %single = arith.truncf %double : f64 to f32
  kernel.store %single, %out[] : f32, <f32, storage>
  kernel.return
}
