// RUN: kernel-opt %s --verify-diagnostics --kernel-check-exclusive-stores

!buffer = !kernel.ref<array<? x i32>, storage>

// EXAMPLE
// Two neighbours have the same half.
kernel.func @folded_index(%out: !buffer) workgroup_size [64, 1, 1] {
  %c2 = arith.constant 2 : i32
  %i = kernel.id global x
  %half = kernel.divui %i, %c2 : i32
  // expected-error @+1 {{concurrent write: two invocations may store to the same element of 'out'}}
  kernel.store %i, %out[%half] exclusive : i32, !buffer
  kernel.return
}

// Each store is unique alone, but one's second element is the next one's first.
kernel.func @overlapping_pairs(%out: !buffer) workgroup_size [64, 1, 1] {
  %c1 = arith.constant 1 : i32
  %i = kernel.id global x
  %second = arith.addi %i, %c1 : i32
  // expected-error @+1 {{concurrent write}}
  kernel.store %i, %out[%i] exclusive : i32, !buffer
  // expected-note @+1 {{this may store to that element too}}
  kernel.store %i, %out[%second] : i32, !buffer
  kernel.return
}

// The proof must hold for every launch, and is refused once however many fail.
kernel.func @several_workgroups(%out: !buffer) workgroup_size [64, 1, 1] attributes {launches = [
    #kernel.launch<[1, 1, 1], {}>, #kernel.launch<[2, 1, 1], {}>, #kernel.launch<[3, 1, 1], {}>]} {
  %me = kernel.id local x
  // expected-error @+1 {{concurrent write}}
  kernel.store %me, %out[%me] exclusive : i32, !buffer
  kernel.return
}
