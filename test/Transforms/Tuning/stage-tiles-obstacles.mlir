// What keeps a contraction as it was written, and which block the others get.
// RUN: kernel-opt %s --kernel-stage-tiles --remarks-filter=tuning --verify-diagnostics | FileCheck %s

// A small launch must be left enough workgroups, so its block is smaller.
// DEFINE: %{why} = kernel-opt %s --remarks-filter=tuning --mlir-disable-threading -o /dev/null 2>&1
// RUN: %{why} --kernel-stage-tiles=limit=4 | sed -n 1p | grep 'computes 32 by 32 outputs'

// An invocation needs an output, and a slot of each tile to fill.
// RUN: %{why} --kernel-stage-tiles=block=16,8,16 | sed -n 1p | grep 'computes 16 by 8 outputs'
// RUN: %{why} --kernel-stage-tiles=block=8,8,16 | sed -n 1p | grep 'no block suits both'
// RUN: %{why} --kernel-stage-tiles=block=16,8,8 | sed -n 1p | grep 'no block suits both'
// RUN: %{why} --kernel-stage-tiles=block=16,8,24 | sed -n 1p | grep 'no block that suits the launch'

// DEFINE: %{run} = kernelc run %s --interpret --groups 2,2 --arg a=random:2048:1 --arg b=random:2048:2 --arg out=zeros:1024 --print out
// RUN: for kernel in own_tile two_deep rounds_of_32; do \
// RUN:   %{run} --kernel $kernel -O0 > %t && \
// RUN:   %{run} --kernel $kernel --passes 'kernel-stage-tiles{limit=4}' | diff - %t || exit 1; \
// RUN: done

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!bytes = !kernel.ref<array<? x i8>, storage, read>
!halves = !kernel.ref<array<? x f16>, storage, read>
!floats = !kernel.ref<array<? x f32>, storage>
!tile = !kernel.ref<array<64 x i32>, shared>

// Each of 256 invocations has registers for 64 sums.
// CHECK-LABEL: @wide_reads(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
kernel.func @wide_reads(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 128 outputs in registers, from tiles 16 deep}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// A pitch of 63 allows no wide reads, and narrow ones take more registers.
// CHECK-LABEL: @narrow_reads(
// CHECK-SAME: merge = array<i32: 16, 8, 1>
kernel.func @narrow_reads(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 64 outputs in registers, from tiles 16 deep}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c63 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Two sums for each output leave room for half as many outputs.
// CHECK-LABEL: @two_sums(
// CHECK-SAME: merge = array<i32: 16, 8, 1>
kernel.func @two_sums(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 64 outputs in registers, from tiles 16 deep}}
  %total:2 = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0, %most = %c0) -> (i32, i32) : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    %larger = arith.maxui %most, %term : i32
    scf.yield %next, %larger : i32, i32
  }
  %both = arith.subi %total#0, %total#1 : i32
  kernel.store %both, %out[%place] : i32, !buffer
  kernel.return
}

// A stage is unrolled, so a step of five ops gets shallower tiles.
// CHECK-LABEL: @long_step(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
kernel.func @long_step(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 128 outputs in registers, from tiles 8 deep}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %gap = arith.subi %left, %right : i32
    %square = arith.muli %gap, %gap : i32
    %cube = arith.muli %square, %gap : i32
    %term = arith.minui %cube, %square : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// No power of two is a whole number of these workgroups.
