// RUN: kernel-opt %s --kernel-expand-checks | FileCheck %s
// RUN: kernel-opt %s --kernel-expand-checks -o %t && kernel-opt %t --kernel-expand-checks | diff - %t

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!grid = !kernel.ref<array<3 x array<5 x i32>>, storage>
!picture = !kernel.ref<image<r32i>, image>
!word = !kernel.ref<i32, storage>
!real = !kernel.ref<f32, storage>
!evens = !kernel.ref<array<64 x i32>, storage>

// EXAMPLE
// Out of range, the load gives zero. The store has promised to be in range.
// CHECK-LABEL: @load(
// CHECK:         %[[LENGTH:.*]] = kernel.length %in
// CHECK-NEXT:    %[[INSIDE:.*]] = arith.cmpi ult, %global_x, %[[LENGTH]]
// CHECK:         %[[SEEN:.*]] = scf.if %[[INSIDE]]
// CHECK-NEXT:      kernel.load %in[%global_x] in_bounds
// CHECK:         else
// CHECK-NEXT:      scf.yield %c0_i32
// CHECK-NEXT:    }
// CHECK-NEXT:    kernel.store %[[SEEN]], %out[%global_x] in_bounds
kernel.func @load(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %i = kernel.id global x
  %seen = kernel.load %in[%i] : !input
  kernel.store %seen, %out[%i] in_bounds : i32, !buffer
  kernel.return
}

// Each index has its own length. What gives no value needs no other arm.
// CHECK-LABEL: @two_indices(
// CHECK:         %[[ROW:.*]] = arith.cmpi ult, %global_y, %c3_i32
// CHECK:         %[[COLUMN:.*]] = arith.cmpi ult, %global_x, %c5_i32
// CHECK-NEXT:    %[[BOTH:.*]] = arith.andi %[[COLUMN]], %[[ROW]]
// CHECK-NEXT:    scf.if %[[BOTH]] {
// CHECK-NEXT:      kernel.atomic {{.*}} in_bounds
// CHECK-NEXT:    }{{$}}
kernel.func @two_indices(%grid: !grid) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %y = kernel.id global y
  %old = kernel.atomic add device %grid[%y, %x] (%x) : !grid
  kernel.return
}

// CHECK-LABEL: @constant_in_range(
// CHECK-NOT:     scf.if
// CHECK:         kernel.load %grid[%c2_i32, %c2_i32] in_bounds
kernel.func @constant_in_range(%grid: !grid, %out: !word) workgroup_size [1, 1, 1] {
  %c2 = arith.constant 2 : i32
  %seen = kernel.load %grid[%c2, %c2] : !grid
  kernel.store %seen, %out[] : i32, !word
  kernel.return
}

// A driver may refuse this index even in dead code, so a promise does not save it.
// CHECK-LABEL: @constant_out_of_range(
// CHECK-NOT:     kernel.load
// CHECK:         kernel.store %c0_i32
kernel.func @constant_out_of_range(%grid: !grid, %out: !word) workgroup_size [1, 1, 1] {
  %c3 = arith.constant 3 : i32
  %seen = kernel.load %grid[%c3, %c3] in_bounds : !grid
  kernel.store %seen, %out[] : i32, !word
  kernel.return
}

// CHECK-LABEL: @texel(
// CHECK:         %[[WIDTH:.*]] = kernel.length %picture x
// CHECK-NEXT:    arith.cmpi ult, %global_x, %[[WIDTH]]
// CHECK-NEXT:    %[[HEIGHT:.*]] = kernel.length %picture y
// CHECK-NEXT:    arith.cmpi ult, %global_y, %[[HEIGHT]]
// CHECK:         scf.if
// CHECK-NEXT:      kernel.image_store {{.*}} in_bounds
kernel.func @texel(%picture: !picture) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %y = kernel.id global y
  kernel.image_store %picture[%x, %y] (%x, %x, %x, %x : i32, i32, i32, i32) : !picture
  kernel.return
}

// A run whose last element is out of range is read one element at a time.
// CHECK-LABEL: @run(
// CHECK:         %[[LAST:.*]] = arith.ori %global_x, %c1_i32
// CHECK:         arith.cmpi ult, %[[LAST]]
// CHECK:           kernel.wide_load %in[%global_x] in_bounds
// CHECK:         else
// CHECK-COUNT-2:   kernel.load %in[%{{.*}}] in_bounds
kernel.func @run(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %i = kernel.id global x
  %pair:2 = kernel.wide_load %in[%i] : !input -> i32, i32
  kernel.store %pair#0, %out[%pair#1] in_bounds : i32, !buffer
  kernel.return
}

