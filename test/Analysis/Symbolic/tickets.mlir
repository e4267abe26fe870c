// RUN: kernelc check --races %s 2>/dev/null | FileCheck %s --match-full-lines
// Tickets are distinct. A kernel that is unknown races only for a counter that is empty, comes
// round, or is not atomic for all.

!buffer = !kernel.ref<array<? x i32>, storage>
!input = !kernel.ref<array<? x i32>, storage, read>
!counter = !kernel.ref<i32, storage>
!tile = !kernel.ref<array<256 x i32>, shared>
!cell = !kernel.ref<i32, shared>
!uniform = !kernel.ref<ui32, uniform, read>

// CHECK: ticket: race-free
kernel.func @ticket(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %at = kernel.atomic add device %next[] (%c1) : !counter
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: step_may_be_zero: race
kernel.func @step_may_be_zero(%N: !uniform, %next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c4 = arith.constant 4 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi ule, %n, %c4 : i32
  scf.if %test {
    %at = kernel.atomic add device %next[] (%n) : !counter
    kernel.store %id, %out[%at] : i32, !buffer
  }
  kernel.return
}

// CHECK-NEXT: runs: race-free
kernel.func @runs(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %id = kernel.id global x
  %start = kernel.atomic add device %next[] (%c2) : !counter
  kernel.store %id, %out[%start] : i32, !buffer
  %at = arith.addi %start, %c1 : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: runs_too_long: race
kernel.func @runs_too_long(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c2 = arith.constant 2 : i32
  %id = kernel.id global x
  %start = kernel.atomic add device %next[] (%c2) : !counter
  kernel.store %id, %out[%start] : i32, !buffer
  %at = arith.addi %start, %c2 : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: two_draws: race-free
kernel.func @two_draws(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %id = kernel.id global x
  %at = kernel.atomic add device %next[] (%c1) : !counter
  kernel.store %id, %out[%at] : i32, !buffer
  %at2 = kernel.atomic add device %next[] (%c3) : !counter
  kernel.store %id, %out[%at2] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: also_taken_back: unknown
kernel.func @also_taken_back(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %at = kernel.atomic add device %next[] (%c1) : !counter
  kernel.store %id, %out[%at] : i32, !buffer
  %old = kernel.atomic sub device %next[] (%c1) : !counter
  kernel.return
}

// CHECK-NEXT: comes_round: unknown
kernel.func @comes_round(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c65536 = arith.constant 65536 : i32
  %id = kernel.id global x
  %at = kernel.atomic add device %next[] (%c65536) : !counter
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: any_number_of_trips: unknown
kernel.func @any_number_of_trips(%N: !uniform, %next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
    %goes_on = arith.cmpi ult, %i_now, %n : i32
    scf.condition(%goes_on) %i_now : i32
  } do {
  ^trip(%i_now: i32):
    %at = kernel.atomic add device %next[] (%c1) : !counter
    kernel.store %id, %out[%at] : i32, !buffer
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %i : i32
  }
  kernel.return
}

// CHECK-NEXT: few_trips: race-free
kernel.func @few_trips(%N: !uniform, %next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %i_last = scf.while (%i_now = %c0) : (i32) -> (i32) {
    %min = arith.minui %n, %c100 : i32
    %goes_on = arith.cmpi ult, %i_now, %min : i32
    scf.condition(%goes_on) %i_now : i32
  } do {
  ^trip(%i_now: i32):
    %at = kernel.atomic add device %next[] (%c1) : !counter
    kernel.store %id, %out[%at] : i32, !buffer
    %i = arith.addi %i_now, %c1 : i32
    scf.yield %i : i32
  }
  kernel.return
}

// CHECK-NEXT: atomic_for_too_few: unknown
kernel.func @atomic_for_too_few(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %at = kernel.atomic add workgroup %next[] (%c1) : !counter
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: counter_may_be_missing: unknown
kernel.func @counter_may_be_missing(%counters: !buffer, %out: !buffer) workgroup_size [8, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %at = kernel.atomic add device %counters[%c0] (%c1) : !buffer
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: counter_is_there: race-free
kernel.func @counter_is_there(%counters: !buffer, %out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<less(0, length(counters))>]} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %at = kernel.atomic add device %counters[%c0] (%c1) : !buffer
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: two_counters: race
kernel.func @two_counters(%counters: !buffer, %out: !buffer) workgroup_size [8, 1, 1]
    attributes {kernel.preconditions = [
      #kernel.precondition<less(1, length(counters))>]} {
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %me = kernel.id local x
  %at = arith.andi %me, %c1 : i32
  %at2 = kernel.atomic add device %counters[%at] (%c1) : !buffer
  kernel.store %id, %out[%at2] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: set_beforehand: race-free
kernel.func @set_beforehand(%N: !uniform) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %n = kernel.load %N[] : !uniform
  %id = kernel.id global x
  %test = arith.cmpi eq, %me, %c0 : i32
  scf.if %test {
    kernel.store %n, %cell[] : i32, !cell
  }
  kernel.barrier workgroup <shared>
  %at = kernel.atomic add workgroup %cell[] (%c1) : !cell
  kernel.store %id, %tile[%at] : i32, !tile
  kernel.return
}

// CHECK-NEXT: set_between: race
kernel.func @set_between() workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %id = kernel.id global x
  %first = kernel.atomic add workgroup %cell[] (%c1) : !cell
  kernel.barrier workgroup <shared>
  %test = arith.cmpi eq, %me, %c0 : i32
  scf.if %test {
    kernel.store %c1, %cell[] : i32, !cell
  }
  kernel.barrier workgroup <shared>
  kernel.store %id, %tile[%first] : i32, !tile
  %at = kernel.atomic add workgroup %cell[] (%c1) : !cell
  kernel.store %id, %tile[%at] : i32, !tile
  kernel.return
}

// CHECK-NEXT: counter_of_each_workgroup: race
kernel.func @counter_of_each_workgroup(%out: !buffer) workgroup_size [8, 1, 1] {
  %cell = kernel.shared "cell" : !cell
  %c1 = arith.constant 1 : i32
  %id = kernel.id global x
  %at = kernel.atomic add workgroup %cell[] (%c1) : !cell
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: drawn_for_the_workgroup: race-free
kernel.func @drawn_for_the_workgroup(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %me = kernel.id local x
  %id = kernel.id global x
  %test = arith.cmpi eq, %me, %c0 : i32
  scf.if %test {
    %old = kernel.atomic add device %next[] (%c1) : !counter
    kernel.store %old, %cell[] : i32, !cell
  }
  kernel.barrier workgroup <shared>
  %read = kernel.load %cell[] : !cell
  %product = arith.muli %read, %c8 : i32
  %at = arith.addi %product, %me : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: shared_within_the_workgroup: race
kernel.func @shared_within_the_workgroup(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %id = kernel.id global x
  %test = arith.cmpi eq, %me, %c0 : i32
  scf.if %test {
    %old = kernel.atomic add device %next[] (%c1) : !counter
    kernel.store %old, %cell[] : i32, !cell
  }
  kernel.barrier workgroup <shared>
  %at = kernel.load %cell[] : !cell
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: not_always_drawn: race
kernel.func @not_always_drawn(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %id = kernel.id global x
  %me = kernel.id local x
  %test = arith.cmpi eq, %id, %c0 : i32
  scf.if %test {
    %old = kernel.atomic add device %next[] (%c1) : !counter
    kernel.store %old, %cell[] : i32, !cell
  }
  kernel.barrier workgroup <shared>
  %read = kernel.load %cell[] : !cell
  %product = arith.muli %read, %c8 : i32
  %at = arith.addi %product, %me : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// CHECK-NEXT: read_before_it_is_drawn: race
kernel.func @read_before_it_is_drawn(%next: !counter, %out: !buffer) workgroup_size [8, 1, 1] {
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %me = kernel.id local x
  %id = kernel.id global x
  %mine = kernel.load %cell[] : !cell
  kernel.barrier workgroup <shared>
  %test = arith.cmpi eq, %me, %c0 : i32
  scf.if %test {
    %old = kernel.atomic add device %next[] (%c1) : !counter
    kernel.store %old, %cell[] : i32, !cell
  }
  %product = arith.muli %mine, %c8 : i32
  %at = arith.addi %product, %me : i32
  kernel.store %id, %out[%at] : i32, !buffer
  kernel.return
}

// All read the same start, in a memory that is proven.
// CHECK-NEXT: broadcast: race-free
kernel.func @broadcast(%data: !input) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %cell = kernel.shared "cell" : !cell
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  %group = kernel.id workgroup x
  %id = kernel.id global x
  %test = arith.cmpi eq, %me, %c0 : i32
  scf.if %test {
    %read = kernel.load %data[%group] : !input
    kernel.store %read, %cell[] : i32, !cell
  }
  kernel.barrier workgroup <shared>
  %read2 = kernel.load %cell[] : !cell
  %at = arith.addi %read2, %me : i32
  kernel.store %id, %tile[%at] : i32, !tile
  kernel.return
}
