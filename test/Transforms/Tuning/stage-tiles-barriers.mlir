// Where staged tiles get their barriers, and what fills a slot that has no step.
// The interpreter reports a race, and an op on fragments that some lanes skip.
// DEFINE: %{options} =
// DEFINE: %{run} = kernelc run %t.mlir --interpret --groups 3,1 --arg size=37 --arg a=random:1024:1 --arg b=random:4096:2 --arg out=zeros:1024 --print out
// DEFINE: %{gives} = > %t.mlir && %{run} -O0 > %t && %{run} --passes 'kernel-stage-tiles{block=64,64,32 %{options}}' | diff - %t && \
// DEFINE:   kernel-opt %t.mlir --kernel-stage-tiles='block=64,64,32 %{options}' | FileCheck %s --implicit-check-not=kernel.barrier --check-prefixes
// DEFINE: %{one-stage} = sed 's/to %%n/to %%c20/' %s

// One barrier ends the fill, and one keeps the next fill from the reads. The
// inputs go on past the last step, so a slot that was not zeroed would show.
// RUN: cat %s %{gives} MATRICES,SUMS
// MATRICES: scf.for
// MATRICES: kernel.store
// MATRICES: kernel.barrier workgroup <shared>
// MATRICES: kernel.fragment_load
// MATRICES: kernel.barrier workgroup <shared>
// MATRICES-NEXT: scf.yield

// One stage has no next fill, but the sums take the tiles' place.
// RUN: %{one-stage} %{gives} ONCE,SUMS
// ONCE: kernel.barrier workgroup <shared>
// ONCE: kernel.fragment_load
// ONCE: kernel.barrier workgroup <shared>

// Each row of sums passes through a subgroup's own part of the memory.
// SUMS: kernel.fragment_store
// SUMS: kernel.barrier subgroup <shared>
// SUMS: kernel.load
// SUMS: kernel.barrier subgroup <shared>
// SUMS: kernel.fragment_store
// SUMS: kernel.barrier subgroup <shared>
// SUMS: kernel.load

// Sums in registers need neither that memory nor a barrier.
// REDEFINE: %{options} = matrices=false
// RUN: cat %s %{gives} TILES,AGAIN
// RUN: %{one-stage} %{gives} TILES
// TILES: kernel.store {{.*}}, %rows[
// TILES: kernel.barrier workgroup <shared>
// TILES: kernel.load %rows[
// AGAIN: kernel.barrier workgroup <shared>
// AGAIN-NEXT: scf.yield

!buffer = !kernel.ref<array<? x i32>, storage>
!bytes = !kernel.ref<array<? x i8>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

kernel.func @product(%size: !uniform, %a: !bytes, %b: !bytes, %out: !buffer) workgroup_size [16, 16, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c20 = arith.constant 20 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %n = kernel.load %size[] : !uniform
  %row = arith.muli %y, %c64 : i32
  %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !bytes
    %right = kernel.load %b[%j] : !bytes
    %wide_left = arith.extsi %left : i8 to i32
    %wide_right = arith.extsi %right : i8 to i32
    %term = arith.muli %wide_left, %wide_right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}
