// RUN: kernel-opt %s --kernel-read-ahead --remarks-filter=tuning --verify-diagnostics | FileCheck %s

// The interpreter checks each promise of range.
// DEFINE: %{run} = kernelc run %s --interpret --passes kernel-read-ahead --kernel promised --groups 1 --arg in=5,6,7,8 --arg out=zeros:4 --print out
// RUN: %{run} --arg first=1 --arg size=4 | FileCheck %s --check-prefix=SOME
// RUN: %{run} --arg first=9 --arg size=4 | FileCheck %s --check-prefix=NONE

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!uniform = !kernel.ref<i32, uniform, read>

// EXAMPLE
// Each trip reads for the next before it waits. The last reads its own again.
// CHECK-LABEL: @next_trip(
// CHECK: %[[ANY:.*]] = arith.cmpi slt, %c0_i32, %[[N:.*]] : i32
// CHECK: %[[FIRST:.*]] = scf.if %[[ANY]]
// CHECK-NEXT: kernel.load %in[%c0_i32]
// CHECK: scf.for %[[K:.*]] = %c0_i32 {{.*}} iter_args(%[[WAITING:.*]] = %[[FIRST]])
// CHECK: kernel.store %[[WAITING]]
// CHECK: %[[NEXT:.*]] = arith.addi %[[K]], %c1_i32
// CHECK: %[[MORE:.*]] = arith.cmpi slt, %[[NEXT]], %[[N]]
// CHECK: %[[PLACE:.*]] = arith.select %[[MORE]], %[[NEXT]], %[[K]]
// CHECK: %[[READ:.*]] = kernel.load %in[%[[PLACE]]]
// CHECK-NEXT: kernel.barrier
// CHECK-NEXT: scf.yield %[[READ]]
kernel.func @next_trip(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  // expected-remark @below {{the next tile is read while this one is in use}}
  scf.for %k = %c0 to %n step %c1 : i32 {
    %seen = kernel.load %in[%k] : !input
    kernel.store %seen, %out[%k] : i32, !buffer
    kernel.barrier workgroup <storage>
  }
  kernel.return
}

// Nothing is read for a trip that is not made, so the promise still holds.
// CHECK-LABEL: @promised(
// CHECK: scf.if
// CHECK-NEXT: kernel.load %in[{{.*}}] in_bounds
// SOME: out: 0 6 7 8
// NONE: out: 0 0 0 0
kernel.func @promised(%first: !uniform, %size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %start = kernel.load %first[] : !uniform
  // expected-remark @below {{the next tile is read while this one is in use}}
  scf.for %k = %start to %n step %c1 : i32 {
    %seen = kernel.load %in[%k] in_bounds : !input
    kernel.store %seen, %out[%k] : i32, !buffer
    kernel.barrier workgroup <storage>
  }
  kernel.return
}

// The tests for a trip compare as the loop does.
// CHECK-LABEL: @unsigned_counter(
// CHECK: arith.cmpi ult
// CHECK: scf.for unsigned
// CHECK: arith.cmpi ult
kernel.func @unsigned_counter(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  // expected-remark @below {{the next tile is read while this one is in use}}
  scf.for unsigned %k = %c0 to %n step %c1 : i32 {
    %seen = kernel.load %in[%k] : !input
    kernel.store %seen, %out[%k] : i32, !buffer
    kernel.barrier workgroup <storage>
  }
  kernel.return
}

// A guard goes with its read.
// CHECK-LABEL: @guarded(
// CHECK: %[[PLACE:.*]] = arith.select
// CHECK-NEXT: %[[EARLY:.*]] = arith.cmpi ult, %[[PLACE]], %c3_i32
// CHECK-NEXT: scf.if %[[EARLY]]
// CHECK-NEXT: kernel.load %in[%[[PLACE]]] in_bounds
kernel.func @guarded(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %n = kernel.load %size[] : !uniform
  // expected-remark @below {{the next tile is read while this one is in use}}
  scf.for %k = %c0 to %n step %c1 : i32 {
    %early = arith.cmpi ult, %k, %c3 : i32
    %seen = scf.if %early -> i32 {
      %element = kernel.load %in[%k] in_bounds : !input
      scf.yield %element : i32
    } else {
      scf.yield %c1 : i32
    }
    kernel.store %seen, %out[%k] : i32, !buffer
    kernel.barrier workgroup <storage>
  }
  kernel.return
}

// A trip writes what the next one reads.
// CHECK-LABEL: @writable(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load %in
// CHECK: kernel.return
kernel.func @writable(%size: !uniform, %in: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %seen = kernel.load %in[%k] : !buffer
    kernel.barrier workgroup <storage>
    %next = arith.addi %k, %c1 : i32
    kernel.store %seen, %in[%next] : i32, !buffer
  }
  kernel.return
}

// The index is carried from the trip before.
// CHECK-LABEL: @carried_index(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load %in
// CHECK: kernel.return
kernel.func @carried_index(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  %last = scf.for %k = %c0 to %n step %c1 iter_args(%place = %c0) -> i32 : i32 {
    %seen = kernel.load %in[%place] : !input
    kernel.store %seen, %out[%k] : i32, !buffer
    kernel.barrier workgroup <storage>
    scf.yield %seen : i32
  }
  kernel.return
}

// The index is in memory that a trip changes.
// CHECK-LABEL: @stored_index(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load %in
// CHECK: kernel.return
kernel.func @stored_index(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %place = kernel.load %out[%c0] : !buffer
    %seen = kernel.load %in[%place] : !input
    kernel.store %seen, %out[%k] : i32, !buffer
    kernel.barrier workgroup <storage>
  }
  kernel.return
}

// Only what comes before the first barrier fills a tile.
// CHECK-LABEL: @after_the_barrier(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load %in
// CHECK: kernel.return
kernel.func @after_the_barrier(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.barrier workgroup <storage>
    %seen = kernel.load %in[%k] : !input
    kernel.store %seen, %out[%k] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @no_barrier(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load %in
// CHECK: kernel.return
kernel.func @no_barrier(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %seen = kernel.load %in[%k] : !input
    kernel.store %seen, %out[%k] : i32, !buffer
  }
  kernel.return
}

// CHECK-LABEL: @volatile(
// CHECK-NOT: kernel.load %in
// CHECK: scf.for
// CHECK: kernel.load %in
// CHECK-NOT: kernel.load %in
// CHECK: kernel.return
kernel.func @volatile(%size: !uniform, %in: !input, %out: !buffer) workgroup_size [1, 1, 1] attributes {kernel.volatile} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    %seen = kernel.load %in[%k] : !input
    kernel.store %seen, %out[%k] : i32, !buffer
    kernel.barrier workgroup <storage>
  }
  kernel.return
}
