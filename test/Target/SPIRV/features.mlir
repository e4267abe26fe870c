// Each kernel of a module lists what it needs itself.
// RUN: kernelc build %s --emit=layout -o - | tr -d ' \n' | FileCheck %s

// CHECK: "entry_point":"wide"
// CHECK-SAME: "features":["shaderFloat64"],"assumes":{},"dispatch":{"merge":[1,1,1]},"wants":["signed_zero_inf_nan_preserve"]
kernel.func @wide(%out: !kernel.ref<f64, storage>) workgroup_size [1, 1, 1] {
  %one = arith.constant 1.0 : f64
  kernel.store %one, %out[] : f64, <f64, storage>
  kernel.return
}

// CHECK-SAME: "entry_point":"lanes"
// CHECK-SAME: "features":["subgroupBasic"],"assumes":{},"dispatch":{"merge":[1,1,1]},"wants":["full_subgroups"]
kernel.func @lanes(%out: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %size = kernel.id subgroup_size
  kernel.store %size, %out[] : i32, <i32, storage>
  kernel.return
}

// CHECK-SAME: "entry_point":"plain"
// CHECK-SAME: "features":[],"assumes":{},"dispatch":{"merge":[1,1,1]},"wants":[]
kernel.func @plain(%out: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %one = arith.constant 1 : i32
  kernel.store %one, %out[] : i32, <i32, storage>
  kernel.return
}
