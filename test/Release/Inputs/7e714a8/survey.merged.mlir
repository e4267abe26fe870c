module {
  kernel.func @survey(%rounds: !kernel.ref<ui32, uniform, read> {kernel.name = "rounds", kernel.set = 1 : i32}, %gain: !kernel.ref<f32, uniform, read> {kernel.name = "gain", kernel.set = 1 : i32}, %samples: !kernel.ref<array<? x ui32>, storage, read> {kernel.name = "samples", kernel.set = 1 : i32}, %entries: !kernel.ref<array<? x struct<"entry", "weight": f32, "count": ui32>>, storage> {kernel.name = "entries", kernel.set = 1 : i32}, %total: !kernel.ref<ui32, storage> {kernel.name = "total", kernel.set = 1 : i32}) workgroup_size [32, 1, 1] attributes {grid_constants, kernel.subgroup_size = 32 : i32, merge = array<i32: 2, 1, 1>} {
    %c64_i32 = arith.constant 64 : i32
    %c32_i32 = arith.constant 32 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %workgroup_x = kernel.id workgroup x
    %0 = arith.muli %workgroup_x, %c2_i32 : i32
    %workgroup_count_x = kernel.id workgroup_count x
    %1 = arith.subi %workgroup_count_x, %0 : i32
    %2 = arith.addi %0, %c1_i32 : i32
    %3 = arith.cmpi ugt, %1, %c1_i32 : i32
    %tile = kernel.shared "tile" uninitialized : <array<32 x ui32>, shared>
    %tile_0 = kernel.shared "tile" uninitialized : <array<32 x ui32>, shared>
    %local_index = kernel.id local_index
    %4 = arith.muli %workgroup_x, %c64_i32 : i32
    %5 = arith.muli %2, %c32_i32 : i32
    %local_x = kernel.id local x
    %6 = arith.addi %4, %local_x : i32
    %7 = arith.addi %5, %local_x : i32
    %8 = kernel.load %samples[%6] : <array<? x ui32>, storage, read>
    %9 = kernel.load %samples[%7] : <array<? x ui32>, storage, read>
    %10 = kernel.load %rounds[] in_bounds : <ui32, uniform, read>
    %11:2 = scf.for unsigned %arg0 = %c0_i32 to %10 step %c1_i32 iter_args(%arg1 = %8, %arg2 = %9) -> (i32, i32)  : i32 {
      kernel.store %arg1, %tile[%local_index] in_bounds : i32, <array<32 x ui32>, shared>
      kernel.store %arg2, %tile_0[%local_index] in_bounds : i32, <array<32 x ui32>, shared>
      kernel.barrier subgroup <shared>
      %24 = arith.xori %local_index, %c1_i32 : i32
      %25 = kernel.load %tile[%24] in_bounds : <array<32 x ui32>, shared>
      %26 = kernel.load %tile_0[%24] in_bounds : <array<32 x ui32>, shared>
      %27 = arith.addi %arg1, %25 : i32
      %28 = arith.addi %arg2, %26 : i32
      kernel.barrier subgroup <shared>
      scf.yield %27, %28 : i32, i32
    }
    %12 = kernel.length %entries : <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
    %13 = arith.cmpi ult, %6, %12 : i32
    %14 = arith.cmpi ult, %7, %12 : i32
    %15 = kernel.load %gain[] : <f32, uniform, read>
    %16 = arith.uitofp %6 : i32 to f32
    %17 = arith.uitofp %7 : i32 to f32
    %18 = arith.mulf %15, %16 : f32
    %19 = arith.mulf %15, %17 : f32
    scf.if %13 {
      kernel.store %18, %entries[%6, %c0_i32] : f32, <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
      kernel.store %11#0, %entries[%6, %c1_i32] : i32, <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
    }
    %20 = arith.andi %14, %3 : i1
    scf.if %20 {
      kernel.store %19, %entries[%7, %c0_i32] : f32, <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
      kernel.store %11#1, %entries[%7, %c1_i32] : i32, <array<? x struct<"entry", "weight": f32, "count": ui32>>, storage>
    }
    %21 = arith.select %3, %11#1, %c0_i32 : i32
    %22 = arith.addi %21, %11#0 : i32
    %23 = arith.cmpi ne, %22, %c0_i32 : i32
    scf.if %23 {
      %24 = kernel.atomic add device %total[] (%22) in_bounds : <ui32, storage>
    }
    kernel.return
  }
}
