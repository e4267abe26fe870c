// RUN: kernelc build %s --emit=layout -o - | tr -d ' \n' | FileCheck %s
// RUN: kernelc build %s --emit=layout --merge 4 -o - | tr -d ' \n' | FileCheck %s --check-prefix=TUNED

// CHECK: "format":"kernelc-layout","version":1
// CHECK-SAME: "uniform_blocks":[{"binding":0,"set":0,"size":48}]
// An array's stride is 16 under std140, and 4 under std430.
// CHECK-SAME: "name":"weights","kind":"uniform","set":0,"binding":0,"offset":16,"type":{"kind":"array","length":2,"stride":16
// CHECK-SAME: "name":"items","kind":"storage_buffer","set":2,"binding":1,"access":"read_write","type":{"kind":"array","stride":32
// CHECK-SAME: "name":"mass","offset":12
// CHECK-SAME: "name":"tags","offset":16,"type":{"kind":"array","length":2,"stride":4
// CHECK-SAME: "name":"portable"
// CHECK-SAME: "shared_bytes":32,"features":["shaderInt64","shaderZeroInitializeWorkgroupMemory"],"assumes":{},"dispatch":{"merge":[1,1,1]}
// TUNED: "name":"nvidia"
// TUNED-SAME: "dispatch":{"merge":[4,1,1],"grid_offset":0}
!item = !kernel.struct<"item", "place": vector<3xf32>, "mass": f32, "tags": array<2 x ui32>>
kernel.func @laid_out(%on: !kernel.ref<i1, uniform, read>,
                      %weights: !kernel.ref<array<2 x f32>, uniform, read>,
                      %items: !kernel.ref<array<? x !item>, storage> {kernel.set = 2 : i32},
                      %out: !kernel.ref<i64, storage>)
    workgroup_size [4, 1, 1] {
  %wide = kernel.shared "wide" : <array<4 x i64>, shared>
  %me = kernel.id local x
  %seen = kernel.load %wide[%me] : <array<4 x i64>, shared>
  kernel.store %seen, %out[] : i64, <i64, storage>
  kernel.return
}
