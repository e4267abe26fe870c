// RUN: kernel-opt %s --kernel-spread-banks | FileCheck %s
// DEFINE: %{run} = kernelc run %s --interpret --passes kernel-spread-banks --groups 1 --arg out=zeros:2 --print out
// RUN: %{run} --kernel column_carries | FileCheck %s --check-prefix=CARRIES
// RUN: %{run} --kernel offset_wraps | FileCheck %s --check-prefix=WRAPS

!grid = !kernel.ref<array<1024 x i32>, shared>
!buffer = !kernel.ref<array<? x i32>, storage>
!uniform = !kernel.ref<i32, uniform, read>
!ragged = !kernel.ref<array<1000 x i32>, shared>

// EXAMPLE
// All 32 stores would go to one bank. A word of padding in each row spreads
// them.
// CHECK-LABEL: @column(
// CHECK: kernel.shared "grid" : <array<1056 x i32>
kernel.func @column(%out: !buffer) workgroup_size [32, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %place = arith.muli %me, %c32 : i32
  kernel.store %me, %grid[%place] in_bounds : i32, !grid
  kernel.barrier workgroup <shared>
  %seen = kernel.load %grid[%me] in_bounds : !grid
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// CHECK-LABEL: @grows_to_whole_rows(
// CHECK: kernel.shared "ragged" : <array<1056 x i32>
kernel.func @grows_to_whole_rows(%out: !buffer) workgroup_size [32, 1, 1] {
  %ragged = kernel.shared "ragged" : !ragged
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %place = arith.muli %me, %c32 : i32
  kernel.store %me, %ragged[%place] in_bounds : i32, !ragged
  kernel.barrier workgroup <shared>
  %seen = kernel.load %ragged[%me] in_bounds : !ragged
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// An index past the end must give zero, and might land in the padded array.
// CHECK-LABEL: @may_be_out_of_range(
// CHECK: kernel.shared "grid" : <array<1024 x i32>
kernel.func @may_be_out_of_range(%size: !uniform, %out: !buffer) workgroup_size [32, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %n = kernel.load %size[] : !uniform
  %place = arith.muli %me, %c32 : i32
  kernel.store %me, %grid[%place] in_bounds : i32, !grid
  kernel.barrier workgroup <shared>
  %seen = kernel.load %grid[%n] : !grid
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Invocation 1 reads 31 + 1, which is in the next row.
// CHECK-LABEL: @column_carries(
// CHECK: <array<1056 x i32>
// CARRIES: out: 0 1
kernel.func @column_carries(%out: !buffer) workgroup_size [32, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c31 = arith.constant 31 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %place = arith.muli %me, %c32 : i32
  kernel.store %me, %grid[%place] in_bounds : i32, !grid
  kernel.barrier workgroup <shared>
  %next = arith.addi %me, %c31 : i32
  %seen = kernel.load %grid[%next] in_bounds : !grid
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Invocation 1 reads 2^32 + 32, which is 32.
// CHECK-LABEL: @offset_wraps(
// CHECK: <array<1056 x i32>
// WRAPS: out: 0 1
kernel.func @offset_wraps(%out: !buffer) workgroup_size [32, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c2 = arith.constant 2 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %c1056 = arith.constant 1056 : i32
  %c65504 = arith.constant 65504 : i32
  %c65532 = arith.constant 65532 : i32
  %c65534 = arith.constant 65534 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %place = arith.muli %me, %c32 : i32
  kernel.store %me, %grid[%place] in_bounds : i32, !grid
  kernel.barrier workgroup <shared>
  %odd = kernel.remui %me, %c2 : i32
  %large = arith.muli %odd, %c65504 : i32
  %left = arith.andi %large, %c65534 : i32
  %right = arith.andi %large, %c65532 : i32
  %most = arith.muli %left, %c65504 : i32
  %rest = arith.muli %right, %c64 : i32
  %sum = arith.addi %most, %rest : i32
  %few = arith.muli %odd, %c1056 : i32
  %next = arith.addi %sum, %few : i32
  %seen = kernel.load %grid[%next] in_bounds : !grid
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Each invocation stores a run of four words, which must stay whole to become
// one store. So a row gains four words, where that of @column gains one.
// CHECK-LABEL: @runs_stay_whole(
// CHECK: kernel.shared "grid" : <array<1152 x i32>
kernel.func @runs_stay_whole(%out: !buffer) workgroup_size [32, 1, 1] {
  %grid = kernel.shared "grid" : !grid
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %first = arith.muli %me, %c32 : i32
  %second = arith.addi %first, %c1 : i32
  %third = arith.addi %second, %c1 : i32
  %fourth = arith.addi %third, %c1 : i32
  kernel.store %me, %grid[%first] in_bounds : i32, !grid
  kernel.store %gid, %grid[%second] in_bounds : i32, !grid
  kernel.store %me, %grid[%third] in_bounds : i32, !grid
  kernel.store %gid, %grid[%fourth] in_bounds : i32, !grid
  kernel.barrier workgroup <shared>
  %seen = kernel.load %grid[%me] in_bounds : !grid
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}
