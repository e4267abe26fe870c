// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s
// Each kernel races just if its test can hold.

!flag = !kernel.ref<i32, shared>
!uniform = !kernel.ref<i32, uniform, read>

// The sum ranges from -2 to 1.
// CHECK: {{^}}range_wraps: {{(race|unknown)$}}
kernel.func @range_wraps(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c-2 = arith.constant -2 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %low = arith.andi %n, %c3 : i32
  %sum = arith.addi %low, %c-2 : i32
  %test = arith.cmpi ult, %sum, %c2 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}range_excludes: race-free
kernel.func @range_excludes(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c-2 = arith.constant -2 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %low = arith.andi %n, %c3 : i32
  %sum = arith.addi %low, %c-2 : i32
  %test = arith.cmpi eq, %sum, %c2 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}divided_by_zero: {{(race|unknown)$}}
kernel.func @divided_by_zero(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c100 = arith.constant 100 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %low = arith.andi %n, %c3 : i32
  %share = kernel.divui %c100, %low : i32
  %test = arith.cmpi eq, %share, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}divided_by_more: race-free
kernel.func @divided_by_more(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c100 = arith.constant 100 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %low = arith.andi %n, %c3 : i32
  %parts = arith.addi %low, %c1 : i32
  %share = kernel.divui %c100, %parts : i32
  %test = arith.cmpi eq, %share, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}least_by_minus_one: {{(race|unknown)$}}
kernel.func @least_by_minus_one(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c-2147483648 = arith.constant -2147483648 : i32
  %c-2 = arith.constant -2 : i32
  %c-1 = arith.constant -1 : i32
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %divisor = arith.select %some, %c-1, %c-2 : i32
  %share = kernel.divsi %c-2147483648, %divisor : i32
  %test = arith.cmpi slt, %share, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}shifted_out_left: {{(race|unknown)$}}
kernel.func @shifted_out_left(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %count = arith.andi %n, %c63 : i32
  %bit = kernel.shli %c1, %count : i32
  %test = arith.cmpi eq, %bit, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}shifted_out_right: {{(race|unknown)$}}
kernel.func @shifted_out_right(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c-1 = arith.constant -1 : i32
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %some = arith.cmpi ne, %n, %c0 : i32
  %count = arith.select %some, %c1, %c32 : i32
  %bit = kernel.shrui %c-1, %count : i32
  %test = arith.cmpi eq, %bit, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}shifted_within: race-free
kernel.func @shifted_within(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c-1 = arith.constant -1 : i32
  %c0 = arith.constant 0 : i32
  %c31 = arith.constant 31 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %count = arith.andi %n, %c31 : i32
  %bit = kernel.shrui %c-1, %count : i32
  %test = arith.cmpi eq, %bit, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}negative_remainder: {{(race|unknown)$}}
kernel.func @negative_remainder(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %rest = kernel.remsi %n, %c4 : i32
  %test = arith.cmpi slt, %rest, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}

// CHECK: {{^}}unsigned_remainder: race-free
kernel.func @unsigned_remainder(%size: !uniform) workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : !flag
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %me = kernel.id local x
  %n = kernel.load %size[] : !uniform
  %half = kernel.shrui %n, %c1 : i32
  %rest = kernel.remsi %half, %c4 : i32
  %test = arith.cmpi slt, %rest, %c0 : i32
  scf.if %test {
    kernel.store %me, %flag[] : i32, !flag
  }
  kernel.return
}
