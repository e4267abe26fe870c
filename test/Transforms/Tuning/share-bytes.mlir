// RUN: kernel-opt %s --kernel-share-bytes | FileCheck %s
// RUN: kernel-opt %s --kernel-share-bytes --remarks-filter='.*' --mlir-disable-threading -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY --implicit-check-not=remark:
// RUN: kernelc run %s --interpret --passes kernel-share-bytes --kernel larger_guest --groups 1 --arg out=zeros:4 --print out | FileCheck %s --check-prefix=RESULT

!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>
!signal = !kernel.ref<i32, storage>
!tile = !kernel.ref<array<64 x i32>, shared>
!wide = !kernel.ref<array<128 x i32>, shared>
!grid = !kernel.ref<array<2 x array<64 x i32>>, shared>
!floats = !kernel.ref<array<64 x f32>, shared>

// EXAMPLE
// The middle barrier stands after the last use of one array and before the
// first use of the other, which needs no zeros.
// CHECK-LABEL: @in_turn(
// CHECK: kernel.shared "first" : <array<64 x i32>
// CHECK-NOT: kernel.shared
// WHY: remark: {{.*}}'second' takes the bytes that 'first' no longer needs
kernel.func @in_turn(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// The one array is flat, and has room for either.
// CHECK-LABEL: @larger_guest(
// CHECK: kernel.shared "first" : <array<128 x i32>
// CHECK-NOT: kernel.shared
// RESULT: out: 0 1 2 3
// WHY: remark: {{.*}}'second' takes the bytes that 'first' no longer needs
kernel.func @larger_guest(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !grid
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %a, %second[%c1, %me] in_bounds : i32, !grid
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%c1, %next] in_bounds : !grid
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// One invocation may write the second while another still reads the first.
// CHECK-LABEL: @no_barrier(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @no_barrier(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// This barrier does not order shared memory.
// CHECK-LABEL: @storage_barrier(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @storage_barrier(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <storage>
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// This one holds back only a subgroup.
// CHECK-LABEL: @subgroup_barrier(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @subgroup_barrier(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier subgroup <shared>
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// This one may not be passed.
// CHECK-LABEL: @barrier_in_branch(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @barrier_in_branch(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  %some = arith.cmpi ne, %n, %c0 : i32
  scf.if %some {
    kernel.barrier workgroup <shared>
  }
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// The first array is still needed at the end.
// CHECK-LABEL: @read_again(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @read_again(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  %again = kernel.load %first[%me] in_bounds : !tile
  kernel.store %b, %out[%again] : i32, !buffer
  kernel.return
}

// A hand-over may order accesses otherwise than the text does.
// CHECK-LABEL: @hands_over(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @hands_over(%out: !buffer, %more: !buffer, %signal: !signal) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.fence workgroup <shared>
  %ticket = kernel.atomic add workgroup %signal[] (%c1) : !signal
  kernel.fence workgroup <shared>
  kernel.store %ticket, %more[%gid] : i32, !buffer
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// Nothing says that the second array reads only what it wrote.
// CHECK-LABEL: @needs_zeros(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @needs_zeros(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// An index past the end must give zero, and might land in the larger array.
// CHECK-LABEL: @host_out_of_range(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @host_out_of_range(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !wide
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%n] : !tile
  kernel.barrier workgroup <shared>
  kernel.store %a, %second[%me] in_bounds : i32, !wide
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !wide
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @guest_out_of_range(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @guest_out_of_range(%size: !uniform, %out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %a, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%n] : !tile
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}

// One array cannot hold both types.
// CHECK-LABEL: @other_words(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @other_words(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !floats
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %x = arith.sitofp %a : i32 to f32
  kernel.store %x, %second[%me] in_bounds : f32, !floats
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !floats
  %whole = arith.bitcast %b : f32 to i32
  kernel.store %whole, %out[%gid] : i32, !buffer
  kernel.return
}

// Merged workgroups could keep the second array once, but not the first.
// CHECK-LABEL: @common_to_workgroups(
// CHECK: kernel.shared "first"
// CHECK: kernel.shared "second"
kernel.func @common_to_workgroups(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %next = arith.xori %me, %c1 : i32
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%next] in_bounds : !tile
  kernel.barrier workgroup <shared>
  kernel.store %me, %second[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %b = kernel.load %second[%next] in_bounds : !tile
  kernel.store %b, %out[%a] : i32, !buffer
  kernel.return
}

// A vector is stored whole, so its array is not one of plain words.
// CHECK-LABEL: @whole_vector(
// CHECK-COUNT-2: kernel.shared
kernel.func @whole_vector(%out: !buffer) workgroup_size [64, 1, 1] {
  %first = kernel.shared "first" : !tile
  %second = kernel.shared "second" uninitialized : !kernel.ref<array<64 x vector<2xi32>>, shared>
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  kernel.store %gid, %first[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %a = kernel.load %first[%c0] in_bounds : !tile
  kernel.barrier workgroup <shared>
  %v = kernel.compose %a, %a : (i32, i32) -> vector<2xi32>
  kernel.store %v, %second[%me] in_bounds : vector<2xi32>, !kernel.ref<array<64 x vector<2xi32>>, shared>
  %b = kernel.load %second[%me, %c1] in_bounds : !kernel.ref<array<64 x vector<2xi32>>, shared>
  kernel.store %b, %out[%gid] : i32, !buffer
  kernel.return
}
