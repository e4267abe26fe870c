// RUN: kernel-opt %s | kernel-opt | FileCheck %s
// RUN: kernel-opt %s --host-to-llvm | kernel-translate --mlir-to-llvmir | FileCheck %s --check-prefix=LLVM
// RUN: %if device %{ %exits 5 kernelc run %s | FileCheck %s --check-prefix=OUT %}

kernel.func @scale(%gain: !kernel.ref<f32, uniform, read>,
                   %data: !kernel.ref<array<2 x f32>, storage>)
    workgroup_size [2, 1, 1] {
  %i = kernel.id global x
  %factor = kernel.load %gain[] : <f32, uniform, read>
  %old = kernel.load %data[%i] : <array<2 x f32>, storage>
  %new = arith.mulf %old, %factor : f32
  kernel.store %new, %data[%i] : f32, <array<2 x f32>, storage>
  kernel.return
}

// LLVM-DAG: define i32 @kernelHostEntry()
// LLVM-DAG: call void @kernelHostLaunch(
// LLVM-DAG: define i32 @main(i32 %0, ptr %1)
// OUT: scaled 4.5 1
host.program {
  func.func @main() -> i32 {
    %one = arith.constant 1 : i64
    %three = arith.constant 3.0 : f64
    %gain = arith.constant 1.5 : f32
    // CHECK: host.table array<f64: 1.0{{.*}}> : <2 x f64>
    %table = host.table array<f64: 1.0, 2.0> : <2 x f64>
    %cell = host.element %table[%one] : <2 x f64>
    host.store %three, %cell : <f64>
    // CHECK: host.buffer (%{{.*}} : !host.array<2 x f64>) : <!kernel.array<2 x f32>>
    %data = host.buffer (%table : !host.array<2 x f64>) : <!kernel.array<2 x f32>>
    // CHECK: host.launch @scale[
    host.launch @scale[%one, %one, %one]
        (%gain, %data : f32, !host.buffer<!kernel.array<2 x f32>>)
    %back = host.download %data : <!kernel.array<2 x f32>> -> !host.array<2 x f64>
    %place = host.element %back[%one] : <2 x f64>
    %value = host.load %place : <f64>
    %launches = host.query launches
    %label = host.text "scaled "
    %space = host.text " "
    %first = host.append %label, %value : f64
    %second = host.append %first, %space : !host.string
    // CHECK: host.append %{{.*}} unsigned : i64
    %line = host.append %second, %launches unsigned : i64
    host.print %line
    host.release %line : !host.string
    host.release %space : !host.string
    host.release %back : !host.array<2 x f64>
    host.release %data : !host.buffer<!kernel.array<2 x f32>>
    host.release %table : !host.array<2 x f64>
    %status = arith.constant 5 : i32
    return %status : i32
  }
}
