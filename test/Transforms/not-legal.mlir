// RUN: kernel-opt %s --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s

// Types that legalising would have removed are the worst case too, and no pass
// may stumble on them.
// RUN: kernel-opt %s -o /dev/null --kernel-print-trace --kernel-print-meetings --kernel-print-uniformity \
// RUN:   --kernel-mark-uniform-loads --kernel-check-exclusive-stores --kernel-check-races --kernel-unroll-loops \
// RUN:   --kernel-use-ranges --kernel-remove-barriers --kernel-move-barriers --kernel-weaken-barriers \
// RUN:   --kernel-demote-barriers --kernel-double-buffer --kernel-drop-zeroing --kernel-replace-trees \
// RUN:   --kernel-forward-shared --kernel-spread-banks --kernel-widen-loads --kernel-merge-workgroups=merge=2 \
// RUN:   --kernel-insert-barriers 2> /dev/null

!word = !kernel.ref<i32, shared>

// CHECK-LABEL: index_loop: unknown
kernel.func @index_loop() workgroup_size [64, 1, 1] {
  %word = kernel.shared "word" : !word
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c1 step %c1 {
    kernel.barrier workgroup <shared>
    %seen = kernel.load %word[] : !word
  }
  kernel.return
}

// CHECK-LABEL: other_types: unknown
kernel.func @other_types() workgroup_size [64, 1, 1] {
  %word = kernel.shared "word" : !word
  %me = kernel.id local x
  %index = arith.index_cast %me : i32 to index
  %twice = arith.addi %index, %index : index
  %is_same = arith.cmpi eq, %index, %twice : index
  %pair = kernel.compose %me, %me : (i32, i32) -> vector<2xi32>
  %sums = arith.addi %pair, %pair : vector<2xi32>
  %quad = arith.constant 1.5 : f128
  %long = arith.constant 36893488147419103232 : i128
  %short = arith.trunci %long : i128 to i32
  kernel.store %me, %word[] : i32, !word
  kernel.barrier workgroup <shared>
  kernel.return
}
