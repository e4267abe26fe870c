// Each workgroup moves its 64 numbers one place to the left.
!data = !kernel.ref<array<? x i32>, storage>
!tile = !kernel.ref<array<64 x i32>, shared>
kernel.func @shift(%data: !data) workgroup_size [64, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %me = kernel.id local x
  %i = kernel.id global x
  %own = kernel.load %data[%i] : !data
  kernel.store %own, %tile[%me] : i32, !tile
  kernel.barrier workgroup <shared>
  %has_next = arith.cmpi ult, %me, %c63 : i32
  scf.if %has_next {
    %right = arith.addi %me, %c1 : i32
    %next = kernel.load %tile[%right] : !tile
    kernel.store %next, %data[%i] : i32, !data
  }
  kernel.barrier workgroup <shared>
  kernel.return
}
