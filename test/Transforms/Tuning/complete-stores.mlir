// RUN: kernel-opt %s --kernel-complete-stores | FileCheck %s

// The interpreter would report a new race.
// DEFINE: %{run} = kernelc run %s --interpret --groups 1 --arg out=5,1,2,9,7,3,0,4 --print out
// RUN: for kernel in $(sed -n 's/^kernel.func @\([a-z_]*\).*/\1/p' %s); do \
// RUN:   %{run} --kernel $kernel -O0 > %t && \
// RUN:   %{run} --kernel $kernel --passes kernel-complete-stores | diff - %t || exit 1; \
// RUN: done

// A twin is one kernel of this file after an edit.
// DEFINE: %{kernel} =
// DEFINE: %{edit} = sed -n '/^!/p; /^kernel.func @%{kernel}(/,/^}/p' %s | sed -E
// DEFINE: %{gives} = kernel-opt --kernel-complete-stores | FileCheck %s --check-prefix
// DEFINE: %{stays} = kernel-opt -o %t.mlir && kernel-opt %t.mlir --kernel-complete-stores | diff - %t.mlir

!buffer = !kernel.ref<array<? x i32>, storage>
!tile = !kernel.ref<array<8 x i32>, shared>
!pairs = !kernel.ref<array<16 x i32>, shared>

// EXAMPLE
// Where the test fails, the store puts back what was there.
// CHECK-LABEL: @keeps_least(
// CHECK: %[[MINE:.*]] = kernel.load %out
// CHECK: %[[FORMER:.*]] = kernel.load %tile[%[[ME:.*]]]
// CHECK: %[[LESS:.*]] = arith.cmpi ult, %[[MINE]], %[[FORMER]]
// CHECK: %[[LEAST:.*]] = arith.select %[[LESS]], %[[MINE]], %[[FORMER]]
// CHECK: kernel.store %[[LEAST]], %tile[%[[ME]]]
// CHECK-NOT: scf.if
kernel.func @keeps_least(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Nothing says what the place held: the load is of another array.
// CHECK-LABEL: @never_read(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @never_read(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %other = kernel.shared "other" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %other[%me] in_bounds : !tile
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// What was read is no longer there.
// CHECK-LABEL: @written_since(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @written_since(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] in_bounds : !tile
  %sum = arith.addi %former, %mine : i32
  kernel.store %sum, %tile[%me] in_bounds : i32, !tile
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Past a barrier, another invocation may have changed it.
// CHECK-LABEL: @barrier_since(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @barrier_since(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// A barrier keeps the neighbour from the new write.
// CHECK-LABEL: @neighbour_reads_later(
// CHECK-NOT: scf.if
// CHECK: arith.select
// CHECK-NOT: scf.if
kernel.func @neighbour_reads_later(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %far = arith.xori %me, %c1 : i32
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%far] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// No input is above 9, so the source has no race. A store that always happened
// would race with the neighbour's load.
// CHECK-LABEL: @neighbour_reads(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @neighbour_reads(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %far = arith.xori %me, %c1 : i32
  kernel.barrier workgroup <shared>
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ugt, %mine, %c9 : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%far] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// This barrier does not order shared memory.
// CHECK-LABEL: @storage_barrier(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @storage_barrier(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %far = arith.xori %me, %c1 : i32
  kernel.barrier workgroup <shared>
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ugt, %mine, %c9 : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  kernel.barrier workgroup <storage>
  %seen = kernel.load %tile[%far] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// The data decides whose element the last load reads.
// CHECK-LABEL: @reads_by_data(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @reads_by_data(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c7 = arith.constant 7 : i32
  %c9 = arith.constant 9 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %far = arith.andi %mine, %c7 : i32
  kernel.barrier workgroup <shared>
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ugt, %mine, %c9 : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%far] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// One access to the array is not known to be in range.
// CHECK-LABEL: @may_be_out_of_range(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @may_be_out_of_range(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] : !tile
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Another workgroup may touch an element of a buffer.
// CHECK-LABEL: @in_a_buffer(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %out
kernel.func @in_a_buffer(%out: !buffer) workgroup_size [8, 1, 1] {
  %me = kernel.id local x
  kernel.barrier workgroup <shared>
  %former = kernel.load %out[%me] : !buffer
  %less = arith.cmpi ult, %me, %former : i32
  scf.if %less {
    kernel.store %me, %out[%me] : i32, !buffer
  }
  kernel.return
}

