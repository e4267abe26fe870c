// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-check

kernel.func @under_own_test(%n: !kernel.ref<i32, uniform, read>) workgroup_size [64, 1, 1] {
  %limit = kernel.load %n[] : <i32, uniform, read>
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id local x
  %inside = arith.cmpi ult, %i, %limit : i32
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %inside {
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// -----
kernel.func @under_common_test(%n: !kernel.ref<i32, uniform, read>) workgroup_size [64, 1, 1] {
  %limit = kernel.load %n[] : <i32, uniform, read>
  %i = kernel.id workgroup x
  %inside = arith.cmpi ult, %i, %limit : i32
  scf.if %inside { kernel.barrier workgroup <shared> }
  kernel.return
}

// -----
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
// A subgroup's id is the same for its own barrier.
kernel.func @of_one_subgroup() workgroup_size [64, 1, 1] {
  %i = kernel.id subgroup
  %odd = arith.trunci %i : i32 to i1
  scf.if %odd { kernel.barrier subgroup <shared> }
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
