kernel.func @triangle(%count: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %end = kernel.load %count[] : <i32, storage>
  %sum = scf.for %i = %c0 to %end step %c1 iter_args(%before = %c0) -> i32 : i32 {
    %after = arith.addi %before, %i : i32
    scf.yield %after : i32
  }
  kernel.store %sum, %count[] : i32, <i32, storage>
  kernel.return
}
