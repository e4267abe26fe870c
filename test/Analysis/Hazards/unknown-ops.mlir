// RUN: kernel-opt %s --allow-unregistered-dialect --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s

// An op without our interfaces touches all that it can reach, so no proof may
// pass over it. No run can show a race through it either.

!tile = !kernel.ref<array<64 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>

// CHECK-LABEL: given_memory: unknown
// CHECK-NEXT:    shared 'one': unknown
// CHECK-NEXT:      the 'test.fill' at line {{.*}} may meet the 'test.fill'
// CHECK-NEXT:    shared 'two': unknown
// CHECK-NEXT:      the 'test.fill' at line {{.*}} may meet the 'test.fill'
// CHECK-NEXT:    shared 'apart': race-free
kernel.func @given_memory() workgroup_size [64, 1, 1] {
  %one = kernel.shared "one" : !tile
  %two = kernel.shared "two" : !tile
  %apart = kernel.shared "apart" : !tile
  %me = kernel.id local x
  "test.fill"(%one, %two) : (!tile, !tile) -> ()
  kernel.store %me, %apart[%me] : i32, !tile
  kernel.return
}

// It may have memory of its own, so the kernel as a whole is never proven.
// CHECK-LABEL: given_input: unknown
// CHECK-NEXT:    storage 'apart': race-free
kernel.func @given_input(%in: !input, %apart: !buffer) workgroup_size [64, 1, 1] {
  "test.fill"(%in) : (!input) -> ()
  kernel.return
}

// One invocation runs it, and a barrier orders it like any write.
// CHECK-LABEL: ordered: unknown
// CHECK-NEXT:    shared 'tile': race-free
kernel.func @ordered() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %first = arith.cmpi eq, %me, %c0 : i32
  scf.if %first {
    "test.fill"(%tile) : (!tile) -> ()
  }
  kernel.barrier workgroup <shared>
  %seen = kernel.load %tile[%me] : !tile
  kernel.return
}

// CHECK-LABEL: not_ordered: unknown
// CHECK:         the 'test.fill' at line {{.*}} may meet the read of 'tile'
kernel.func @not_ordered() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %first = arith.cmpi eq, %me, %c0 : i32
  scf.if %first {
    "test.fill"(%tile) : (!tile) -> ()
  }
  %seen = kernel.load %tile[%me] : !tile
  kernel.return
}

// CHECK-LABEL: across_workgroups: unknown
// CHECK:         'test.fill' at line {{.*}}, in another workgroup
kernel.func @across_workgroups(%data: !buffer) workgroup_size [1, 1, 1] {
  "test.fill"(%data) : (!buffer) -> ()
  kernel.return
}

// A pure op makes a pointer, and another op writes through it.
// CHECK-LABEL: escapes: unknown
// CHECK-NEXT:    shared 'tile': unknown
kernel.func @escapes() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %address = builtin.unrealized_conversion_cast %tile : !tile to i64
  "test.poke"(%address) : (i64) -> ()
  kernel.return
}

// The view may be shifted, so each invocation's own index proves nothing.
// CHECK-LABEL: second_name: unknown
// CHECK-NEXT:    shared 'tile': unknown
kernel.func @second_name() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %view = builtin.unrealized_conversion_cast %tile : !tile to !tile
  %me = kernel.id local x
  kernel.store %me, %view[%me] : i32, !tile
  kernel.return
}

// A wide load has no effect only because its root is `read`.
// CHECK-LABEL: wide_view: unknown
// CHECK-NEXT:    storage 'data': unknown
kernel.func @wide_view(%data: !buffer) workgroup_size [64, 1, 1] {
  %view = builtin.unrealized_conversion_cast %data : !buffer to !input
  %i = kernel.id global x
  kernel.store %i, %data[%i] : i32, !buffer
  %pair:2 = kernel.wide_load %view[%i] : !input -> i32, i32
  kernel.return
}

// It may run its region twice, with no barrier between.
// CHECK-LABEL: holds_accesses: unknown
// CHECK-NEXT:    shared 'tile': unknown
kernel.func @holds_accesses() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  "test.repeat"() ({
  ^trip(%place: i32):
    kernel.store %place, %tile[%place] : i32, !tile
    "test.end"() : () -> ()
  }) : () -> ()
  kernel.return
}

// Equal operands need not give equal results, so the sum is not one to one.
// CHECK-LABEL: no_function: unknown
kernel.func @no_function() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %count = kernel.id workgroup_count x
  %shift = builtin.unrealized_conversion_cast %count : i32 to i32
  %me = kernel.id local x
  %place = arith.addi %me, %shift : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// CHECK-LABEL: function: race-free
kernel.func @function() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %count = kernel.id workgroup_count x
  %shift = math.ctpop %count : i32
  %me = kernel.id local x
  %place = arith.addi %me, %shift : i32
  kernel.store %me, %tile[%place] : i32, !tile
  kernel.return
}

// It might read the y of the workgroup, so there may be several rows.
// CHECK-LABEL: any_axis: unknown
// CHECK-NEXT:    storage 'data': unknown
kernel.func @any_axis(%data: !buffer) workgroup_size [64, 1, 1] {
  %value = "test.row"() : () -> i32
  %i = kernel.id global x
  kernel.store %value, %data[%i] : i32, !buffer
  kernel.return
}
