// RUN: kernel-opt %s --allow-unregistered-dialect > %t

// No pass may change what an op without our interfaces might see or do.
// DEFINE: %{leaves} = kernel-opt %s --allow-unregistered-dialect -o %t.after
// RUN: %{leaves} --kernel-remove-barriers && diff %t %t.after
// RUN: %{leaves} --kernel-move-barriers && diff %t %t.after
// RUN: %{leaves} --kernel-weaken-barriers && diff %t %t.after
// RUN: %{leaves} --kernel-demote-barriers && diff %t %t.after
// RUN: %{leaves} --kernel-double-buffer && diff %t %t.after
// RUN: %{leaves} --kernel-drop-zeroing && diff %t %t.after
// RUN: %{leaves} --kernel-forward-shared && diff %t %t.after
// RUN: %{leaves} --kernel-reuse-loads && diff %t %t.after
// RUN: %{leaves} --kernel-flatten-branches && diff %t %t.after
// RUN: %{leaves} --kernel-complete-stores && diff %t %t.after
// RUN: %{leaves} --kernel-spread-banks && diff %t %t.after
// RUN: %{leaves} --kernel-use-ranges && diff %t %t.after
// RUN: %{leaves} --kernel-merge-workgroups=merge=2 && diff %t %t.after
// RUN: %{leaves} --kernel-mark-uniform-loads && diff %t %t.after
// RUN: %{leaves} --kernel-eliminate-barriers-upstream && diff %t %t.after

// Without those ops, they do change it.
// RUN: grep -v '"test\.' %s | kernel-opt -o %t.plain
// DEFINE: %{changes} = kernel-opt %t.plain -o %t.after
// RUN: %{changes} --kernel-remove-barriers && not diff %t.plain %t.after
// RUN: %{changes} --kernel-weaken-barriers && not diff %t.plain %t.after
// RUN: %{changes} --kernel-demote-barriers && not diff %t.plain %t.after
// RUN: %{changes} --kernel-drop-zeroing && not diff %t.plain %t.after
// RUN: %{changes} --kernel-forward-shared && not diff %t.plain %t.after
// RUN: %{changes} --kernel-reuse-loads && not diff %t.plain %t.after
// RUN: %{changes} --kernel-flatten-branches && not diff %t.plain %t.after
// RUN: %{changes} --kernel-complete-stores && not diff %t.plain %t.after
// RUN: %{changes} --kernel-spread-banks && not diff %t.plain %t.after
// RUN: %{changes} --kernel-merge-workgroups=merge=2 && not diff %t.plain %t.after

!tile = !kernel.ref<array<2048 x i32>, shared>
!word = !kernel.ref<i32, storage>

kernel.func @given_the_tile(%out: !word) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c32 = arith.constant 32 : i32
  %me = kernel.id local x
  %own = arith.muli %me, %c32 : i32
  kernel.store %me, %tile[%own] in_bounds : i32, !tile
  kernel.barrier workgroup <shared, storage>
  %before = kernel.load %tile[%own] in_bounds : !tile
  "test.stir"(%tile) : (!tile) -> ()
  %after = kernel.load %tile[%own] in_bounds : !tile
  %sum = arith.addi %before, %after : i32
  %old = kernel.atomic add device %out[] (%sum) in_bounds : !word
  kernel.return
}

// The op holds the barrier, which no trace shows.
kernel.func @holds_a_barrier() workgroup_size [64, 1, 1] {
  "test.once"() ({ kernel.barrier workgroup <shared> }) : () -> ()
  kernel.return
}

// The op may see the default before the second store replaces it.
kernel.func @sees_a_default(%out: !word) workgroup_size [1, 1, 1] {
  %group = kernel.id workgroup x
  %count = kernel.id workgroup_count x
  %test = arith.trunci %group : i32 to i1
  kernel.store %count, %out[] in_bounds : i32, !word
  scf.if %test {
    "test.peek"() ({ %one = arith.constant 1 : i32 }) : () -> ()
    kernel.store %group, %out[] in_bounds : i32, !word
  }
  kernel.return
}

// The op may change the element between its load and the store that would put it
// back.
kernel.func @stirs_before_a_store(%out: !word) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %me = kernel.id local x
  %ticket = kernel.atomic add device %out[] (%me) in_bounds : !word
  %former = kernel.load %tile[%me] in_bounds : !tile
  "test.stir"(%tile) : (!tile) -> ()
  %less = arith.cmpi ult, %former, %ticket : i32
  scf.if %less {
    kernel.store %ticket, %tile[%me] in_bounds : i32, !tile
  }
  kernel.return
}
