// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-check-uniformity

// EXAMPLE
// Only the invocations below the limit would reach the barrier.
kernel.func @under_own_test(%n: !kernel.ref<i32, uniform, read>) workgroup_size [64, 1, 1] {
  %limit = kernel.load %n[] : <i32, uniform, read>
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id local x
  %inside = arith.cmpi ult, %i, %limit : i32
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %inside {
    // expected-error-re @+1 {{needs uniform control flow{{.*}}Move the barrier out of the branch}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// A whole workgroup takes this branch, or none of it.
kernel.func @under_common_test(%n: !kernel.ref<i32, uniform, read>) workgroup_size [64, 1, 1] {
  %limit = kernel.load %n[] : <i32, uniform, read>
  %i = kernel.id workgroup x
  %inside = arith.cmpi ult, %i, %limit : i32
  scf.if %inside { kernel.barrier workgroup <shared> }
  kernel.return
}

// -----
kernel.func @own_trip_count() workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  // expected-note @+1 {{differs between invocations}}
  %n = kernel.id local x
  // expected-note @+1 {{invocations may part ways here}}
  scf.for %i = %c1 to %n step %c1 : i32 {
    // expected-error @+1 {{Give the whole workgroup the same number of trips}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// All meet again after the loop, and a fence waits for nobody.
kernel.func @after_own_trips() workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.id local x
  scf.for %i = %c1 to %n step %c1 : i32 {
    kernel.fence workgroup <shared>
  }
  kernel.barrier workgroup <shared>
  kernel.return
}

// -----
// The branch that parts them has ended, but it chose what the next one tests.
kernel.func @chosen_by_a_branch() workgroup_size [64, 1, 1] {
  %true = arith.constant true
  %false = arith.constant false
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id local x
  %odd = arith.trunci %i : i32 to i1
  %flag = scf.if %odd -> i1 { scf.yield %true : i1 } else { scf.yield %false : i1 }
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %flag {
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// -----
// A subgroup's id is the same for its own barrier, and not for the workgroup's.
kernel.func @by_subgroup() workgroup_size [64, 1, 1] {
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id subgroup
  %odd = arith.trunci %i : i32 to i1
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %odd {
    kernel.barrier subgroup <shared>
    // expected-error @+1 {{waits for every invocation of the workgroup}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

kernel.func @by_lane() workgroup_size [64, 1, 1] {
  // expected-note @+1 {{differs between invocations}}
  %i = kernel.id lane
  %odd = arith.trunci %i : i32 to i1
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %odd {
    // expected-error @+1 {{waits for every invocation of the subgroup}}
    kernel.barrier subgroup <shared>
  }
  kernel.return
}

// -----
kernel.func @plain_read() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : <i1, shared>
  // expected-note @+1 {{reads memory that an invocation may be writing}}
  %seen = kernel.load %flag[] : <i1, shared>
  // expected-note @+1 {{invocations may part ways here}}
  scf.if %seen {
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// The flag promises that nobody is.
kernel.func @uniform_read() workgroup_size [64, 1, 1] {
  %flag = kernel.shared "flag" : <i1, shared>
  %seen = kernel.load %flag[] uniform : <i1, shared>
  scf.if %seen { kernel.barrier workgroup <shared> }
  kernel.return
}

// -----
// All can read one value only from one place.
kernel.func @index_of_a_uniform_read() workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : <array<64 x i32>, shared>
  %group = kernel.id workgroup x
  %common = kernel.load %tile[%group] uniform : <array<64 x i32>, shared>
  // expected-note @+1 {{differs between invocations}}
  %me = kernel.id local x
  // expected-error @+1 {{gives all invocations one value, so it needs a uniform index}}
  %own = kernel.load %tile[%me] uniform : <array<64 x i32>, shared>
  kernel.return
}
