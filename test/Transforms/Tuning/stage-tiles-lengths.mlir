// A staged loop must not run far longer than the one that was written. Each twin
// is one kernel of this file after an edit.
// DEFINE: %{kernel} =
// DEFINE: %{n} =
// DEFINE: %{edit} = sed -n '/^!/p; /^kernel.func @%{kernel}(/,/^}/p' %s | sed -E
// DEFINE: %{run} = kernelc run %t.mlir --interpret --step-limit 100000 --groups 2,1,2 --arg size=%{n} --arg a=random:128:1 --arg b=random:128:2 --arg out=zeros:1024 --print out
// DEFINE: %{gives} = > %t.mlir && %{run} -O0 > %t && %{run} --passes 'kernel-stage-tiles{block=16,16,8}' | diff - %t && \
// DEFINE:   kernel-opt %t.mlir --kernel-stage-tiles=block=16,16,8 --remarks-filter=tuning -o /dev/null 2>&1 | FileCheck %s --check-prefix
// STAGED: a workgroup computes 16 by 16 outputs

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// A test of uniforms alone may keep everyone from the loop, which may then have
// any length. So it stays under that test, or under one that it is part of.
// REDEFINE: %{kernel} = guarded
// REDEFINE: %{n} = 2147483647
// RUN: %{edit} '' %{gives} GUARDED
// RUN: %{edit} 's/if %%sane/if %%both/' %{gives} GUARDED
// GUARDED: does not start with a counted loop

// A test for the end of a batch lets others in, who run the same loop.
// REDEFINE: %{n} = 11
// RUN: %{edit} 's/if %%sane/if %%in_batch/' %{gives} STAGED

// But it may let nobody in, where one less than the size has wrapped.
// REDEFINE: %{n} = 0
// RUN: %{edit} 's/if %%sane/if %%in_batch/; s/for (.*) to %%n/for unsigned \1 to %%last/' %{gives} GUARDED
kernel.func @guarded(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %z = kernel.id global z
  %n = kernel.load %size[] : !uniform
  %last = arith.subi %n, %c1 : i32
  %batches = arith.andi %n, %c1 : i32
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %sane = arith.cmpi ult, %n, %c64 : i32
  %in_batch = arith.cmpi ult, %z, %batches : i32
  %both = arith.andi %sane, %in_batch : i1
  scf.if %sane {
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %c0) -> i32 : i32 {
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    kernel.store %total, %out[%place] : i32, !buffer
  }
  kernel.return
}

// Each outer trip would take as many rounds as the longest inner loop needs. For
// one of unknown length, four are allowed.
// REDEFINE: %{kernel} = nested
// REDEFINE: %{n} = 2
// RUN: %{edit} '' %{gives} STAGED
// RUN: %{edit} 's/constant 32/constant 33/' %{gives} UNKNOWN
// RUN: %{edit} 's/to %%bounded/to %%n/' %{gives} UNKNOWN
// UNKNOWN: its inner loop is too long for a tile, or of no known length

// One of fixed length needs all its rounds.
// RUN: %{edit} 's/constant 32/constant 33/; s/to %%bounded/to %%most/' %{gives} STAGED
kernel.func @nested(%size: !uniform, %a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %most = arith.constant 32 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %z = kernel.id global z
  %n = kernel.load %size[] : !uniform
  %bounded = arith.minui %n, %most : i32
  %total = scf.for %channel = %c0 to %c3 step %c1 iter_args(%before = %c0) -> i32 : i32 {
    %part = scf.for %step = %c0 to %bounded step %c1 iter_args(%sum = %before) -> i32 : i32 {
      %k = arith.addi %channel, %step : i32
      %i = arith.addi %y, %k : i32
      %j = arith.addi %x, %k : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    scf.yield %part : i32
  }
  %layer = arith.muli %z, %c8 : i32
  %line = arith.addi %layer, %y : i32
  %row = arith.muli %line, %c64 : i32
  %place = arith.addi %row, %x : i32
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}
