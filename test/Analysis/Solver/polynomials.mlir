// RUN: kernelc check --races %s 2>/dev/null | FileCheck %s --match-full-lines
// Each kernel that is proven stands beside one that lacks a condition of the proof. One that is
// unknown races only where an index wraps.

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<ui32, uniform, read>
!signed = !kernel.ref<i32, uniform, read>

// CHECK: rows: race-free
kernel.func @rows(%W: !uniform, %out: !buffer) workgroup_size [4, 4, 1] {
  %c4096 = arith.constant 4096 : i32
  %w = kernel.load %W[] : !uniform
  %id = kernel.id global x
  %row = kernel.id global y
  %test = arith.cmpi ule, %w, %c4096 : i32
  %test2 = arith.cmpi ult, %id, %w : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %product = arith.muli %row, %w : i32
    %at = arith.addi %product, %id : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: rows_touch: race
kernel.func @rows_touch(%W: !uniform, %out: !buffer) workgroup_size [4, 4, 1] {
  %c4096 = arith.constant 4096 : i32
  %w = kernel.load %W[] : !uniform
  %id = kernel.id global x
  %row = kernel.id global y
  %test = arith.cmpi ule, %w, %c4096 : i32
  %test2 = arith.cmpi ule, %id, %w : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %product = arith.muli %row, %w : i32
    %at = arith.addi %product, %id : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: rows_wrap: unknown
kernel.func @rows_wrap(%W: !uniform, %out: !buffer) workgroup_size [4, 4, 1] {
  %id = kernel.id global x
  %w = kernel.load %W[] : !uniform
  %row = kernel.id global y
  %test = arith.cmpi ult, %id, %w : i32
  scf.if %test {
    %product = arith.muli %row, %w : i32
    %at = arith.addi %product, %id : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// The stride is multiplied in twice.
// CHECK-NEXT: not_factored: race-free
kernel.func @not_factored(%PITCH: !signed, %out: !buffer) workgroup_size [8, 1, 1] {
  %c2 = arith.constant 2 : i32
  %c8 = arith.constant 8 : i32
  %c4096 = arith.constant 4096 : i32
  %pitch = kernel.load %PITCH[] : !signed
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %id = kernel.id global x
  %test = arith.cmpi sle, %c8, %pitch : i32
  %test2 = arith.cmpi sle, %pitch, %c4096 : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %product = arith.muli %group, %c2 : i32
    %product2 = arith.muli %product, %pitch : i32
    %start = arith.addi %product2, %me : i32
    kernel.store %id, %out[%start] : i32, !buffer
    %at = arith.addi %start, %pitch : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: negative_stride: race
kernel.func @negative_stride(%PITCH: !signed, %out: !buffer) workgroup_size [8, 1, 1] {
  %c_8 = arith.constant -8 : i32
  %c4096 = arith.constant 4096 : i32
  %pitch = kernel.load %PITCH[] : !signed
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %test = arith.cmpi sle, %c_8, %pitch : i32
  %test2 = arith.cmpi sle, %pitch, %c4096 : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %product = arith.muli %group, %pitch : i32
    %at = arith.addi %product, %me : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: volume: race-free
kernel.func @volume(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [2, 2, 2] {
  %c512 = arith.constant 512 : i32
  %w = kernel.load %W[] : !uniform
  %h = kernel.load %H[] : !uniform
  %id = kernel.id global x
  %row = kernel.id global y
  %layer = kernel.id global z
  %test = arith.cmpi ule, %w, %c512 : i32
  %test2 = arith.cmpi ule, %h, %c512 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %id, %w : i32
  %both2 = arith.andi %both, %test3 : i1
  %test4 = arith.cmpi ult, %row, %h : i32
  %both3 = arith.andi %both2, %test4 : i1
  %test5 = arith.cmpi ult, %layer, %c512 : i32
  %both4 = arith.andi %both3, %test5 : i1
  scf.if %both4 {
    %product = arith.muli %h, %layer : i32
    %sum = arith.addi %row, %product : i32
    %product2 = arith.muli %w, %sum : i32
    %at = arith.addi %id, %product2 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: volume_with_open_rows: race
kernel.func @volume_with_open_rows(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [2, 2, 2] {
  %c512 = arith.constant 512 : i32
  %w = kernel.load %W[] : !uniform
  %h = kernel.load %H[] : !uniform
  %id = kernel.id global x
  %row = kernel.id global y
  %layer = kernel.id global z
  %test = arith.cmpi ule, %w, %c512 : i32
  %test2 = arith.cmpi ule, %h, %c512 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %id, %w : i32
  %both2 = arith.andi %both, %test3 : i1
  %test4 = arith.cmpi ult, %row, %c512 : i32
  %both3 = arith.andi %both2, %test4 : i1
  %test5 = arith.cmpi ult, %layer, %c512 : i32
  %both4 = arith.andi %both3, %test5 : i1
  scf.if %both4 {
    %product = arith.muli %h, %layer : i32
    %sum = arith.addi %row, %product : i32
    %product2 = arith.muli %w, %sum : i32
    %at = arith.addi %id, %product2 : i32
    kernel.store %row, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: stride_is_a_sum: race-free
kernel.func @stride_is_a_sum(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [4, 4, 1] {
  %c1024 = arith.constant 1024 : i32
  %w = kernel.load %W[] : !uniform
  %h = kernel.load %H[] : !uniform
  %id = kernel.id global x
  %row = kernel.id global y
  %stride = arith.addi %w, %h : i32
  %test = arith.cmpi ule, %w, %c1024 : i32
  %test2 = arith.cmpi ule, %h, %c1024 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %id, %stride : i32
  %both2 = arith.andi %both, %test3 : i1
  scf.if %both2 {
    %product = arith.muli %row, %stride : i32
    %at = arith.addi %product, %id : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// A product is bounded by another, through its factor.
// CHECK-NEXT: share_of_each_workgroup: race-free
kernel.func @share_of_each_workgroup(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %n = kernel.load %N[] : !uniform
  %groups = kernel.id workgroup_count x
  %me = kernel.id local x
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %share = kernel.divui %n, %groups : i32
  %test = arith.cmpi ult, %me, %share : i32
  scf.if %test {
    %product = arith.muli %group, %share : i32
    %at = arith.addi %product, %me : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: shares_overlap: race
kernel.func @shares_overlap(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %n = kernel.load %N[] : !uniform
  %groups = kernel.id workgroup_count x
  %me = kernel.id local x
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %share = kernel.divui %n, %groups : i32
  %test = arith.cmpi ule, %me, %share : i32
  scf.if %test {
    %product = arith.muli %group, %share : i32
    %at = arith.addi %product, %me : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: transposed: race-free
kernel.func @transposed(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c4096 = arith.constant 4096 : i32
  %w = kernel.load %W[] : !uniform
  %h = kernel.load %H[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ult, %c0, %w : i32
  %test2 = arith.cmpi ule, %w, %c4096 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ule, %h, %c4096 : i32
  %both2 = arith.andi %both, %test3 : i1
  %quotient = kernel.divui %id, %w : i32
  %test4 = arith.cmpi ult, %quotient, %h : i32
  %both3 = arith.andi %both2, %test4 : i1
  scf.if %both3 {
    %rest = kernel.remui %id, %w : i32
    %product = arith.muli %rest, %h : i32
    %quotient2 = kernel.divui %id, %w : i32
    %at = arith.addi %product, %quotient2 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// A quotient by zero is zero, and so is the remainder.
// CHECK-NEXT: transposed_by_zero: race
kernel.func @transposed_by_zero(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c4096 = arith.constant 4096 : i32
  %w = kernel.load %W[] : !uniform
  %h = kernel.load %H[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ule, %w, %c4096 : i32
  %test2 = arith.cmpi ule, %h, %c4096 : i32
  %both = arith.andi %test, %test2 : i1
  %quotient = kernel.divui %id, %w : i32
  %test3 = arith.cmpi ult, %quotient, %h : i32
  %both2 = arith.andi %both, %test3 : i1
  scf.if %both2 {
    %rest = kernel.remui %id, %w : i32
    %product = arith.muli %rest, %h : i32
    %quotient2 = kernel.divui %id, %w : i32
    %at = arith.addi %product, %quotient2 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: divided_twice: race-free
kernel.func @divided_twice(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %w = kernel.load %W[] : !uniform
  %h = kernel.load %H[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ult, %c0, %w : i32
  %test2 = arith.cmpi ule, %w, %c64 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %c0, %h : i32
  %both2 = arith.andi %both, %test3 : i1
  %test4 = arith.cmpi ule, %h, %c64 : i32
  %both3 = arith.andi %both2, %test4 : i1
  scf.if %both3 {
    %product = arith.muli %w, %h : i32
    %quotient = kernel.divui %id, %product : i32
    %product2 = arith.muli %quotient, %h : i32
    %quotient2 = kernel.divui %id, %w : i32
    %rest = kernel.remui %quotient2, %h : i32
    %sum = arith.addi %product2, %rest : i32
    %product3 = arith.muli %sum, %w : i32
    %rest2 = kernel.remui %id, %w : i32
    %at = arith.addi %product3, %rest2 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: divided_by_another_product: race
kernel.func @divided_by_another_product(%W: !uniform, %H: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c64 = arith.constant 64 : i32
  %w = kernel.load %W[] : !uniform
  %h = kernel.load %H[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ult, %c0, %w : i32
  %test2 = arith.cmpi ule, %w, %c64 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %c0, %h : i32
  %both2 = arith.andi %both, %test3 : i1
  %test4 = arith.cmpi ule, %h, %c64 : i32
  %both3 = arith.andi %both2, %test4 : i1
  scf.if %both3 {
    %product = arith.muli %w, %w : i32
    %quotient = kernel.divui %id, %product : i32
    %product2 = arith.muli %quotient, %h : i32
    %quotient2 = kernel.divui %id, %w : i32
    %rest = kernel.remui %quotient2, %h : i32
    %sum = arith.addi %product2, %rest : i32
    %product3 = arith.muli %sum, %w : i32
    %rest2 = kernel.remui %id, %w : i32
    %at = arith.addi %product3, %rest2 : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// A test picks the larger of two, which is then at least either.
// CHECK-NEXT: larger_by_hand: race-free
kernel.func @larger_by_hand(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c8 = arith.constant 8 : i32
  %c4096 = arith.constant 4096 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %test = arith.cmpi ule, %n, %c4096 : i32
  scf.if %test {
    %test2 = arith.cmpi ult, %n, %c8 : i32
    %chosen = arith.select %test2, %c8, %n : i32
    %product = arith.muli %group, %chosen : i32
    %at = arith.addi %product, %me : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: smaller_by_hand: race
kernel.func @smaller_by_hand(%N: !uniform, %out: !buffer) workgroup_size [8, 1, 1] {
  %c8 = arith.constant 8 : i32
  %c4096 = arith.constant 4096 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %test = arith.cmpi ule, %n, %c4096 : i32
  scf.if %test {
    %test2 = arith.cmpi ult, %n, %c8 : i32
    %chosen = arith.select %test2, %n, %c8 : i32
    %product = arith.muli %group, %chosen : i32
    %at = arith.addi %product, %me : i32
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// Two reads of one element of constant memory give the same.
// CHECK-NEXT: same_entry: race-free
kernel.func @same_entry(%N: !uniform, %data: !input, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %group = kernel.id workgroup x
  %me = kernel.id local x
  %id = kernel.id global x
  %n = kernel.load %N[] : !uniform
  %test = arith.cmpi eq, %group, %c0 : i32
  %test2 = arith.cmpi ult, %me, %c2 : i32
  %both = arith.andi %test, %test2 : i1
  scf.if %both {
    %quotient = kernel.divui %me, %n : i32
    %product = arith.muli %quotient, %n : i32
    %at = kernel.divui %product, %c2 : i32
    %read = kernel.load %data[%at] : !input
    %product2 = arith.muli %read, %c2 : i32
    %at2 = arith.addi %product2, %me : i32
    kernel.store %id, %out[%at2] : i32, !buffer
  }
  kernel.return
}

// Accesses a multiple of the stride apart are one family, whose hull has them all.
// CHECK-NEXT: many_rows: race-free
kernel.func @many_rows(%PITCH: !signed, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c40 = arith.constant 40 : i32
  %c512 = arith.constant 512 : i32
  %pitch = kernel.load %PITCH[] : !signed
  %group = kernel.id workgroup x
  %id = kernel.id global x
  %me = kernel.id local x
  %test = arith.cmpi sle, %c8, %pitch : i32
  %test2 = arith.cmpi sle, %pitch, %c512 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %group, %c512 : i32
  %both2 = arith.andi %both, %test3 : i1
  scf.if %both2 {
    %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
      %goes_on = arith.cmpi ult, %i_now, %c40 : i32
      scf.condition(%goes_on) %i_now : i32
    } do {
    ^trip(%i_now: i32):
      %product = arith.muli %group, %c40 : i32
      %sum = arith.addi %product, %i_now : i32
      %product2 = arith.muli %sum, %pitch : i32
      %at = arith.addi %product2, %me : i32
      kernel.store %id, %out[%at] : i32, !buffer
      %i = arith.addi %i_now, %c1 : i32
      scf.yield %i : i32
    }
  }
  kernel.return
}

// CHECK-NEXT: one_row_too_many: race
kernel.func @one_row_too_many(%PITCH: !signed, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c40 = arith.constant 40 : i32
  %c41 = arith.constant 41 : i32
  %c512 = arith.constant 512 : i32
  %pitch = kernel.load %PITCH[] : !signed
  %group = kernel.id workgroup x
  %id = kernel.id global x
  %me = kernel.id local x
  %test = arith.cmpi sle, %c8, %pitch : i32
  %test2 = arith.cmpi sle, %pitch, %c512 : i32
  %both = arith.andi %test, %test2 : i1
  %test3 = arith.cmpi ult, %group, %c512 : i32
  %both2 = arith.andi %both, %test3 : i1
  scf.if %both2 {
    %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
      %goes_on = arith.cmpi ult, %i_now, %c41 : i32
      scf.condition(%goes_on) %i_now : i32
    } do {
    ^trip(%i_now: i32):
      %product = arith.muli %group, %c40 : i32
      %sum = arith.addi %product, %i_now : i32
      %product2 = arith.muli %sum, %pitch : i32
      %at = arith.addi %product2, %me : i32
      kernel.store %id, %out[%at] : i32, !buffer
      %i = arith.addi %i_now, %c1 : i32
      scf.yield %i : i32
    }
  }
  kernel.return
}
