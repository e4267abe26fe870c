// RUN: kernelc build %s --emit=layout -o - | FileCheck %s --check-prefix=LAYOUT
// RUN: %everywhere %s --groups 1 --arg byte=-3 --arg half=0.5 | FileCheck %s
// LAYOUT-DAG: "storagePushConstant8"
// LAYOUT-DAG: "storagePushConstant16"
// CHECK: -3 0.5
kernel.func @show(%byte: !kernel.ref<i8, uniform, read> {kernel.push_constant},
                  %half: !kernel.ref<f16, uniform, read> {kernel.push_constant}) workgroup_size [1, 1, 1] {
  %first = kernel.load %byte[] : <i8, uniform, read>
  %second = kernel.load %half[] : <f16, uniform, read>
  kernel.print [i8, " ", f16] (%first, %second : i8, f16)
  kernel.return
}
