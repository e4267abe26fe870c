// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-check

// What only the passes together decide.

// The exit has become a branch by the time of the check. The second barrier is past its scope.
kernel.func @after_an_exit() workgroup_size [64, 1, 1] {
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id local x
  %odd = arith.trunci %i : i32 to i1
  kernel.scope %done {
    // expected-note @+1 {{invocations may part ways here}}
    scf.if %odd { kernel.exit %done }
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.barrier workgroup <shared>
  kernel.return
}

// -----
// Behind a flag, the branch that is named is still the one that was written.
kernel.func @after_an_exit_further_in() workgroup_size [64, 1, 1] {
  %group = kernel.id workgroup x
  %some = arith.trunci %group : i32 to i1
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id local x
  %odd = arith.trunci %i : i32 to i1
  kernel.scope %done {
    scf.if %some {
      // expected-note @+1 {{invocations may part ways here}}
      scf.if %odd { kernel.exit %done }
    }
    // expected-error @+1 {{guard the work, and do not leave early}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// -----
// No write falls between the barriers around the read, so all read one value.
kernel.func @settled_flag() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : <i32, shared>
  %i = kernel.id local x
  %old = kernel.atomic or workgroup %flag[] (%i) : <i32, shared>
  kernel.barrier workgroup <shared>
  %seen = kernel.load %flag[] : <i32, shared>
  %odd = arith.trunci %seen : i32 to i1
  scf.if %odd { kernel.barrier workgroup <shared> }
  kernel.return
}

// -----
kernel.func @unsettled_flag() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : <i32, shared>
  %i = kernel.id local x
  %old = kernel.atomic or workgroup %flag[] (%i) : <i32, shared>
  // expected-note @+1 {{reads memory that an invocation may be writing}}
  %seen = kernel.load %flag[] : <i32, shared>
  %odd = arith.trunci %seen : i32 to i1
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %odd {
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// -----
// Nothing is folded first, so a branch counts even if it could be.
kernel.func @unfolded() workgroup_size [64, 1, 1] {
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id local x
  %always = arith.cmpi eq, %i, %i : i32
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %always {
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}
