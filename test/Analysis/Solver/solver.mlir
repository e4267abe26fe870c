// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s
// A kernel that stores to its flag races just if its test can hold. SolverTest.cpp holds the same
// steps against brute force.

!flag = !kernel.ref<i32, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// CHECK: {{^}}sum_wraps: {{(race|unknown)$}}
kernel.func @sum_wraps(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %next = arith.addi %n, %c1 : i32
  %test = arith.cmpi ult, %next, %n : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}sum_cannot_wrap: race-free
kernel.func @sum_cannot_wrap(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %next = arith.addi %n, %c1 : i32
  %wraps = arith.cmpi ult, %next, %n : i32
  %small = arith.cmpi ult, %n, %c100 : i32
  %test = arith.andi %wraps, %small : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}negative_is_large: {{(race|unknown)$}}
kernel.func @negative_is_large(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c5 = arith.constant 5 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %negative = arith.cmpi slt, %n, %c0 : i32
  %large = arith.cmpi ugt, %n, %c5 : i32
  %test = arith.andi %negative, %large : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}negative_is_not_small: race-free
kernel.func @negative_is_not_small(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c5 = arith.constant 5 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %negative = arith.cmpi slt, %n, %c0 : i32
  %small = arith.cmpi ult, %n, %c5 : i32
  %test = arith.andi %negative, %small : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// Twice 2^31 is zero.
// CHECK: {{^}}equal_by_wrapping: {{(race|unknown)$}}
kernel.func @equal_by_wrapping(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %twice = arith.muli %n, %c2 : i32
  %zero = arith.cmpi eq, %twice, %c0 : i32
  %test = arith.andi %zero, %some : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}never_equal: race-free
kernel.func @never_equal(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %twice = arith.muli %n, %c2 : i32
  %test = arith.cmpi eq, %twice, %c7 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// Each invocation has an offset of its own, which the solver must not take for one.
// CHECK: {{^}}offset_of_its_own: {{(race|unknown)$}}
kernel.func @offset_of_its_own(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  %place = arith.addi %gid, %mine : i32
  kernel.store %me, %out[%place] : i32, !buffer
  kernel.return
}

// CHECK: {{^}}offset_in_common: race-free
kernel.func @offset_in_common(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %place = arith.addi %gid, %n : i32
  kernel.store %me, %out[%place] : i32, !buffer
  kernel.return
}

// -1 over 2 is 0.
// CHECK: {{^}}quotient_toward_zero: {{(race|unknown)$}}
kernel.func @quotient_toward_zero(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %half = kernel.divsi %n, %c2 : i32
  %zero = arith.cmpi eq, %half, %c0 : i32
  %negative = arith.cmpi slt, %n, %c0 : i32
  %test = arith.andi %zero, %negative : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}quotient_below_zero: race-free
kernel.func @quotient_below_zero(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c-1 = arith.constant -1 : i32
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %half = kernel.divsi %n, %c2 : i32
  %zero = arith.cmpi eq, %half, %c0 : i32
  %negative = arith.cmpi slt, %n, %c-1 : i32
  %test = arith.andi %zero, %negative : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// 3 divides both 2^32 - 1 and the 0 that follows it.
// CHECK: {{^}}remainder_sees_wrapping: {{(race|unknown)$}}
kernel.func @remainder_sees_wrapping(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %next = arith.addi %n, %c1 : i32
  %rest = kernel.remui %n, %c3 : i32
  %next_rest = kernel.remui %next, %c3 : i32
  %test = arith.cmpi eq, %rest, %next_rest : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}remainder_ignores_wrapping: race-free
kernel.func @remainder_ignores_wrapping(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %next = arith.addi %n, %c1 : i32
  %rest = kernel.remui %n, %c4 : i32
  %next_rest = kernel.remui %next, %c4 : i32
  %test = arith.cmpi eq, %rest, %next_rest : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// Rows that do not overlap as numbers may do so modulo 2^32.
// CHECK: {{^}}product_wraps: {{(race|unknown)$}}
kernel.func @product_wraps(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %n = kernel.load %size[] : !uniform
  %test = arith.cmpi ult, %me, %n : i32
  scf.if %test {
    %row = arith.muli %wg, %n : i32
    %place = arith.addi %row, %me : i32
    kernel.store %me, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}product_fits: race-free
kernel.func @product_fits(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1000 = arith.constant 1000 : i32
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  %n = kernel.load %size[] : !uniform
  %inside = arith.cmpi ult, %me, %n : i32
  %narrow = arith.cmpi ult, %n, %c1000 : i32
  %low = arith.cmpi ult, %wg, %c1000 : i32
  %small = arith.andi %narrow, %low : i1
  %test = arith.andi %inside, %small : i1
  scf.if %test {
    %row = arith.muli %wg, %n : i32
    %place = arith.addi %row, %me : i32
    kernel.store %me, %out[%place] : i32, !buffer
  }
  kernel.return
}

// CHECK: {{^}}not_understood: {{(race|unknown)$}}
kernel.func @not_understood(%size: !uniform, %width: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c5 = arith.constant 5 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %mixed = arith.xori %n, %m : i32
  %test = arith.cmpi eq, %mixed, %c5 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}last_alternative: {{(race|unknown)$}}
kernel.func @last_alternative(%size: !uniform, %width: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %m = kernel.load %width[] : !uniform
  %one = arith.cmpi eq, %n, %m : i32
  %next = arith.addi %m, %c2 : i32
  %two = arith.cmpi eq, %n, %next : i32
  %any = arith.ori %one, %two : i1
  %differ = arith.cmpi ne, %n, %m : i32
  %test = arith.andi %any, %differ : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}no_alternative: race-free
kernel.func @no_alternative(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %one = arith.cmpi eq, %n, %c1 : i32
  %five = arith.cmpi eq, %n, %c5 : i32
  %any = arith.ori %one, %five : i1
  %large = arith.cmpi ugt, %n, %c7 : i32
  %test = arith.andi %any, %large : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}one_integer_between: {{(race|unknown)$}}
kernel.func @one_integer_between(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c6 = arith.constant 6 : i32
  %c1000 = arith.constant 1000 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %small = arith.cmpi ult, %n, %c1000 : i32
  %thrice = arith.muli %n, %c3 : i32
  %above = arith.cmpi uge, %thrice, %c4 : i32
  %below = arith.cmpi ule, %thrice, %c6 : i32
  %between = arith.andi %above, %below : i1
  %test = arith.andi %small, %between : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}no_integer_between: race-free
kernel.func @no_integer_between(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c1000 = arith.constant 1000 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %small = arith.cmpi ult, %n, %c1000 : i32
  %thrice = arith.muli %n, %c3 : i32
  %above = arith.cmpi uge, %thrice, %c4 : i32
  %below = arith.cmpi ule, %thrice, %c5 : i32
  %between = arith.andi %above, %below : i1
  %test = arith.andi %small, %between : i1
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}
