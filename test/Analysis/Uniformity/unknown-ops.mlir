// RUN: kernel-opt %s --allow-unregistered-dialect --split-input-file --kernel-check-uniformity --verify-diagnostics

// An op that does not say who agrees on it differs by invocation.

kernel.func @unknown_result() workgroup_size [64, 1, 1] {
  // expected-note @+1 {{differs between invocations}}
  %test = "test.coin"() : () -> i1
  // expected-note @+1 {{may part ways}}
  scf.if %test {
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// -----

// An elementwise op with no effect need not say.
kernel.func @elementwise() workgroup_size [64, 1, 1] {
  %count = kernel.id workgroup_count x
  %bits = math.ctpop %count : i32
  %test = arith.trunci %bits : i32 to i1
  scf.if %test {
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// -----

// To have no effect is not enough.
kernel.func @pure() workgroup_size [64, 1, 1] {
  // expected-note @+1 {{differs between invocations}}
  %lane = gpu.lane_id
  %test = arith.index_cast %lane : index to i1
  // expected-note @+1 {{may part ways}}
  scf.if %test {
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
  }
  kernel.return
}

// -----

// Its regions may run for any of the invocations.
kernel.func @unknown_region() workgroup_size [64, 1, 1] {
  // expected-note @+2 {{differs between invocations}}
  // expected-note @+1 {{may part ways}}
  "test.sometimes"() ({
    // expected-error @+1 {{needs uniform control flow}}
    kernel.barrier workgroup <shared>
    "test.end"() : () -> ()
  }) : () -> ()
  kernel.return
}

// -----

// It may leave anything in a variable that it is given, and the next trip of a
// loop sees that.
!flag = !kernel.ref<i1, private>
kernel.func @given_variable() workgroup_size [64, 1, 1] {
  %flag = kernel.variable "flag" : !flag
  %c1 = arith.constant 1 : i32
  %n = kernel.id workgroup_count x
  scf.for %i = %c1 to %n step %c1 : i32 {
    %test = kernel.load %flag[] : !flag
    // expected-note @+1 {{may part ways}}
    scf.if %test {
      // expected-error @+1 {{needs uniform control flow}}
      kernel.barrier workgroup <shared>
    }
    // expected-note @+1 {{differs between invocations}}
    "test.fill"(%flag) : (!flag) -> ()
  }
  kernel.return
}

// -----

// It cannot reach another.
!flag = !kernel.ref<i1, private>
kernel.func @other_variable() workgroup_size [64, 1, 1] {
  %flag = kernel.variable "flag" : !flag
  %other = kernel.variable "other" : !flag
  "test.fill"(%other) : (!flag) -> ()
  %test = kernel.load %flag[] : !flag
  scf.if %test {
    kernel.barrier workgroup <shared>
  }
  kernel.return
}