// CHECK-LABEL: @uneven_workgroup(
// CHECK-NOT: merge =
// expected-remark @below {{is a whole number of its workgroups}}
kernel.func @uneven_workgroup(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 6, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Sixteen steps repay a tile, and fifteen do not.
// CHECK-LABEL: @sixteen_steps(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
kernel.func @sixteen_steps(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 128}}
  %total = scf.for %k = %c0 to %c16 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @fifteen_steps(
// CHECK-NOT: merge =
// expected-remark @below {{too short to repay a tile}}
kernel.func @fifteen_steps(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c15 = arith.constant 15 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %total = scf.for %k = %c0 to %c15 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %a[%i] : !input
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @two_deep(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
kernel.func @two_deep(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 128}}
  %total = scf.for %round = %c0 to %c3 step %c1 iter_args(%outer = %c0) -> i32 : i32 {
    %part = scf.for %step = %c0 to %c64 step %c1 iter_args(%sum = %outer) -> i32 : i32 {
      %k = arith.addi %round, %step : i32
      %i = arith.addi %row, %k : i32
      %line = arith.muli %k, %c64 : i32
      %j = arith.addi %line, %x : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    scf.yield %part : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @three_deep(
// CHECK-NOT: merge =
// expected-remark @below {{nested more than two deep, or follow each other}}
kernel.func @three_deep(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %total = scf.for %pass = %c0 to %c3 step %c1 iter_args(%outermost = %c0) -> i32 : i32 {
    %whole = scf.for %round = %c0 to %c3 step %c1 iter_args(%outer = %outermost) -> i32 : i32 {
      %part = scf.for %step = %c0 to %c64 step %c1 iter_args(%sum = %outer) -> i32 : i32 {
        %k = arith.addi %round, %step : i32
        %i = arith.addi %row, %k : i32
        %line = arith.muli %k, %c64 : i32
        %j = arith.addi %line, %x : i32
        %left = kernel.load %a[%i] : !input
        %right = kernel.load %b[%j] : !input
        %term = arith.muli %left, %right : i32
        %next = arith.addi %sum, %term : i32
        scf.yield %next : i32
      }
      scf.yield %part : i32
    }
    scf.yield %whole : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @side_by_side(
// CHECK-NOT: merge =
// expected-remark @below {{nested more than two deep, or follow each other}}
kernel.func @side_by_side(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %total = scf.for %round = %c0 to %c3 step %c1 iter_args(%outer = %c0) -> i32 : i32 {
    %part = scf.for %step = %c0 to %c64 step %c1 iter_args(%sum = %outer) -> i32 : i32 {
      %k = arith.addi %round, %step : i32
      %i = arith.addi %row, %k : i32
      %line = arith.muli %k, %c64 : i32
      %j = arith.addi %line, %x : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    %rest = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %part) -> i32 : i32 {
      %left = kernel.load %a[%k] : !input
      %next = arith.addi %sum, %left : i32
      scf.yield %next : i32
    }
    scf.yield %rest : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// With an op after it, the inner loop must fit one tile, which deepens up to 32.
// CHECK-LABEL: @rounds_of_32(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
kernel.func @rounds_of_32(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 128 outputs in registers, from tiles 32 deep}}
  %total = scf.for %round = %c0 to %c3 step %c1 iter_args(%outer = %c0) -> i32 : i32 {
    %part = scf.for %step = %c0 to %c32 step %c1 iter_args(%sum = %outer) -> i32 : i32 {
      %k = arith.addi %round, %step : i32
      %i = arith.addi %row, %k : i32
      %line = arith.muli %k, %c64 : i32
      %j = arith.addi %line, %x : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    %scaled = arith.muli %part, %c3 : i32
    scf.yield %scaled : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @rounds_of_33(
// CHECK-NOT: merge =
// expected-remark @below {{inner loop is too long for a tile}}
kernel.func @rounds_of_33(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c33 = arith.constant 33 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %total = scf.for %round = %c0 to %c3 step %c1 iter_args(%outer = %c0) -> i32 : i32 {
    %part = scf.for %step = %c0 to %c33 step %c1 iter_args(%sum = %outer) -> i32 : i32 {
      %k = arith.addi %round, %step : i32
      %i = arith.addi %row, %k : i32
      %line = arith.muli %k, %c64 : i32
      %j = arith.addi %line, %x : i32
      %left = kernel.load %a[%i] : !input
      %right = kernel.load %b[%j] : !input
      %term = arith.muli %left, %right : i32
      %next = arith.addi %sum, %term : i32
      scf.yield %next : i32
    }
    %scaled = arith.muli %part, %c3 : i32
    scf.yield %scaled : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// The source's own tile gives way to the block's.
// CHECK-LABEL: @own_tile(
// CHECK-SAME: merge = array<i32: 16, 8, 1>
// CHECK-NOT: %tile
kernel.func @own_tile(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local_index
  %ly = kernel.id local y
  %mine = kernel.load %a[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  // expected-remark @below {{computes 128 by 64}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.xori %ly, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %tile[%i] : !tile
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// This one cannot go.
// CHECK-LABEL: @pinned_tile(
// CHECK-NOT: merge =
// expected-remark @below {{a barrier that is pinned}}
kernel.func @pinned_tile(%a: !input, %b: !input, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local_index
  %ly = kernel.id local y
  %mine = kernel.load %a[%me] : !input
  kernel.store %mine, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared> pinned
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.xori %ly, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %left = kernel.load %tile[%i] : !tile
    %right = kernel.load %b[%j] : !input
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Matrices take bytes that are extended alike, two of their depths at a time.
// CHECK-LABEL: @bytes(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
// CHECK: kernel.fragment_multiply
kernel.func @bytes(%a: !bytes, %b: !bytes, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 128 outputs on cooperative matrices, from tiles 64 deep}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %p = kernel.load %a[%i] : !bytes
    %q = kernel.load %b[%j] : !bytes
    %left = arith.extsi %p : i8 to i32
    %right = arith.extsi %q : i8 to i32
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @mixed_bytes(
// CHECK-SAME: merge = array<i32: 16, 8, 1>
// CHECK-NOT: fragment
kernel.func @mixed_bytes(%a: !bytes, %b: !bytes, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 64 outputs in registers}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %p = kernel.load %a[%i] : !bytes
    %q = kernel.load %b[%j] : !bytes
    %left = arith.extsi %p : i8 to i32
    %right = arith.extui %q : i8 to i32
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Zero is a byte too, and 300 is not.
// CHECK-LABEL: @bytes_or_zero(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
kernel.func @bytes_or_zero(%a: !bytes, %b: !bytes, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 128 outputs on cooperative matrices}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %p = kernel.load %a[%i] : !bytes
    %left = arith.extsi %p : i8 to i32
    %inside = arith.cmpi ult, %x, %c63 : i32
    %right = scf.if %inside -> i32 {
      %q = kernel.load %b[%j] : !bytes
      %wide = arith.extsi %q : i8 to i32
      scf.yield %wide : i32
    } else {
      scf.yield %c0 : i32
    }
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @bytes_or_more(
// CHECK-SAME: merge = array<i32: 16, 8, 1>
kernel.func @bytes_or_more(%a: !bytes, %b: !bytes, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %c64 = arith.constant 64 : i32
  %c300 = arith.constant 300 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  // expected-remark @below {{computes 128 by 64 outputs in registers}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %p = kernel.load %a[%i] : !bytes
    %left = arith.extsi %p : i8 to i32
    %inside = arith.cmpi ult, %x, %c63 : i32
    %right = scf.if %inside -> i32 {
      %q = kernel.load %b[%j] : !bytes
      %wide = arith.extsi %q : i8 to i32
      scf.yield %wide : i32
    } else {
      scf.yield %c300 : i32
    }
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Once the reads leave their branch, they are one, and no column is left.
// CHECK-LABEL: @column_only_in_test(
// CHECK-NOT: merge =
// expected-remark @below {{its factors are more than numbers that it reads}}
kernel.func @column_only_in_test(%a: !bytes, %b: !bytes, %out: !buffer) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %i = arith.addi %row, %k : i32
    %p = kernel.load %a[%i] : !bytes
    %left = arith.extsi %p : i8 to i32
    %inside = arith.cmpi ult, %x, %c63 : i32
    %right = scf.if %inside -> i32 {
      %q = kernel.load %b[%k] : !bytes
      %wide = arith.extsi %q : i8 to i32
      scf.yield %wide : i32
    } else {
      %q = kernel.load %b[%k] : !bytes
      %wide = arith.extsi %q : i8 to i32
      scf.yield %wide : i32
    }
    %term = arith.muli %left, %right : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%place] : i32, !buffer
  kernel.return
}

// Matrices add in an order of their own, which a sum of floats must allow.
// CHECK-LABEL: @halves_in_any_order(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
kernel.func @halves_in_any_order(%a: !halves, %b: !halves, %out: !floats) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %zero = arith.constant 0.0 : f32
  // expected-remark @below {{computes 128 by 128 outputs on cooperative matrices, from tiles 32 deep}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %zero) -> f32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %p = kernel.load %a[%i] : !halves
    %q = kernel.load %b[%j] : !halves
    %left = arith.extf %p : f16 to f32
    %right = arith.extf %q : f16 to f32
    %next = math.fma %left, %right, %sum fastmath<reassoc> : f32
    scf.yield %next : f32
  }
  kernel.store %total, %out[%place] : f32, !floats
  kernel.return
}

// CHECK-LABEL: @halves_in_order(
// CHECK-SAME: merge = array<i32: 16, 16, 1>
// CHECK-NOT: fragment
kernel.func @halves_in_order(%a: !halves, %b: !halves, %out: !floats) workgroup_size [8, 8, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = kernel.id global x
  %y = kernel.id global y
  %row = arith.muli %y, %c64 : i32
  %place = arith.addi %row, %x : i32
  %zero = arith.constant 0.0 : f32
  // expected-remark @below {{--fast-math allows them}}
  // expected-remark @below {{computes 128 by 128 outputs in registers}}
  %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sum = %zero) -> f32 : i32 {
    %i = arith.addi %row, %k : i32
    %line = arith.muli %k, %c64 : i32
    %j = arith.addi %line, %x : i32
    %p = kernel.load %a[%i] : !halves
    %q = kernel.load %b[%j] : !halves
    %left = arith.extf %p : f16 to f32
    %right = arith.extf %q : f16 to f32
    %next = math.fma %left, %right, %sum : f32
    scf.yield %next : f32
  }
  kernel.store %total, %out[%place] : f32, !floats
  kernel.return
}
