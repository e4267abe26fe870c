// RUN: kernel-opt %s --split-input-file --convert-kernel-gpu-to-spirv | FileCheck %s

// EXAMPLE
// Shared memory becomes a global variable, whose zeros the serialiser supplies.
// CHECK:       spirv.module Logical GLSL450
// CHECK:       spirv.GlobalVariable @count {kernel.zeroed} : !spirv.ptr<i32, Workgroup>
// CHECK-LABEL: spirv.func @tally()
// CHECK:         spirv.AtomicIAdd <Workgroup> <None>
// CHECK-NEXT:    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
// CHECK:       spirv.EntryPoint "GLCompute" @tally
// CHECK-NEXT:  spirv.ExecutionMode @tally "LocalSize", 64, 1, 1
gpu.module @device {
  gpu.func @tally() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %count = kernel.shared "count" : <i32, shared>
    %c1 = arith.constant 1 : i32
    %old = kernel.atomic add workgroup %count[] (%c1) in_bounds : <i32, shared>
    gpu.barrier
    gpu.return
  }
}

// -----

// Memory that need not start as zeros has no mark. A bool is held as a word.
// CHECK:       spirv.GlobalVariable @flag : !spirv.ptr<i32, Workgroup>
// CHECK-LABEL: spirv.func @flag_in_memory()
// CHECK:         %[[WORD:.*]] = spirv.Load "Workgroup" %{{.*}} : i32
// CHECK:         spirv.INotEqual %[[WORD]]
gpu.module @device {
  gpu.func @flag_in_memory() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %flag = kernel.shared "flag" uninitialized : <i1, shared>
    %seen = kernel.load %flag[] in_bounds : <i1, shared>
    gpu.return
  }
}

// -----

// A barrier or a fence names just the spaces that it orders.
// CHECK-LABEL: spirv.func @ordering()
// CHECK-NEXT:    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|ImageMemory>
// CHECK-NEXT:    spirv.ControlBarrier <Subgroup>, <Subgroup>, <AcquireRelease|WorkgroupMemory>
// CHECK-NEXT:    spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
// CHECK-NEXT:    spirv.MemoryBarrier <Device>, <AcquireRelease|UniformMemory>
gpu.module @device {
  gpu.func @ordering() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    kernel.barrier workgroup <storage, image>
    kernel.barrier subgroup <shared>
    kernel.barrier workgroup <none>
    kernel.fence device <storage>
    gpu.return
  }
}

// -----

// The sign is the op's, an atomic load is an `or` with zero, and SPIR-V takes
// the new value before the expected one.
// CHECK-LABEL: spirv.func @atomics()
// CHECK:         spirv.AtomicSMin <Device> <None>
// CHECK:         spirv.AtomicUMin <Device> <None>
// CHECK:         spirv.AtomicOr <Device> <None> %{{.*}}, %cst0_i32
// CHECK:         spirv.AtomicCompareExchange <Device> <None> <None> %{{.*}}, %cst2_i32, %cst1_i32
!word = !kernel.ref<i32, storage>
gpu.module @device {
  gpu.func @atomics(%word: !word {kernel.name = "word"}) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %signed = kernel.atomic mins device %word[] (%c1) in_bounds : !word
    %unsigned = kernel.atomic minu device %word[] (%c1) in_bounds : !word
    %seen = kernel.atomic load device %word[] () in_bounds : !word
    %old = kernel.atomic compare_exchange device %word[] (%c1, %c2) in_bounds : !word
    gpu.return
  }
}

// -----

// CHECK-LABEL: spirv.func @whole_launch()
// CHECK:         spirv.mlir.addressof @{{.*}} : !spirv.ptr<vector<3xi32>, Input>
// CHECK-NOT:     PushConstant
// CHECK:         spirv.Return
// A launch that may be split adds the first workgroup's id.
// CHECK-LABEL: spirv.func @split_launch()
// CHECK:         %[[FIRST:.*]] = spirv.Load "PushConstant"
// CHECK-NEXT:    spirv.IAdd %{{.*}}, %[[FIRST]]
gpu.module @device {
  gpu.func @whole_launch() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %group = kernel.id workgroup x
    gpu.return
  }
  gpu.func @split_launch() kernel
      attributes {known_block_size = array<i32: 64, 1, 1>, kernel.grid_constants} {
    %group = kernel.id workgroup x
    gpu.return
  }
}

// -----

// The initial value is stored before the loop, so a loop of no trips gives it.
// CHECK-LABEL: spirv.func @loop()
// CHECK:         spirv.Store "Function" %[[SUM:.*]], %cst7_i32
// CHECK:         spirv.mlir.loop
// CHECK:           spirv.SLessThan
// CHECK:           spirv.Store "Function" %[[SUM]]
// CHECK:           spirv.mlir.merge
// CHECK:         spirv.Load "Function" %[[SUM]]
// CHECK:         spirv.mlir.loop
// CHECK:           spirv.ULessThan
gpu.module @device {
  gpu.func @loop() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c1 = arith.constant 1 : i32
    %c7 = arith.constant 7 : i32
    %me = kernel.id local x
    %last = scf.for %i = %c1 to %me step %c1 iter_args(%sum = %c7) -> i32 : i32 {
      %next = arith.addi %sum, %i : i32
      scf.yield %next : i32
    }
    scf.for unsigned %i = %c1 to %last step %c1 : i32 {}
    gpu.return
  }
}

// -----

// Only an op that may be regrouped is left to the driver.
// CHECK-LABEL: spirv.func @floats()
// CHECK:         spirv.FAdd %{{.*}} {no_contraction} : f32
// CHECK-NEXT:    spirv.FAdd %{{[^ ]*}}, %{{[^ ]*}} : f32
gpu.module @device {
  gpu.func @floats() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %exact = arith.addf %one, %one : f32
    %free = arith.addf %exact, %one fastmath<reassoc> : f32
    gpu.return
  }
}
