// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-insert-barriers

!buffer = !kernel.ref<array<? x i32>, storage>

// expected-note @+1 {{no barrier can mend this race}}
kernel.func @between_workgroups(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id local x
  %wg = kernel.id workgroup x
  // expected-error @+2 {{No barrier orders workgroups}}
  // expected-note @+1 {{the other access is here}}
  kernel.store %wg, %out[%me] : i32, !buffer
  kernel.return
}

// -----
!buffer = !kernel.ref<array<? x i32>, storage>

// Each has an element of its own.
kernel.func @no_race(%out: !buffer) workgroup_size [64, 1, 1] {
  %me = kernel.id global x
  %wg = kernel.id workgroup x
  kernel.store %wg, %out[%me] : i32, !buffer
  kernel.return
}

// So it has here, but no analysis knows that a chain of exchanges gives each another number.
// That is no refusal.
kernel.func @undecided() workgroup_size [64, 1, 1] {
  %next = kernel.shared "next" : <i32, shared>
  %tile = kernel.shared "tile" : <array<64 x i32>, shared>
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %own = arith.addi %me, %c1 : i32
  %ticket = kernel.atomic exchange workgroup %next[] (%own) : <i32, shared>
  // expected-warning-re @+1 {{no barrier can order {{.*}}, and they are not proven to stay apart}}
  kernel.store %ticket, %tile[%ticket] : i32, <array<64 x i32>, shared>
  kernel.return
}
