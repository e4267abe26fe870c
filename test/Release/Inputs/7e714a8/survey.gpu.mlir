module {
  gpu.module @device {
    gpu.func @survey(%arg0: !kernel.ref<ui32, uniform, read> {kernel.name = "rounds", kernel.set = 1 : i32}, %arg1: !kernel.ref<f32, uniform, read> {kernel.name = "gain", kernel.set = 1 : i32}, %arg2: !kernel.ref<array<? x ui32>, storage, read> {kernel.name = "samples", kernel.set = 1 : i32}, %arg3: !kernel.ref<array<? x struct<"entry", "weight": f32, "count": ui32>>, storage> {kernel.name = "entries", kernel.set = 1 : i32}, %arg4: !kernel.ref<ui32, storage> {kernel.name = "total", kernel.set = 1 : i32}) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      %c1_i32 = arith.constant 1 : i32
      %c0_i32 = arith.constant 0 : i32
      %tile = kernel.shared "tile" uninitialized : <array<32 x ui32>, shared>
      %local_index = kernel.id local_index
      %global_id_x = gpu.global_id  x
      %0 = arith.index_castui %global_id_x : index to i32
      %1 = kernel.length %arg2 : <array<? x ui32>, storage, read>
      %2 = arith.cmpi ult, %0, %1 : i32
      %c0_i32_0 = arith.constant 0 : i32
      %3 = scf.if %2 -> (i32) {
        %9 = kernel.load %arg2[%0] in_bounds : <array<? x ui32>, storage, read>
        scf.yield %9 : i32
      } else {
        scf.yield %c0_i32_0 : i32
      }
      %4 = kernel.load %arg0[] in_bounds : <ui32, uniform, read>
      %5 = scf.for unsigned %arg5 = %c0_i32 to %4 step %c1_i32 iter_args(%arg6 = %3) -> (i32)  : i32 {
        %9 = arith.cmpi ne, %arg5, %c0_i32 : i32
        scf.if %9 {
          gpu.barrier
        }
        kernel.store %arg6, %tile[%local_index] in_bounds : i32, <array<32 x ui32>, shared>
        gpu.barrier
        %10 = arith.xori %local_index, %c1_i32 : i32
        %11 = kernel.load %tile[%10] in_bounds : <array<32 x ui32>, shared>
        %12 = arith.addi %arg6, %11 : i32
        scf.yield %12 : i32
      }
      %6 = kernel.length %arg3 : <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
      %7 = arith.cmpi ult, %0, %6 : i32
      scf.if %7 {
        %9 = kernel.load %arg1[] in_bounds : <f32, uniform, read>
        %10 = arith.uitofp %0 : i32 to f32
        %11 = arith.mulf %9, %10 : f32
        kernel.store %11, %arg3[%0, %c0_i32] in_bounds : f32, <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
        kernel.store %5, %arg3[%0, %c1_i32] in_bounds : i32, <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
      }
      %8 = kernel.atomic add device %arg4[] (%5) in_bounds : <ui32, storage>
      gpu.return
    }
  }
}