// The load has promised that all of its elements are in range.
// CHECK-LABEL: @whole_run(
// CHECK-NOT:     scf.if
// CHECK:         kernel.wide_load
kernel.func @whole_run(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %i = kernel.id global x
  %pair:2 = kernel.wide_load %in[%i] in_bounds : !input -> i32, i32
  kernel.store %pair#0, %out[%pair#1] in_bounds : i32, !buffer
  kernel.return
}

// Neither 0 nor -1 reaches the device's division.
// CHECK-LABEL: @signed_quotient(
// CHECK:         %[[ZERO:.*]] = arith.cmpi eq, %global_y, %c0_i32
// CHECK:         %[[MINUS:.*]] = arith.cmpi eq, %global_y, %c-1_i32
// CHECK:         %[[EITHER:.*]] = arith.ori %[[ZERO]], %[[MINUS]]
// CHECK:         %[[SAFE:.*]] = arith.select %[[EITHER]], %c1_i32, %global_y
// CHECK-NEXT:    %[[PLAIN:.*]] = arith.divsi %global_x, %[[SAFE]]
// CHECK-NEXT:    %[[NEGATED:.*]] = arith.subi %c0_i32, %global_x
// CHECK-NEXT:    %[[SIGNED:.*]] = arith.select %[[MINUS]], %[[NEGATED]], %[[PLAIN]]
// CHECK-NEXT:    arith.select %[[ZERO]], %c0_i32, %[[SIGNED]]
kernel.func @signed_quotient(%out: !word) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %y = kernel.id global y
  %quotient = kernel.divsi %x, %y : i32
  kernel.store %quotient, %out[] : i32, !word
  kernel.return
}

// Only 0 is special here, and a remainder by 1 is 0 already.
// CHECK-LABEL: @unsigned_remainder(
// CHECK-NOT:     arith.constant -1
// CHECK:         %[[SAFE:.*]] = arith.select %{{.*}}, %c1_i32, %global_y
// CHECK-NEXT:    %[[PLAIN:.*]] = arith.remui %global_x, %[[SAFE]]
// CHECK-NEXT:    kernel.store %[[PLAIN]]
kernel.func @unsigned_remainder(%out: !word) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %y = kernel.id global y
  %remainder = kernel.remui %x, %y : i32
  kernel.store %remainder, %out[] : i32, !word
  kernel.return
}

// Harmless constants need no test.
// CHECK-LABEL: @constant_operands(
// CHECK-NOT:     arith.select
// CHECK:         arith.divui %global_x, %c7_i32
// CHECK-NEXT:    arith.remsi %{{.*}}, %c7_i32
// CHECK-NEXT:    arith.shrui %{{.*}}, %c7_i32
// CHECK-NEXT:    kernel.store
kernel.func @constant_operands(%out: !word) workgroup_size [8, 8, 1] {
  %c7 = arith.constant 7 : i32
  %x = kernel.id global x
  %quotient = kernel.divui %x, %c7 : i32
  %remainder = kernel.remsi %quotient, %c7 : i32
  %shifted = kernel.shrui %remainder, %c7 : i32
  kernel.store %shifted, %out[] : i32, !word
  kernel.return
}

// A long shift gives 0.
// CHECK-LABEL: @shift_left(
// CHECK:         %[[FITS:.*]] = arith.cmpi ule, %global_y, %c31_i32
// CHECK-NEXT:    %[[COUNT:.*]] = arith.select %[[FITS]], %global_y, %c31_i32
// CHECK-NEXT:    %[[PLAIN:.*]] = arith.shli %global_x, %[[COUNT]]
// CHECK:         arith.select %[[FITS]], %[[PLAIN]], %c0_i32
kernel.func @shift_left(%out: !word) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %y = kernel.id global y
  %shifted = kernel.shli %x, %y : i32
  kernel.store %shifted, %out[] : i32, !word
  kernel.return
}

