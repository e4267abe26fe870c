// RUN: kernel-opt %s --kernel-to-gpu | kernel-opt | FileCheck %s --check-prefix=GPU
// RUN: kernel-opt %s --kernel-to-gpu | kernel-opt --convert-kernel-gpu-to-spirv | FileCheck %s --check-prefix=SPIRV
// RUN: kernel-opt %s --kernel-to-spirv | FileCheck %s --check-prefix=SPIRV
// RUN: kernelc build %s -O0 --emit=spirv -o %t.spv && %spirv-val %t.spv
// RUN: spirv-dis --raw-id %t.spv | FileCheck %s --check-prefix=BINARY --implicit-check-not=OpName
// RUN: kernelc build %s -O0 -g --emit=spirv -o - | spirv-dis | FileCheck %s --check-prefix=DEBUG

// GPU: gpu.func @stages({{.*}}) kernel
// GPU-SAME: known_block_size = array<i32: 8, 1, 1>
// GPU: gpu.thread_id x
// GPU: arith.cmpi ult
// GPU: gpu.barrier
// GPU: kernel.fence device <storage>
// GPU-NEXT: kernel.barrier workgroup <shared, storage>

// SPIRV: spirv.GlobalVariable @data bind(0, 1) {coherent}
// SPIRV: spirv.GlobalVariable @tile {kernel.zeroed}
// SPIRV: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
// SPIRV: spirv.MemoryBarrier <Device>, <AcquireRelease|UniformMemory>
// SPIRV-NEXT: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory>
// SPIRV: spirv.AtomicIAdd <Device> <None>

// BINARY: [[ZEROS:%[0-9]+]] = OpConstantNull
// BINARY-NEXT: OpVariable %{{[0-9]+}} Workgroup [[ZEROS]]
// BINARY: OpArrayLength
// BINARY-NOT: OpFunctionCall

// DEBUG: OpString "{{.*}}pipeline-to-spirv.mlir"
// DEBUG: OpName %tile "tile"
// DEBUG: OpLine
kernel.func @stages(%data: !kernel.ref<array<? x i32>, storage>) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : <array<8 x i32>, shared>
  %me = kernel.id local x
  kernel.store %me, %tile[%me] : i32, <array<8 x i32>, shared>
  kernel.barrier workgroup <shared>
  kernel.fence device <storage>
  kernel.barrier workgroup <shared>
  %old = kernel.atomic add device %data[%me] (%me) : <array<? x i32>, storage>
  kernel.return
}
