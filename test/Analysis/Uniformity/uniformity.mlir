// RUN: kernel-opt %s --kernel-print-uniformity --verify-diagnostics

kernel.func @carried() workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  // expected-remark @+1 {{result 0 may differ, by 'kernel.id'}}
  %me = kernel.id local x
  // The second value takes in the id only in the loop's second trip.
  // expected-remark @+2 {{result 0 may differ}}
  // expected-remark @+1 {{result 1 may differ}}
  %last:3 = scf.for %i = %group to %group step %group
      iter_args(%a = %group, %b = %group, %c = %group) -> (i32, i32, i32) : i32 {
    scf.yield %me, %a, %i : i32, i32, i32
  }
  // expected-remark @+1 {{control flow may differ, by 'kernel.id'}}
  scf.for %i = %group to %last#1 step %group : i32 {
  }
  kernel.return
}
