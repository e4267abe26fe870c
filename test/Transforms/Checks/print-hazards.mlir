// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s --match-full-lines

// The form of the printout. test/Analysis uses it to test what it says.

!tile = !kernel.ref<array<64 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>

// EXAMPLE
// Either barrier would order the write and the partner's read.
// CHECK:      exchange: race-free
// CHECK-NEXT:   shared 'tile': race-free
// CHECK-NEXT:   hazard <shared> from the write of 'tile' at line [[#@LINE+6]] to the read of 'tile' at line [[#@LINE+9]], cut at line [[#@LINE+7]] or [[#@LINE+8]]
kernel.func @exchange() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// With none, the pair is a conflict.
// CHECK-NEXT: no_barrier: race
// CHECK-NEXT:   shared 'tile': race
// CHECK-NEXT:     the write of 'tile' at line [[#@LINE+6]] may meet the read of 'tile' at line [[#@LINE+7]]
kernel.func @no_barrier() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  kernel.store %me, %tile[%me] : i32, !tile
  %seen = kernel.load %tile[%partner] : !tile
  kernel.return
}

// The read must also precede the next trip's write.
// CHECK-NEXT: in_a_loop: race-free
// CHECK-NEXT:   shared 'tile': race-free
// CHECK-NEXT:   hazard <shared> from the write {{.*}} to the read {{.*}}, cut at line [[#@LINE+10]]
// CHECK-NEXT:   hazard <shared> from the read {{.*}} to the write {{.*}} in a later trip, cut at line [[#@LINE+11]]
kernel.func @in_a_loop() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %n = kernel.id workgroup_count x
  %me = kernel.id local x
  %partner = arith.xori %me, %c1 : i32
  scf.for %i = %c1 to %n step %c1 : i32 {
    kernel.store %me, %tile[%me] : i32, !tile
    kernel.barrier workgroup <shared>
    %seen = kernel.load %tile[%partner] : !tile
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// Each writable memory has a verdict of its own; a read-only one needs none.
// CHECK-NEXT: buffers: race
// CHECK-NEXT:   storage 'own': race-free
// CHECK-NEXT:   storage 'common': race
// CHECK-NEXT:     the write of 'common' {{.*}} may meet the write of 'common' {{.*}}, in another workgroup
kernel.func @buffers(%in: !input, %own: !buffer, %common: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %i = kernel.id global x
  %value = kernel.load %in[%i] : !input
  kernel.store %value, %own[%i] : i32, !buffer
  kernel.store %i, %common[%me] : i32, !buffer
  kernel.return
}
