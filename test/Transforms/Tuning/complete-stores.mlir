// RUN: kernel-opt %s --kernel-complete-stores | FileCheck %s

// The interpreter would report a new race.
// DEFINE: %{run} = kernelc run %s --interpret --groups 1 --arg out=5,1,2,9,7,3,0,4 --print out
// RUN: for kernel in $(sed -n 's/^kernel.func @\([a-z_]*\).*/\1/p' %s); do \
// RUN:   %{run} --kernel $kernel -O0 > %t && \
// RUN:   %{run} --kernel $kernel --passes kernel-complete-stores | diff - %t || exit 1; \
// RUN: done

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

// Only a branch in the kernel's body is taken.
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