// This one gives the sign, as a shift by 31 does.
// CHECK-LABEL: @shift_in_the_sign(
// CHECK:         %[[COUNT:.*]] = arith.select %{{.*}}, %global_y, %c31_i32
// CHECK-NEXT:    %[[PLAIN:.*]] = arith.shrsi %global_x, %[[COUNT]]
// CHECK-NEXT:    kernel.store %[[PLAIN]]
kernel.func @shift_in_the_sign(%out: !word) workgroup_size [8, 8, 1] {
  %x = kernel.id global x
  %y = kernel.id global y
  %shifted = kernel.shrsi %x, %y : i32
  kernel.store %shifted, %out[] : i32, !word
  kernel.return
}

// The tests are ordered, so a NaN fails all three and gives 0.
// CHECK-LABEL: @to_signed(
// CHECK:         %[[PLAIN:.*]] = arith.fptosi
// CHECK:         %[[ABOVE:.*]] = arith.cmpf ogt
// CHECK-NEXT:    arith.select %[[ABOVE]], %[[PLAIN]], %c0_i32
// CHECK:         %[[LOW:.*]] = arith.cmpf ole
// CHECK:         arith.select %[[LOW]], %c-2147483648_i32
// CHECK:         %[[HIGH:.*]] = arith.cmpf oge
// CHECK:         arith.select %[[HIGH]], %c2147483647_i32
kernel.func @to_signed(%in: !real, %out: !word) workgroup_size [1, 1, 1] {
  %x = kernel.load %in[] : !real
  %whole = kernel.fptosi %x : f32 to i32
  kernel.store %whole, %out[] : i32, !word
  kernel.return
}

// The least unsigned number is that 0. An f16 cannot hold the bound, so it is widened.
// CHECK-LABEL: @half_to_unsigned(
// CHECK:         %[[WIDE:.*]] = arith.extf %{{.*}} : f16 to f32
// CHECK-NEXT:    arith.fptoui %[[WIDE]]
// CHECK-NOT:     arith.cmpf ole
// CHECK:         %[[HIGH:.*]] = arith.cmpf oge, %[[WIDE]]
// CHECK:         arith.select %[[HIGH]], %c-1_i32
kernel.func @half_to_unsigned(%in: !kernel.ref<f16, storage>, %out: !word) workgroup_size [1, 1, 1] {
  %x = kernel.load %in[] : <f16, storage>
  %whole = kernel.fptoui %x : f16 to i32
  kernel.store %whole, %out[] : i32, !word
  kernel.return
}

// Proofs give the ops of `arith` our edge cases, so a device must too.
// CHECK-LABEL: @arith_unchecked(
// CHECK:         %[[COUNT:.*]] = arith.select
// CHECK-NEXT:    arith.shrui %{{.*}}, %[[COUNT]]
// CHECK:         arith.ori
// CHECK:         %[[DIVISOR:.*]] = arith.select
// CHECK-NEXT:    arith.remsi %{{.*}}, %[[DIVISOR]]
kernel.func @arith_unchecked(%out: !word) workgroup_size [1, 1, 1] {
  %x = kernel.load %out[] : !word
  %shifted = arith.shrui %x, %x : i32
  %rest = arith.remsi %x, %shifted : i32
  kernel.store %rest, %out[] : i32, !word
  kernel.return
}

// A choice that keeps only zero away is enough for an unsigned divisor alone.
// CHECK-LABEL: @arith_checked(
// CHECK:         %[[SAFE:.*]] = arith.select
// CHECK-NEXT:    arith.divui %{{.*}}, %[[SAFE]]
// CHECK:         %[[SAFER:.*]] = arith.select %{{.*}}, %{{.*}}, %[[SAFE]]
// CHECK-NEXT:    arith.divsi %{{.*}}, %[[SAFER]]
kernel.func @arith_checked(%out: !word) workgroup_size [1, 1, 1] {
  %x = kernel.load %out[] : !word
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %is_zero = arith.cmpi eq, %x, %c0 : i32
  %safe = arith.select %is_zero, %c1, %x : i32
  %unsigned = arith.divui %x, %safe : i32
  %signed = arith.divsi %unsigned, %safe : i32
  kernel.store %signed, %out[] : i32, !word
  kernel.return
}

