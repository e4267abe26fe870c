// RUN: kernel-opt %s --kernel-read-ahead | FileCheck %s

// The interpreter checks each promise of range. The limits are 7 and 6 units.
// DEFINE: %{run} = kernelc run %s --interpret --passes kernel-read-ahead --kernel wraps --groups 1 --arg out=0 --print out
// RUN: %{run} --arg size=0xE0000000 --arg in=1,2,3,4,5,6,7 | FileCheck %s --check-prefix=WRAPS
// RUN: %{run} --arg size=0xC0000000 --arg in=1,2,3,4 | FileCheck %s --check-prefix=STOPS

// Each value that waits holds a register, and there are 32 for that.
// DEFINE: %{repeat} = awk '/REPEAT$/ { while (n--) print; next } 1'
// DEFINE: %{why} = kernel-opt --kernel-read-ahead --remarks-filter=tuning --mlir-disable-threading -o /dev/null 2>&1
// RUN: %{repeat} n=32 %s | %{why} | grep -c 'is read while this one is in use' | grep -x 2
// RUN: %{repeat} n=33 %s | %{why} | grep 'the next tile would take too many registers'

!input = !kernel.ref<array<? x i32>, storage, read>
!output = !kernel.ref<i32, storage>
!uniform = !kernel.ref<ui32, uniform, read>

// In units of 2^29, the counter goes 0, 3, 6, and wraps to 1 and 4 before it
// comes to 7. So the sum that finds the next trip must wrap as the loop's does.
// CHECK-LABEL: @wraps(
// CHECK: scf.for unsigned %[[K:.*]] = %c0_i32 to %[[N:.*]] step %[[STEP:[^ ]*]]
// CHECK: %[[NEXT:.*]] = arith.addi %[[K]], %[[STEP]] : i32
// CHECK-NEXT: %[[MORE:.*]] = arith.cmpi ult, %[[NEXT]], %[[N]]
// CHECK-NEXT: arith.select %[[MORE]], %[[NEXT]], %[[K]]
// WRAPS: out: 14725{{$}}
// STOPS: out: 14{{$}}
kernel.func @wraps(%size: !uniform, %in: !input, %out: !output) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c10 = arith.constant 10 : i32
  %c29 = arith.constant 29 : i32
  %step = arith.constant 0x60000000 : i32
  %n = kernel.load %size[] : !uniform
  %digits = scf.for unsigned %k = %c0 to %n step %step iter_args(%before = %c0) -> i32 : i32 {
    %place = kernel.shrui %k, %c29 : i32
    %seen = kernel.load %in[%place] in_bounds : !input
    kernel.barrier workgroup <storage>
    %shifted = arith.muli %before, %c10 : i32
    %next = arith.addi %shifted, %seen : i32
    scf.yield %next : i32
  }
  kernel.store %digits, %out[] : i32, !output
  kernel.return
}

// CHECK-LABEL: @many_reads(
// CHECK: iter_args
kernel.func @many_reads(%size: !uniform, %in: !input) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %size[] : !uniform
  scf.for %k = %c0 to %n step %c1 : i32 {
    kernel.load %in[%k] : !input // REPEAT
    kernel.barrier workgroup <storage>
  }
  kernel.return
}
