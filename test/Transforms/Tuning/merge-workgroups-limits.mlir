// A driver's time to compile grows fastest with the accesses to buffers, so the
// merged kernel may have 288. Each copy has one store, and a chain of `n` loads
// is common to all.
// DEFINE: %{chain} = awk '/^  %%last =/ { for (i = 1; i < n; i++) print "%%at" i, "= kernel.load %%in[%%at" i - 1 "] : !input"; sub(/at0/, "at" n - 1) } 1'
// DEFINE: %{why} = kernel-opt --kernel-merge-workgroups --remarks-filter=tuning -o /dev/null 2>&1
// RUN: %{chain} n=284 %s | %{why} | grep 'does the work of 4 by 1; more would make too much code'
// RUN: %{chain} n=285 %s | %{why} | grep 'does the work of 2 by 1; more would make too much code'

// Reads of a uniform do not count.
// RUN: %{chain} n=285 %s | sed 's/? x i32>, storage, read/64 x i32>, uniform, read/' | %{why} \
// RUN:   | grep -E 'does the work of [0-9]{2,} by 1; more would save too little'

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>

kernel.func @reads_alike(%in: !input, %out: !buffer) workgroup_size [64, 1, 1] {
  %at0 = kernel.id local x
  %gid = kernel.id global x
  %last = kernel.load %in[%at0] : !input
  kernel.store %last, %out[%gid] : i32, !buffer
  kernel.return
}
