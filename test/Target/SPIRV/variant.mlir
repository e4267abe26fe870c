// RUN: kernelc build %s --emit=layout -o - | tr -d ' \n' | FileCheck %s
// RUN: kernelc build %s --emit=gpu -o %t.mlir
// RUN: kernelc build %t.mlir --emit=layout -o - | tr -d ' \n' | FileCheck %s
// RUN: kernelc build %s --emit=spirv -o %t.spv && %spirv-val %t.spv
// RUN: spirv-dis %t.spv | grep Aliased | count 2

// The layout says of a variant what its IR does. Bindings that are left open
// pass over those that are stated.

// CHECK:      "name":"from","kind":"storage_buffer","set":0,"binding":2,"overlap_group":"both"
// CHECK-SAME: "name":"to","kind":"storage_buffer","set":0,"binding":1,"overlap_group":"both"
// CHECK-SAME: "assumes":{"vendor_id":4098,"capped_loops":true,"subgroup_size":4,"min_workgroup_total":9,"min_workgroups":[3,2,1]}
!word = !kernel.ref<i32, storage>
kernel.func @choosy(%from: !word {kernel.overlap_group = "both"},
                    %to: !word {kernel.overlap_group = "both", kernel.binding = 1})
    workgroup_size [4, 1, 1]
    attributes {kernel.vendor_id = 0x1002, kernel.capped_loops, kernel.subgroup_size = 4,
                kernel.min_workgroups = array<i32: 3, 2, 1>, kernel.min_workgroup_total = 9} {
  kernel.return
}
