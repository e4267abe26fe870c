module {
  gpu.module @device {
    gpu.func @square(%arg0: !kernel.ref<array<8 x i32>, storage> {kernel.name = "numbers"}) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
      %global_id_x = gpu.global_id  x
      %0 = arith.index_castui %global_id_x : index to i32
      %c8_i32 = arith.constant 8 : i32
      %1 = arith.cmpi ult, %0, %c8_i32 : i32
      %c0_i32 = arith.constant 0 : i32
      %2 = scf.if %1 -> (i32) {
        %5 = kernel.load %arg0[%0] in_bounds : <array<8 x i32>, storage>
        scf.yield %5 : i32
      } else {
        scf.yield %c0_i32 : i32
      }
      %3 = arith.muli %2, %2 : i32
      %c8_i32_0 = arith.constant 8 : i32
      %4 = arith.cmpi ult, %0, %c8_i32_0 : i32
      scf.if %4 {
        kernel.store %3, %arg0[%0] in_bounds : i32, <array<8 x i32>, storage>
      }
      gpu.return
    }
  }
}
