// RUN: kernel-opt %s --verify-diagnostics --kernel-print-uniformity

// The form of the remarks. test/Analysis/Uniformity uses them to test what they say.

// EXAMPLE
// The local id differs, and so do the test made from it and the branch on that.
kernel.func @by_invocation() workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  // expected-remark @+1 {{result 0 may differ, by 'kernel.id'}}
  %me = kernel.id local x
  // expected-remark @+1 {{result 0 may differ, by 'kernel.id'}}
  %below = arith.cmpi ult, %me, %group : i32
  // expected-remark @+1 {{control flow may differ, by 'kernel.id'}}
  scf.if %below {}
  kernel.return
}

// What is uniform gets no remark.
kernel.func @by_workgroup() workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  %count = kernel.id workgroup_count x
  %below = arith.cmpi ult, %count, %group : i32
  scf.if %below {}
  kernel.return
}
