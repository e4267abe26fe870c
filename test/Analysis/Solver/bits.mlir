// RUN: kernelc check --races %s 2>/dev/null | FileCheck %s --match-full-lines
// Masks and shifts by what is known only at run time, between workgroups, where nothing is
// enumerated.

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<ui32, uniform, read>

// CHECK: butterfly: race-free
kernel.func @butterfly(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c20 = arith.constant 20 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ule, %n, %c20 : i32
  scf.if %test {
    %span = kernel.shli %c1, %n : i32
    %product = arith.muli %id, %c2 : i32
    %less = arith.subi %span, %c1 : i32
    %masked = arith.andi %id, %less : i32
    %low = arith.subi %product, %masked : i32
    kernel.store %id, %out[%low] : i32, !buffer
    %at = arith.addi %low, %span : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// A shift by the width gives no power, but zero.
// CHECK-NEXT: shifted_away: race
kernel.func @shifted_away(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c31 = arith.constant 31 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ult, %c31, %n : i32
  scf.if %test {
    %shifted = kernel.shli %c1, %n : i32
    %at = arith.muli %id, %shifted : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: tested_to_be_a_power: race-free
kernel.func @tested_to_be_a_power(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c65536 = arith.constant 65536 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ult, %c0, %n : i32
  %test2 = arith.cmpi ule, %n, %c65536 : i32
  %both = arith.andi %test, %test2 : i1
  %less = arith.subi %n, %c1 : i32
  %masked = arith.andi %n, %less : i32
  %test3 = arith.cmpi eq, %masked, %c0 : i32
  %both2 = arith.andi %both, %test3 : i1
  scf.if %both2 {
    %product = arith.muli %id, %c2 : i32
    %less2 = arith.subi %n, %c1 : i32
    %masked2 = arith.andi %id, %less2 : i32
    %low = arith.subi %product, %masked2 : i32
    kernel.store %id, %out[%low] : i32, !buffer
    %at = arith.addi %low, %n : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: no_power: race
kernel.func @no_power(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c65536 = arith.constant 65536 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ult, %c0, %n : i32
  %test2 = arith.cmpi ule, %n, %c65536 : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %product = arith.muli %id, %c2 : i32
    %less = arith.subi %n, %c1 : i32
    %masked = arith.andi %id, %less : i32
    %low = arith.subi %product, %masked : i32
    kernel.store %id, %out[%low] : i32, !buffer
    %at = arith.addi %low, %n : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: partners: race-free
kernel.func @partners(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %partner = arith.xori %id, %n : i32
  %test = arith.cmpi ult, %id, %partner : i32
  scf.if %test {
    %read = kernel.load %out[%partner] : !buffer
    kernel.store %read, %out[%id] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: partners_both_write: race
kernel.func @partners_both_write(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %at = arith.xori %id, %n : i32
  %read = kernel.load %out[%at] : !buffer
  kernel.store %read, %out[%id] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: bits_are_stacked: race-free
kernel.func @bits_are_stacked(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %n = kernel.load %N[] : !uniform
  %product = arith.muli %group, %c8 : i32
  %masked = arith.andi %n, %c7 : i32
  %flipped = arith.xori %me, %masked : i32
  %at = arith.ori %product, %flipped : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: bits_overlap: race
kernel.func @bits_overlap(%out: !buffer) workgroup_size [8, 1, 1] {
  %c4 = arith.constant 4 : i32
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %product = arith.muli %group, %c4 : i32
  %at = arith.ori %product, %me : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// A signed shift rounds down, so -1 and 0 stay apart.
// CHECK-NEXT: halved_down: race-free
kernel.func @halved_down(%out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %test = arith.cmpi ult, %me, %c2 : i32
  scf.if %test {
    %product = arith.muli %group, %c2 : i32
    %less = arith.subi %me, %c1 : i32
    %shrs = kernel.shrsi %less, %c1 : i32
    %sum = arith.addi %product, %shrs : i32
    %at = arith.addi %sum, %c1 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: halved_toward_zero: race
kernel.func @halved_toward_zero(%out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %test = arith.cmpi ult, %me, %c2 : i32
  scf.if %test {
    %product = arith.muli %group, %c2 : i32
    %less = arith.subi %me, %c1 : i32
    %divs = kernel.divsi %less, %c2 : i32
    %sum = arith.addi %product, %divs : i32
    %at = arith.addi %sum, %c1 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}
