// Where the cost model stops, and why.
// RUN: kernel-opt %s --kernel-coarsen --remarks-filter=tuning --verify-diagnostics -o /dev/null

// DEFINE: %{repeat} = awk '/REPEAT$/ { while (n--) print; next } 1'
// DEFINE: %{why} = kernel-opt --kernel-coarsen=factors=2 --remarks-filter=tuning --mlir-disable-threading -o /dev/null 2>&1
// RUN: %{repeat} n=2400 %s | %{why} | sed -n 1p | grep 'does the work of 2 by 1'
// RUN: %{repeat} n=2500 %s | %{why} | sed -n 1p | grep 'it has too much code as it is'

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!tile = !kernel.ref<array<64 x i32>, shared>
!large = !kernel.ref<array<2048 x i32>, shared>

// Nothing but its cost speaks against a grain of 2 here.
// expected-remark @below {{keeps its own work: more would save too little}}
kernel.func @exchange(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer // REPEAT
  kernel.return
}

// expected-remark @below {{keeps its own work: more would leave less than a subgroup}}
kernel.func @one_subgroup(%in: !input, %out: !buffer) workgroup_size [32, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !tile
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// expected-remark @below {{keeps its own work: more would leave too few invocations for its shared memory}}
kernel.func @large_tile(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !large
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] in_bounds : i32, !large
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !large
  kernel.store %seen, %out[%gid] : i32, !buffer
  kernel.return
}

// Merged workgroups would make one atomic of many.
// expected-remark @below {{merging workgroups pools its result}}
kernel.func @pooled(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %in[%gid] : !input
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %other = arith.xori %me, %c1 : i32
  %seen = kernel.load %tile[%other] in_bounds : !tile
  %old = kernel.atomic add device %out[%c1] (%seen) : !buffer
  kernel.return
}

// All workgroups fill the tile alike.
// expected-remark @below {{merging workgroups shares its tiles}}
kernel.func @common_tiles(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %total = scf.for %k = %c0 to %c256 step %c64 iter_args(%sum = %c0) -> i32 : i32 {
    %place = arith.addi %k, %me : i32
    %mine = kernel.load %in[%place] : !input
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
    kernel.barrier workgroup <shared>
    %other = arith.xori %me, %c1 : i32
    %seen = kernel.load %tile[%other] in_bounds : !tile
    kernel.barrier workgroup <shared>
    %term = arith.muli %seen, %gid : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%gid] : i32, !buffer
  kernel.return
}

// expected-remark @below {{more would save too little}}
kernel.func @own_tiles(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %c256 = arith.constant 256 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %total = scf.for %k = %c0 to %c256 step %c64 iter_args(%sum = %c0) -> i32 : i32 {
    %place = arith.addi %k, %gid : i32
    %mine = kernel.load %in[%place] : !input
    kernel.store %mine, %tile[%me] in_bounds : i32, !tile
    kernel.barrier workgroup <shared>
    %other = arith.xori %me, %c1 : i32
    %seen = kernel.load %tile[%other] in_bounds : !tile
    kernel.barrier workgroup <shared>
    %term = arith.muli %seen, %gid : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  kernel.store %total, %out[%gid] : i32, !buffer
  kernel.return
}

// Neighbours read the same elements, so the grain grows.
// expected-remark @below {{one invocation does the work of}}
kernel.func @window(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %gid = kernel.id global x
  %right = arith.addi %gid, %c1 : i32
  %a = kernel.load %in[%gid] : !input
  %b = kernel.load %in[%right] : !input
  %sum = arith.addi %a, %b : i32
  kernel.store %sum, %out[%gid] : i32, !buffer
  kernel.return
}
