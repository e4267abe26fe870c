// The counter falls past the least integer, and is above its limit two trips
// later. Mesa counts eight trips if it sees that limit.

// RUN: %everywhere %s --groups 1 --arg trips=0 --print trips | FileCheck %s
// CHECK: trips: 2

kernel.func @count(%trips: !kernel.ref<ui32, storage>) workgroup_size [1, 1, 1] {
  %start = arith.constant -2147483646 : i32
  %limit = arith.constant 2147483632 : i32
  %step = arith.constant -2 : i32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %last:2 = scf.while (%i = %start, %made = %zero) : (i32, i32) -> (i32, i32) {
    %isBelow = arith.cmpi slt, %i, %limit : i32
    scf.condition(%isBelow) %i, %made : i32, i32
  } do {
  ^bb0(%i: i32, %made: i32):
    %next = arith.addi %i, %step : i32
    %more = arith.addi %made, %one : i32
    scf.yield %next, %more : i32, i32
  }
  kernel.store %last#1, %trips[] : i32, <ui32, storage>
  kernel.return
}