// The branch gives zero as the check would, so one test serves for both.
// CHECK-LABEL: @joins_branch(
// CHECK: %[[INSIDE:.*]] = arith.cmpi ult, %global_x
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %{{.*}}, %[[INSIDE]]
// CHECK-NEXT: scf.if %[[BOTH]]
// CHECK-NEXT: kernel.load {{.*}}in_bounds
// CHECK-NOT: scf.if
kernel.func @joins_branch(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  %got = scf.if %some -> i32 {
    %seen = kernel.load %in[%gid] : !input
    scf.yield %seen : i32
  } else {
    scf.yield %c0 : i32
  }
  kernel.store %got, %out[%gid] in_bounds : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @store_joins_branch(
// CHECK: %[[INSIDE:.*]] = arith.cmpi ult, %global_x
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %{{.*}}, %[[INSIDE]]
// CHECK-NEXT: scf.if %[[BOTH]]
// CHECK-NEXT: kernel.store {{.*}}in_bounds
// CHECK-NOT: scf.if
kernel.func @store_joins_branch(%out: !buffer) workgroup_size [64, 1, 1] {
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  scf.if %some {
    kernel.store %gid, %out[%gid] : i32, !buffer
  }
  kernel.return
}

// Out of range the result must be zero, not one.
// CHECK-LABEL: @other_arm_gives_one(
// CHECK-NOT: arith.andi
// CHECK: scf.if
// CHECK: scf.if
kernel.func @other_arm_gives_one(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  %got = scf.if %some -> i32 {
    %seen = kernel.load %in[%gid] : !input
    scf.yield %seen : i32
  } else {
    scf.yield %c1 : i32
  }
  kernel.store %got, %out[%gid] in_bounds : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @arm_gives_other_value(
// CHECK-NOT: arith.andi
// CHECK: scf.if
// CHECK: scf.if
kernel.func @arm_gives_other_value(%out: !buffer) workgroup_size [64, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  %got = scf.if %some -> i32 {
    %seen = kernel.atomic add device %out[%gid] (%gid) : !buffer
    scf.yield %gid : i32
  } else {
    scf.yield %c0 : i32
  }
  kernel.store %got, %out[%gid] in_bounds : i32, !buffer
  kernel.return
}

// The second store does not depend on the check.
// CHECK-LABEL: @arm_does_more(
// CHECK-NOT: arith.andi
// CHECK: scf.if
// CHECK: scf.if
kernel.func @arm_does_more(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  scf.if %some {
    kernel.store %gid, %out[%gid] : i32, !buffer
    kernel.store %gid, %more[%gid] in_bounds : i32, !buffer
  }
  kernel.return
}

// A failed check must not lead into the other arm.
// CHECK-LABEL: @other_arm_stores(
// CHECK-NOT: arith.andi
// CHECK: scf.if
// CHECK: scf.if
kernel.func @other_arm_stores(%out: !buffer, %more: !buffer) workgroup_size [64, 1, 1] {
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  scf.if %some {
    kernel.store %gid, %out[%gid] : i32, !buffer
  } else {
    kernel.store %gid, %more[%gid] in_bounds : i32, !buffer
  }
  kernel.return
}

// In a buffer of even length, a pair is all in range or all out.
// CHECK-LABEL: @whole_run_joins_branch(
// CHECK: %[[INSIDE:.*]] = arith.cmpi ult, %global_x
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %{{.*}}, %[[INSIDE]]
// CHECK-NEXT: scf.if %[[BOTH]]
// CHECK-NEXT: kernel.wide_store {{.*}}in_bounds
// CHECK-NOT: scf.if
kernel.func @whole_run_joins_branch(%out: !evens) workgroup_size [64, 1, 1] {
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  scf.if %some {
    kernel.wide_store %out[%gid] (%gid, %gid : i32, i32) : !evens
  }
  kernel.return
}

// Here half of the pair may be in range, and is then stored alone.
// CHECK-LABEL: @ragged_run_in_branch(
// CHECK: scf.if
// CHECK: scf.if
// CHECK-NEXT: kernel.wide_store {{.*}} in_bounds
// CHECK-NEXT: else
// CHECK-COUNT-2: kernel.store {{.*}} in_bounds
kernel.func @ragged_run_in_branch(%out: !buffer) workgroup_size [64, 1, 1] {
  %c7 = arith.constant 7 : i32
  %gid = kernel.id global x
  %some = arith.cmpi ne, %gid, %c7 : i32
  scf.if %some {
    kernel.wide_store %out[%gid] (%gid, %gid : i32, i32) : !buffer
  }
  kernel.return
}
