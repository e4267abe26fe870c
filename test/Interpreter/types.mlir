// RUN: kernelc run %s -O0 --interpret --groups 1 --arg wide=-9223372036854775808,-1,0 --arg half=0.1,2049 \
// RUN:   --arg real=1e300,0 --print wide --print half --print real | FileCheck %s --match-full-lines
// CHECK: wide: -9223372036854775808 9223372036854775807 -1
// CHECK: half: 2048.0 0.1
// CHECK: real: inf -1.0

kernel.func @types(%wide: !kernel.ref<array<? x i64>, storage>, %half: !kernel.ref<array<2 x f16>, storage>,
                   %real: !kernel.ref<array<2 x f64>, storage>) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %least = kernel.load %wide[%c0] : <array<? x i64>, storage>
  %minus = kernel.load %wide[%c1] : <array<? x i64>, storage>
  %huge = kernel.load %real[%c0] : <array<2 x f64>, storage>
  %wrapped = kernel.divsi %least, %minus : i64
  %most = kernel.fptosi %huge : f64 to i64
  %spread = kernel.shrsi %least, %minus : i64
  kernel.store %wrapped, %wide[%c0] : i64, <array<? x i64>, storage>
  kernel.store %most, %wide[%c1] : i64, <array<? x i64>, storage>
  kernel.store %spread, %wide[%c2] : i64, <array<? x i64>, storage>

  // The values that a loop carries move all at once: three trips swap them.
  %a = kernel.load %half[%c0] : <array<2 x f16>, storage>
  %b = kernel.load %half[%c1] : <array<2 x f16>, storage>
  %swapped:2 = scf.for %trip = %c0 to %c3 step %c1 iter_args(%x = %a, %y = %b) -> (f16, f16) : i32 {
    scf.yield %y, %x : f16, f16
  }
  %sum = arith.addf %swapped#0, %swapped#1 : f16
  kernel.store %sum, %half[%c0] : f16, <array<2 x f16>, storage>
  kernel.store %swapped#1, %half[%c1] : f16, <array<2 x f16>, storage>

  %square = arith.mulf %huge, %huge : f64
  %converted = arith.sitofp %minus : i64 to f64
  kernel.store %square, %real[%c0] : f64, <array<2 x f64>, storage>
  kernel.store %converted, %real[%c1] : f64, <array<2 x f64>, storage>
  kernel.return
}
