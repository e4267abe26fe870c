// RUN: kernel-opt %s | kernel-opt | FileCheck %s
// RUN: kernel-opt %s --mlir-print-op-generic | kernel-opt | FileCheck %s
// RUN: kernel-opt %s --convert-kernel-to-gpu | kernel-opt --convert-gpu-to-kernel | FileCheck %s
// RUN: kernel-opt %s --kernel-check --kernel-optimize | FileCheck %s

// CHECK:      func @claims
// CHECK-SAME: #kernel.precondition<at_most(mul(scalar(size), scalar(size, 1)), length(cells)), "w * h fits">
// CHECK-SAME: #kernel.precondition<or(power_of_two(workgroup_count(2)), not(less(subgroup_size, -4)))>
// CHECK-SAME: #kernel.precondition<equal(select(less(0, scalar("is-wide")), length(picture), length(picture, 1)), shift(1, 4))>
kernel.func @claims(%size: !kernel.ref<vector<2xui32>, uniform, read>, %is-wide: !kernel.ref<i1, uniform, read>,
                    %cells: !kernel.ref<array<? x f32>, storage>, %picture: !kernel.ref<image<r32f>, image>)
    workgroup_size [4, 1, 1] attributes {kernel.preconditions = [
      #kernel.precondition<at_most(mul(scalar(size, 0), scalar(size, 1)), length(cells)), "w * h fits">,
      #kernel.precondition<or(power_of_two(workgroup_count(2)), not(less(subgroup_size, -4)))>,
      #kernel.precondition<equal(select(less(0, scalar("is-wide")), length(picture), length(picture, 1)), shift(1, 4))>],
    launches = [#kernel.launch<[1, 1, 1], {size = array<i64: 3, 4>}>]} {
  kernel.return
}
