// RUN: kernel-opt %s --kernel-to-spirv | FileCheck %s
// RUN: kernelc build %s --Werror --emit=spirv -o %t.spv

!floats = !kernel.ref<array<? x f32>, storage>
!input = !kernel.ref<array<? x f32>, storage, read>
!word = !kernel.ref<i32, storage>
!uniform = !kernel.ref<i32, uniform, read>
!sums = !kernel.fragment<16 x 8 x f32, accumulator>

// Only the device knows how many elements a lane has.
// CHECK: CooperativeMatrixKHR
// CHECK-LABEL: spirv.func @length(
// CHECK: %[[LENGTH:.*]] = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<16x8xf32, Subgroup, MatrixAcc>
// CHECK: spirv.Store "StorageBuffer" %{{.*}}, %[[LENGTH]]
kernel.func @length(%out: !word) workgroup_size [32, 1, 1] {
  %count = kernel.fragment_length !sums
  kernel.store %count, %out[] : i32, !word
  kernel.return
}

// Only a variable can be indexed by a value. Past the length, the first element
// is read, and zero takes its place.
// CHECK-LABEL: spirv.func @extract(
// CHECK: %[[HELD:.*]] = spirv.Variable : !spirv.ptr<!spirv.coopmatrix<{{.*}}>, Function>
// CHECK: %[[POSITION:.*]] = spirv.Load "Uniform"
// CHECK: %[[SUMS:.*]] = spirv.KHR.CooperativeMatrixLoad
// CHECK-NEXT: spirv.Store "Function" %[[HELD]], %[[SUMS]]
// CHECK-NEXT: %[[LENGTH:.*]] = spirv.KHR.CooperativeMatrixLength
// CHECK-NEXT: %[[EXISTS:.*]] = spirv.ULessThan %[[POSITION]], %[[LENGTH]]
// CHECK-NEXT: %[[FIRST:.*]] = spirv.Constant 0 : i32
// CHECK-NEXT: %[[INDEX:.*]] = spirv.Select %[[EXISTS]], %[[POSITION]], %[[FIRST]]
// CHECK-NEXT: %[[PLACE:.*]] = spirv.AccessChain %[[HELD]][%[[INDEX]]]
// CHECK-NEXT: %[[READ:.*]] = spirv.Load "Function" %[[PLACE]]
// CHECK-NEXT: %[[ZERO:.*]] = spirv.Constant 0.0
// CHECK-NEXT: %[[ELEMENT:.*]] = spirv.Select %[[EXISTS]], %[[READ]], %[[ZERO]]
// CHECK: spirv.Store "StorageBuffer" %{{.*}}, %[[ELEMENT]]
kernel.func @extract(%which: !uniform, %in: !input, %out: !floats) workgroup_size [32, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c8 = arith.constant 8 : i32
  %me = kernel.id local x
  %position = kernel.load %which[] : !uniform
  %sums = kernel.fragment_load %in[%c0] stride %c8 in_bounds : !input -> !sums
  %element = kernel.fragment_extract %sums[%position] : !sums
  kernel.store %element, %out[%me] in_bounds : f32, !floats
  kernel.return
}

// Past the length, the first element is written back as it was.
// CHECK-LABEL: spirv.func @insert(
// CHECK: %[[HELD:.*]] = spirv.Variable : !spirv.ptr<!spirv.coopmatrix<{{.*}}>, Function>
// CHECK: %[[FIVE:.*]] = spirv.Constant 5.0
// CHECK: %[[POSITION:.*]] = spirv.Load "Uniform"
// CHECK: %[[SUMS:.*]] = spirv.KHR.CooperativeMatrixLoad
// CHECK-NEXT: spirv.Store "Function" %[[HELD]], %[[SUMS]]
// CHECK-NEXT: %[[LENGTH:.*]] = spirv.KHR.CooperativeMatrixLength
// CHECK-NEXT: %[[EXISTS:.*]] = spirv.ULessThan %[[POSITION]], %[[LENGTH]]
// CHECK-NEXT: %[[FIRST:.*]] = spirv.Constant 0 : i32
// CHECK-NEXT: %[[INDEX:.*]] = spirv.Select %[[EXISTS]], %[[POSITION]], %[[FIRST]]
// CHECK-NEXT: %[[PLACE:.*]] = spirv.AccessChain %[[HELD]][%[[INDEX]]]
// CHECK-NEXT: %[[READ:.*]] = spirv.Load "Function" %[[PLACE]]
// CHECK-NEXT: %[[ELEMENT:.*]] = spirv.Select %[[EXISTS]], %[[FIVE]], %[[READ]]
// CHECK-NEXT: spirv.Store "Function" %[[PLACE]], %[[ELEMENT]]
// CHECK-NEXT: %[[CHANGED:.*]] = spirv.Load "Function" %[[HELD]]
// CHECK: spirv.KHR.CooperativeMatrixStore %{{[^,]*}}, %[[CHANGED]],
kernel.func @insert(%which: !uniform, %in: !input, %out: !floats) workgroup_size [32, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c8 = arith.constant 8 : i32
  %five = arith.constant 5.0 : f32
  %position = kernel.load %which[] : !uniform
  %sums = kernel.fragment_load %in[%c0] stride %c8 in_bounds : !input -> !sums
  %changed = kernel.fragment_insert %five, %sums[%position] : !sums
  kernel.fragment_store %changed, %out[%c0] stride %c8 in_bounds : !sums, !floats
  kernel.return
}

// A fragment that a loop carries, or that a test chooses, is a matrix too.
// Drivers cannot choose between two but by a branch.
// CHECK-LABEL: spirv.func @every_element(
// CHECK: %[[SUMS:.*]] = spirv.KHR.CooperativeMatrixLoad
// CHECK-NEXT: spirv.Store "Function" %[[CARRIED:.*]], %[[SUMS]] : !spirv.coopmatrix
// CHECK: spirv.mlir.loop
// CHECK: spirv.Store "Function" %[[CARRIED]]
// CHECK: spirv.mlir.merge
// CHECK: %[[SQUARES:.*]] = spirv.Load "Function" %[[CARRIED]]
// CHECK-NOT: spirv.Select
// CHECK: spirv.mlir.selection
// CHECK: spirv.Store "Function" %[[CHOSEN:.*]], %[[SUMS]] :
// CHECK: spirv.Store "Function" %[[CHOSEN]], %[[SQUARES]] :
kernel.func @every_element(%which: !uniform, %in: !input, %out: !floats) workgroup_size [32, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %count = kernel.fragment_length !sums
  %sums = kernel.fragment_load %in[%c0] stride %c8 in_bounds : !input -> !sums
  %squares = scf.for %i = %c0 to %count step %c1 iter_args(%held = %sums) -> !sums : i32 {
    %element = kernel.fragment_extract %held[%i] : !sums
    %square = arith.mulf %element, %element : f32
    %next = kernel.fragment_insert %square, %held[%i] : !sums
    scf.yield %next : !sums
  }
  %wanted = kernel.load %which[] : !uniform
  %keeps = arith.cmpi eq, %wanted, %c0 : i32
  %chosen = arith.select %keeps, %sums, %squares : !sums
  kernel.fragment_store %chosen, %out[%c0] stride %c8 in_bounds : !sums, !floats
  kernel.return
}
