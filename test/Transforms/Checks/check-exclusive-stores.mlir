// RUN: kernel-opt %s --kernel-check-exclusive-stores | FileCheck %s --implicit-check-not='] exclusive'

// A store that is proven loses its flag. Each has a refused twin in the file of errors.

!buffer = !kernel.ref<array<? x i32>, storage>

// CHECK-LABEL: @own_element(
// CHECK:         kernel.store
kernel.func @own_element(%out: !buffer) workgroup_size [64, 1, 1] {
  %i = kernel.id global x
  kernel.store %i, %out[%i] exclusive : i32, !buffer
  kernel.return
}

// One stores to an even element and the other to an odd one.
// CHECK-LABEL: @own_pair(
// CHECK-COUNT-2: kernel.store
kernel.func @own_pair(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %i = kernel.id global x
  %first = arith.addi %i, %i : i32
  %second = arith.addi %first, %c1 : i32
  kernel.store %i, %out[%first] exclusive : i32, !buffer
  kernel.store %i, %out[%second] exclusive : i32, !buffer
  kernel.return
}

// A local id is unique if every launch has one workgroup.
// CHECK-LABEL: @one_workgroup(
// CHECK:         kernel.store
kernel.func @one_workgroup(%out: !buffer) workgroup_size [64, 1, 1]
    attributes {launches = [#kernel.launch<[1, 1, 1], {}>]} {
  %me = kernel.id local x
  kernel.store %me, %out[%me] exclusive : i32, !buffer
  kernel.return
}

// This one asks for no proof.
// CHECK-LABEL: @plain_store(
// CHECK:         kernel.store
kernel.func @plain_store(%out: !buffer) workgroup_size [64, 1, 1] {
  %c2 = arith.constant 2 : i32
  %i = kernel.id global x
  %half = kernel.divui %i, %c2 : i32
  kernel.store %i, %out[%half] : i32, !buffer
  kernel.return
}
