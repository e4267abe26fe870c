// RUN: kernel-opt %s --kernel-raise-loops | FileCheck %s --check-prefix=RAISE
// RUN: kernel-opt %s --kernel-unroll-loops --kernel-use-ranges --kernel-simplify | FileCheck %s --check-prefix=UNROLL
!out = !kernel.ref<array<? x i32>, storage>

// RAISE-LABEL: @by_one
// RAISE: scf.for unsigned
// UNROLL-LABEL: @by_one
// UNROLL: scf.while
// UNROLL: kernel.store %{{.*}} in_bounds
kernel.func @by_one(%out: !out) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %n = kernel.length %out : !out
    %more = arith.cmpi ult, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%i] : i32, !out
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// This counter can step over its limit and wrap.
// RAISE-LABEL: @by_two
// RAISE: scf.while
// UNROLL-LABEL: @by_two
// UNROLL: kernel.store %{{[^ ]*}}, %out[%{{[^ ]*}}] : i32
kernel.func @by_two(%out: !out, %limit: !kernel.ref<i32, uniform, read>) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %n = kernel.load %limit[] : <i32, uniform, read>
  %end = scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi ult, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%i] : i32, !out
    %next = arith.addi %i, %c2 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// UNROLL-LABEL: @halving
// UNROLL-NOT: scf.while
// UNROLL: %out[%c4_i32]
// UNROLL: %out[%c2_i32]
// UNROLL: %out[%c1_i32]
// UNROLL-NEXT: kernel.return
kernel.func @halving(%out: !out) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %end = scf.while (%i = %c4) : (i32) -> i32 {
    %more = arith.cmpi ne, %i, %c0 : i32
    scf.condition(%more) %i : i32
  } do {
  ^trip(%i: i32):
    kernel.store %i, %out[%i] : i32, !out
    %next = kernel.shrui %i, %c1 : i32
    scf.yield %next : i32
  }
  kernel.return
}

// All make the first trip, and only some the second.
// UNROLL-LABEL: @ragged
// UNROLL: kernel.store %{{.*}} in_bounds
// UNROLL: scf.if
// UNROLL-NEXT: kernel.store %{{.*}} in_bounds
// UNROLL-NOT: kernel.store
kernel.func @ragged() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : <array<100 x i32>, shared>
  %c64 = arith.constant 64 : i32
  %c100 = arith.constant 100 : i32
  %me = kernel.id local x
  scf.for %i = %me to %c100 step %c64 : i32 {
    kernel.store %i, %tile[%i] : i32, <array<100 x i32>, shared>
  }
  kernel.return
}
