// RUN: kernelc check --races %s 2>/dev/null | FileCheck %s --match-full-lines
// A precondition is a fact, in which nothing wraps. A kernel that is unknown races only where an
// index wraps.

!buffer = !kernel.ref<array<? x i32>, storage>
!tile = !kernel.ref<array<256 x i32>, shared>
!cell = !kernel.ref<i32, shared>
!uniform = !kernel.ref<ui32, uniform, read>
!signed = !kernel.ref<i32, uniform, read>

// CHECK: fits_its_buffer: race-free
kernel.func @fits_its_buffer(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [4, 4, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<at_most(mul(scalar(W), scalar(H)), length(out))>]} {
  %id = kernel.id global x
  %w = kernel.load %W[] : !uniform
  %row = kernel.id global y
  %h = kernel.load %H[] : !uniform
  %test = arith.cmpi ult, %id, %w : i32
  %test2 = arith.cmpi ult, %row, %h : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %product = arith.muli %row, %w : i32
    %at = arith.addi %product, %id : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// No 64 bits hold this product.
// CHECK-NEXT: volume_fits: race-free
kernel.func @volume_fits(%W: !uniform, %H: !uniform, %N: !uniform, %out: !buffer) workgroup_size [2, 2, 2]
    attributes {kernel.preconditions = [
      #kernel.precondition<at_most(mul(mul(scalar(W), scalar(H)), scalar(N)), length(out))>]} {
  %id = kernel.id global x
  %w = kernel.load %W[] : !uniform
  %row = kernel.id global y
  %h = kernel.load %H[] : !uniform
  %layer = kernel.id global z
  %n = kernel.load %N[] : !uniform
  %test = arith.cmpi ult, %id, %w : i32
  %test2 = arith.cmpi ult, %row, %h : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %layer, %n : i32
  %both2 = arith.andi %both, %test3 : i1
  scf.if %both2 {
    %product = arith.muli %h, %layer : i32
    %sum = arith.addi %row, %product : i32
    %product2 = arith.muli %w, %sum : i32
    %at = arith.addi %id, %product2 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: other_size_fits: unknown
kernel.func @other_size_fits(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [4, 4, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<at_most(scalar(H), length(out))>]} {
  %id = kernel.id global x
  %w = kernel.load %W[] : !uniform
  %row = kernel.id global y
  %h = kernel.load %H[] : !uniform
  %test = arith.cmpi ult, %id, %w : i32
  %test2 = arith.cmpi ult, %row, %h : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %product = arith.muli %row, %w : i32
    %at = arith.addi %product, %id : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: unsigned_has_a_least: race-free
kernel.func @unsigned_has_a_least(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<at_most(scalar(N), 100)>]} {
  %c8 = arith.constant 8 : i32
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %sum = arith.addi %n, %c8 : i32
  %product = arith.muli %group, %sum : i32
  %at = arith.addi %product, %me : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: signed_has_none: race
kernel.func @signed_has_none(%M: !signed, %out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<at_most(scalar(M), 100)>]} {
  %c8 = arith.constant 8 : i32
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %m = kernel.load %M[] : !signed
  %me = kernel.id local x
  %sum = arith.addi %m, %c8 : i32
  %product = arith.muli %group, %sum : i32
  %at = arith.addi %product, %me : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: one_workgroup: race-free
kernel.func @one_workgroup(%out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<equal(workgroup_count(0), 1)>]} {
  %id = kernel.id global x
  %me = kernel.id local x
  kernel.store %id, %out[%me] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: one_of_two: race
kernel.func @one_of_two(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<or(equal(workgroup_count(0), 1), equal(scalar(N), 5))>]} {
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %sum = arith.addi %id, %n : i32
  kernel.store %sum, %out[%me] : i32, !buffer
  kernel.return
}

// For -1, the remainder that rounds down is 7.
// CHECK-NEXT: rounds_down: race
kernel.func @rounds_down(%M: !signed) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<and(equal(floor_mod(scalar(M), 8), 7), less(scalar(M), 0))>]} {
  %cell = kernel.shared "cell" : !cell
  %me = kernel.id local x
  %m = kernel.load %M[] : !signed
  %sum = arith.addi %me, %m : i32
  kernel.store %sum, %cell[] : i32, !cell
  kernel.return
}

// CHECK-NEXT: rounds_toward_zero: race-free
kernel.func @rounds_toward_zero(%M: !signed) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<equal(rem(scalar(M), 8), 7)>]} {
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %m = kernel.load %M[] : !signed
  %me = kernel.id local x
  %test = arith.cmpi slt, %m, %c0 : i32
  scf.if %test {
    kernel.store %me, %cell[] : i32, !cell
  }
  kernel.return
}

// CHECK-NEXT: power: race-free
kernel.func @power(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<and(power_of_two(scalar(N)), at_most(scalar(N), 65536))>]} {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %product = arith.muli %id, %c2 : i32
  %less = arith.subi %n, %c1 : i32
  %masked = arith.andi %id, %less : i32
  %low = arith.subi %product, %masked : i32
  kernel.store %id, %out[%low] : i32, !buffer
  %at = arith.addi %low, %n : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: short_shift: race-free
kernel.func @short_shift(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<and(equal(shift(1, scalar(N)), 8), at_most(scalar(N), 10))>]} {
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %shifted = kernel.shli %group, %n : i32
  %at = arith.addi %shifted, %me : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// It holds for 100, which no term of 64 bits can tell.
// CHECK-NEXT: long_shift: race
kernel.func @long_shift(%N: !uniform) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<less(1000, shift(1, scalar(N)))>]} {
  %cell = kernel.shared "cell" : !cell
  %c100 = arith.constant 100 : i32
  %n = kernel.load %N[] : !uniform
  %me = kernel.id local x
  %test = arith.cmpi eq, %n, %c100 : i32
  scf.if %test {
    kernel.store %me, %cell[] : i32, !cell
  }
  kernel.return
}

// The test leaves one value, but only where it holds.
// CHECK-NEXT: settled_within_a_test: race
kernel.func @settled_within_a_test(%N: !uniform) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c8 = arith.constant 8 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %me = kernel.id local x
  %test = arith.cmpi eq, %n, %c8 : i32
  scf.if %test {
    %at = arith.muli %me, %n : i32
    kernel.store %id, %tile[%at] : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %at2 = arith.muli %me, %n : i32
  kernel.store %id, %tile[%at2] : i32, !tile
  kernel.return
}