// The other arm has an effect of its own.
// CHECK-LABEL: @other_arm(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @other_arm(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  } else {
    kernel.store %former, %out[%me] : i32, !buffer
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// So has this one, beside its store.
// CHECK-LABEL: @other_effect(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @other_effect(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ult, %mine, %former : i32
  scf.if %less {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
    %old = kernel.atomic add device %out[%me] (%mine) : !buffer
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Where the id decides the test, it is known already who sees the store.
// CHECK-LABEL: @test_of_the_id(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @test_of_the_id(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] in_bounds : !tile
  %sum = arith.addi %former, %mine : i32
  %less = arith.cmpi ult, %me, %c3 : i32
  scf.if %less {
    kernel.store %sum, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// A branch in a loop is not taken.
// CHECK-LABEL: @in_a_loop(
// CHECK: scf.if
// CHECK-NEXT: kernel.store %{{.*}}, %tile
kernel.func @in_a_loop(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  scf.for %i = %c0 to %c9 step %c1 : i32 {
    %former = kernel.load %tile[%me] in_bounds : !tile
    %less = arith.cmpi ult, %mine, %former : i32
    scf.if %less {
      kernel.store %mine, %tile[%me] in_bounds : i32, !tile
    }
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Each store of a swap keeps its own former value.
// CHECK-LABEL: @swap(
// CHECK-NOT: scf.if
// CHECK: arith.select
// CHECK-NOT: scf.if
kernel.func @swap(%out: !buffer) workgroup_size [8, 1, 1] {
  %pairs = kernel.shared "pairs" : !pairs
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  %left = arith.muli %me, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %mine, %pairs[%left] in_bounds : i32, !pairs
  kernel.store %me, %pairs[%right] in_bounds : i32, !pairs
  %a = kernel.load %pairs[%left] in_bounds : !pairs
  %b = kernel.load %pairs[%right] in_bounds : !pairs
  %less = arith.cmpi ult, %b, %a : i32
  scf.if %less {
    kernel.store %b, %pairs[%left] in_bounds : i32, !pairs
    kernel.store %a, %pairs[%right] in_bounds : i32, !pairs
  }
  %seen = kernel.load %pairs[%right] in_bounds : !pairs
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// Only one of the two places was read, so the other is read now.
// CHECK-LABEL: @one_place_read(
// CHECK-NOT: scf.if
// CHECK-COUNT-2: arith.select
kernel.func @one_place_read(%out: !buffer) workgroup_size [8, 1, 1] {
  %pairs = kernel.shared "pairs" : !pairs
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  %left = arith.muli %me, %c2 : i32
  %right = arith.addi %left, %c1 : i32
  kernel.store %mine, %pairs[%left] in_bounds : i32, !pairs
  kernel.store %me, %pairs[%right] in_bounds : i32, !pairs
  %a = kernel.load %pairs[%left] in_bounds : !pairs
  %b = arith.addi %me, %c1 : i32
  %less = arith.cmpi ult, %b, %a : i32
  scf.if %less {
    kernel.store %b, %pairs[%left] in_bounds : i32, !pairs
    kernel.store %a, %pairs[%right] in_bounds : i32, !pairs
  }
  %seen = kernel.load %pairs[%right] in_bounds : !pairs
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// A step towards a maximum and its place. The test of the id keeps the upper half
// from the elements that the lower half reads, and stays.
// CHECK-LABEL: @under_a_guard(
// CHECK: scf.if
// CHECK-NOT: scf.if
// CHECK: %[[VALUE:.*]] = arith.select %[[BEATS:[0-9]+]]
// CHECK-NEXT: kernel.store %[[VALUE]], %tile
// CHECK-NEXT: %[[THEIRS:.*]] = kernel.load %places
// CHECK-NEXT: %[[OWN:.*]] = kernel.load %places[%local_x]
// CHECK-NEXT: %[[PLACE:.*]] = arith.select %[[BEATS]], %[[THEIRS]], %[[OWN]]
// CHECK-NEXT: kernel.store %[[PLACE]], %places[%local_x]
// REDEFINE: %{kernel} = under_a_guard

// In the other arm, the test lets in those for whom it fails.
// RUN: %{edit} 's/ult, %%me/uge, %%me/; s/if %%plays \{/& } else {/' | %{gives} GUARD
// GUARD: scf.if
// GUARD-NOT: scf.if

// The fifth invocation has an element that the first reads.
// RUN: %{edit} 's/ult, %%me/ule, %%me/' | %{stays}

// So it may, if the data decides who plays.
// RUN: %{edit} 's/ult, %%me/ult, %%mine/' | %{stays}

// Two invocations might now touch one element of the second array.
// RUN: %{edit} 's/load %%places\[%%far/load %%places[%%c0/' | %{stays}
kernel.func @under_a_guard(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %places = kernel.shared "places" : !tile
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %far = arith.xori %me, %c4 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.store %me, %places[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %plays = arith.cmpi ult, %me, %c4 : i32
  scf.if %plays {
    %a = kernel.load %tile[%me] in_bounds : !tile
    %b = kernel.load %tile[%far] in_bounds : !tile
    %beats = arith.cmpi ugt, %b, %a : i32
    scf.if %beats {
      kernel.store %b, %tile[%me] in_bounds : i32, !tile
      %theirs = kernel.load %places[%far] in_bounds : !tile
      kernel.store %theirs, %places[%me] in_bounds : i32, !tile
    }
  }
  kernel.barrier workgroup <shared>
  %value = kernel.load %tile[%me] in_bounds : !tile
  %place = kernel.load %places[%me] in_bounds : !tile
  %high = arith.shli %value, %c4 : i32
  %both = arith.ori %high, %place : i32
  kernel.store %both, %out[%me] : i32, !buffer
  kernel.return
}

// The branch only reads the second array.
// CHECK-LABEL: @reads_another(
// CHECK-NOT: scf.if
// CHECK: arith.select
// CHECK-NOT: scf.if
// REDEFINE: %{kernel} = reads_another

// A new read may race too, here with the neighbour's store.
// RUN: %{edit} 's/%%other\[%%own/%%other[%%near/' | %{stays}

// Only the test may have kept this index in range, though each has its own.
// RUN: %{edit} 's/%%other\[%%own/%%other[%%past/' | %{stays}

// A division by zero is undefined, and the test may rule it out.
// RUN: %{edit} 's/arith.addi %%weight, %%mine/arith.divui %%weight, %%mine/' | %{stays}

// With its two accesses, its sum, its yield and itself, a branch may have 32 ops.
// DEFINE: %{pad} = awk '/%%sum =/ { while (n--) print "%%pad" n + 1, "= arith.muli %%mine, %%mine : i32" } 1'
// RUN: %{edit} '' | %{pad} n=27 | %{gives} GOES
// RUN: %{edit} '' | %{pad} n=28 | %{stays}
// GOES-NOT: scf.if
// GOES: arith.select
// GOES-NOT: scf.if
kernel.func @reads_another(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %other = kernel.shared "other" : !pairs
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %me = kernel.id local x
  %near = arith.xori %me, %c1 : i32
  %own = arith.addi %me, %c8 : i32
  %past = arith.addi %own, %c1 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  kernel.store %mine, %other[%me] in_bounds : i32, !pairs
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ult, %former, %mine : i32
  scf.if %less {
    %weight = kernel.load %other[%own] in_bounds : !pairs
    %sum = arith.addi %weight, %mine : i32
    kernel.store %sum, %tile[%me] in_bounds : i32, !tile
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}

// The second arm's store must keep what the first has just stored, and not what
// was read before the branch.
// CHECK-LABEL: @both_arms(
// CHECK: %[[LESS:.*]] = arith.cmpi
// CHECK-NOT: scf.if
// CHECK: kernel.store %{{.*}}, %tile
// CHECK: %[[FIRST:.*]] = kernel.load %tile
// CHECK-NEXT: %[[SECOND:.*]] = arith.select %[[LESS]], %[[FIRST]],
// CHECK-NEXT: kernel.store %[[SECOND]], %tile
// CHECK-NOT: scf.if
kernel.func @both_arms(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %former = kernel.load %tile[%me] in_bounds : !tile
  %less = arith.cmpi ult, %mine, %former : i32
  %given = scf.if %less -> i32 {
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
    scf.yield %former : i32
  } else {
    %sum = arith.addi %mine, %former : i32
    kernel.store %sum, %tile[%me] in_bounds : i32, !tile
    scf.yield %mine : i32
  }
  %seen = kernel.load %tile[%me] in_bounds : !tile
  %both = arith.muli %seen, %given : i32
  kernel.store %both, %out[%me] : i32, !buffer
  kernel.return
}

// A test that stops early has a load in its second half, which all now make.
// CHECK-LABEL: @stops_early(
// CHECK-NOT: scf.if
// CHECK: kernel.load %tile
// CHECK-NOT: scf.if
// REDEFINE: %{kernel} = stops_early

// With no load, or with a result that is no test, there is nothing to gain.
// RUN: %{edit} 's/kernel.load %%tile.*/arith.muli %%me, %%me : i32/' | %{stays}
// RUN: %{edit} 's/-> i1/-> i32/; s/yield .* : i1/yield %%mine : i32/; s/extui %%either.*/addi %%either, %%me : i32/' | %{stays}
kernel.func @stops_early(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %true = arith.constant true
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %me, %tile[%me] in_bounds : i32, !tile
  %large = arith.cmpi ugt, %mine, %c4 : i32
  %either = scf.if %large -> i1 {
    scf.yield %true : i1
  } else {
    %own = kernel.load %tile[%me] in_bounds : !tile
    %same = arith.cmpi eq, %own, %mine : i32
    scf.yield %same : i1
  }
  %answer = arith.extui %either : i1 to i32
  kernel.store %answer, %out[%me] : i32, !buffer
  kernel.return
}

// `if (plays && b > a)`. Once the second branch is inside the first, the test of
// the id is seen to keep the upper half away.
// CHECK-LABEL: @two_tests(
// CHECK: scf.if
// CHECK-NOT: scf.if
// CHECK: arith.select
// CHECK-NEXT: kernel.store %{{.*}}, %tile
// CHECK-NOT: scf.if
// REDEFINE: %{kernel} = two_tests

// Those who fail the first test enter the second branch.
// RUN: %{edit} 's/constant false/constant true/' | %{stays}

// They have an arm of their own.
// RUN: %{edit} 's/if %%wins \{/& } else {/' | %{stays}

// Something stands between the two, which the second would pass.
// RUN: %{edit} '/if %%wins/i kernel.store %%me, %%tile[%%me] in_bounds : i32, !tile' | %{stays}

// The test has another use, or the first branch another result.
// RUN: %{edit} '/kernel.return/i %%flag = arith.extui %%wins : i1 to i32' | %{stays}
// RUN: %{edit} 's/%%wins = (.*) i1/%%wins, %%more = \1 (i1, i1)/; s/yield (.*) : i1/yield \1, \1 : i1, i1/' | %{stays}

// The second touches a buffer, so it would stay a branch anyhow.
// RUN: %{edit} '/if %%wins/a kernel.store %%me, %%out[%%me] : i32, !buffer' | %{stays}
kernel.func @two_tests(%out: !buffer) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %false = arith.constant false
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %far = arith.xori %me, %c4 : i32
  %mine = kernel.load %out[%me] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %plays = arith.cmpi ult, %me, %c4 : i32
  %wins = scf.if %plays -> i1 {
    %a = kernel.load %tile[%me] in_bounds : !tile
    %b = kernel.load %tile[%far] in_bounds : !tile
    %beats = arith.cmpi ugt, %b, %a : i32
    scf.yield %beats : i1
  } else {
    scf.yield %false : i1
  }
  scf.if %wins {
    %better = kernel.load %tile[%far] in_bounds : !tile
    kernel.store %better, %tile[%me] in_bounds : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] in_bounds : !tile
  kernel.store %seen, %out[%me] : i32, !buffer
  kernel.return
}
