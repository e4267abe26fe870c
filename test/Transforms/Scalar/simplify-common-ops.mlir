// RUN: kernel-opt %s --kernel-simplify | FileCheck %s

!word = !kernel.ref<i32, storage>

// CHECK-LABEL: @serves_inner_block
// CHECK: %[[SQUARE:.*]] = arith.muli
// CHECK-NOT: arith.muli
// CHECK: scf.if
// CHECK-NEXT: kernel.store %[[SQUARE]]
kernel.func @serves_inner_block(%a: !word, %b: !word) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : <i32, storage>
  %first = arith.muli %x, %x : i32
  kernel.store %first, %a[] : i32, <i32, storage>
  %test = arith.cmpi ult, %x, %first : i32
  scf.if %test {
    %second = arith.muli %x, %x : i32
    kernel.store %second, %b[] : i32, <i32, storage>
  }
  kernel.return
}

// The first product is there only if the branch was taken.
// CHECK-LABEL: @has_not_run
// CHECK: scf.if
// CHECK-NEXT: arith.muli
// CHECK: }
// CHECK-NEXT: arith.muli
kernel.func @has_not_run(%a: !word, %b: !word) workgroup_size [1, 1, 1] {
  %x = kernel.load %a[] : <i32, storage>
  %test = arith.trunci %x : i32 to i1
  scf.if %test {
    %first = arith.muli %x, %x : i32
    kernel.store %first, %a[] : i32, <i32, storage>
  }
  %second = arith.muli %x, %x : i32
  kernel.store %second, %b[] : i32, <i32, storage>
  kernel.return
}

// The counters of two loops have one hash.
// CHECK-LABEL: @same_hash
// CHECK: scf.for %[[I:.*]] =
// CHECK-NEXT: arith.muli %[[I]], %[[I]]
// CHECK: scf.for %[[J:.*]] =
// CHECK-NEXT: arith.muli %[[J]], %[[J]]
// CHECK-NOT: arith.muli
// CHECK: kernel.return
kernel.func @same_hash(%a: !word, %b: !word) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %a[] : <i32, storage>
  scf.for %i = %c0 to %n step %c1 : i32 {
    %outer = arith.muli %i, %i : i32
    kernel.store %outer, %a[] : i32, <i32, storage>
    scf.for %j = %c0 to %n step %c1 : i32 {
      %inner = arith.muli %j, %j : i32
      %again = arith.muli %i, %i : i32
      kernel.store %inner, %a[] : i32, <i32, storage>
      kernel.store %again, %b[] : i32, <i32, storage>
    }
  }
  kernel.return
}

// CHECK-LABEL: @whole_loops
// CHECK: %[[FIRST:.*]] = scf.for
// CHECK-NEXT: arith.muli
// CHECK-NOT: arith.muli
// CHECK: %[[OTHER:.*]] = scf.for
// CHECK-NEXT: arith.addi
// CHECK: kernel.store %[[FIRST]]
// CHECK-NEXT: kernel.store %[[FIRST]]
// CHECK-NEXT: kernel.store %[[OTHER]]
kernel.func @whole_loops(%a: !word, %b: !word, %c: !word) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.load %a[] : <i32, storage>
  %first = scf.for %i = %c1 to %n step %c1 iter_args(%total = %c1) -> i32 : i32 {
    %next = arith.muli %total, %i : i32
    scf.yield %next : i32
  }
  %second = scf.for %i = %c1 to %n step %c1 iter_args(%total = %c1) -> i32 : i32 {
    %next = arith.muli %total, %i : i32
    scf.yield %next : i32
  }
  %other = scf.for %i = %c1 to %n step %c1 iter_args(%total = %c1) -> i32 : i32 {
    %next = arith.addi %total, %i : i32
    scf.yield %next : i32
  }
  kernel.store %first, %a[] : i32, <i32, storage>
  kernel.store %second, %b[] : i32, <i32, storage>
  kernel.store %other, %c[] : i32, <i32, storage>
  kernel.return
}

// The loops are alike, but the second undoes the store between them.
// CHECK-LABEL: @loops_with_effects
// CHECK-COUNT-2: scf.for
kernel.func @loops_with_effects(%a: !word) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.load %a[] : <i32, storage>
  scf.for %i = %c1 to %n step %c1 : i32 { kernel.store %i, %a[] : i32, <i32, storage> }
  kernel.store %n, %a[] : i32, <i32, storage>
  scf.for %i = %c1 to %n step %c1 : i32 { kernel.store %i, %a[] : i32, <i32, storage> }
  kernel.return
}

// CHECK-LABEL: @variables
// CHECK-NEXT: kernel.variable
// CHECK-NEXT: %[[X:.*]] = kernel.load
// CHECK-NEXT: kernel.variable
// CHECK-NEXT: kernel.store %[[X]]
// CHECK-NEXT: kernel.store %[[X]]
kernel.func @variables(%a: !word) workgroup_size [1, 1, 1] {
  %one = kernel.variable "one" : <i32, private>
  %first = kernel.load %a[] : <i32, storage>
  %two = kernel.variable "two" : <i32, private>
  %second = kernel.load %a[] : <i32, storage>
  kernel.store %first, %one[] : i32, <i32, private>
  kernel.store %second, %two[] : i32, <i32, private>
  kernel.return
}

// A store, a branch that stores and a barrier each part two loads.
// CHECK-LABEL: @writes_between
// CHECK: kernel.load
// CHECK-NEXT: kernel.store
// CHECK-NEXT: kernel.load
// CHECK: scf.if
// CHECK: kernel.load
// CHECK-NEXT: kernel.barrier
// CHECK-NEXT: kernel.load
kernel.func @writes_between(%a: !word, %b: !word) workgroup_size [1, 1, 1] {
  %first = kernel.load %a[] : <i32, storage>
  kernel.store %first, %b[] : i32, <i32, storage>
  %second = kernel.load %a[] : <i32, storage>
  %test = arith.trunci %second : i32 to i1
  scf.if %test { kernel.store %second, %b[] : i32, <i32, storage> }
  %third = kernel.load %a[] : <i32, storage>
  kernel.barrier workgroup <storage>
  %fourth = kernel.load %a[] : <i32, storage>
  %product = arith.muli %third, %fourth : i32
  kernel.store %product, %b[] : i32, <i32, storage>
  kernel.return
}

// The write comes between the two on the second trip.
// CHECK-LABEL: @other_block
// CHECK: kernel.load
// CHECK-NEXT: scf.for
// CHECK-NEXT: kernel.load
kernel.func @other_block(%a: !word) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %n = kernel.load %a[] : <i32, storage>
  scf.for %i = %c1 to %n step %c1 : i32 {
    %now = kernel.load %a[] : <i32, storage>
    %next = arith.addi %now, %i : i32
    kernel.store %next, %a[] : i32, <i32, storage>
  }
  kernel.return
}
