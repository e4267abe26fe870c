// What is emitted can take the module's place.
// RUN: glslangValidator --quiet --target-env vulkan1.3 %s -o %t.spv
// RUN: kernelc build %t.spv --spec 7=16 --emit=spirv -o %t.ours.spv && %spirv-val %t.ours.spv
// RUN: spirv-dis %t.ours.spv | FileCheck %s --implicit-check-not=OpSpec --implicit-check-not=Restrict
// CHECK-DAG: OpEntryPoint GLCompute %{{.*}} "main"
// CHECK-DAG: LocalSize 16 2 1
// CHECK-DAG: OpDecorate [[IN:%.*]] Binding 5
// CHECK-DAG: OpDecorate [[IN]] DescriptorSet 2
// CHECK-DAG: OpDecorate [[IN]] NonWritable
// CHECK-DAG: OpDecorate [[OUT:%.*]] Binding 9
// CHECK-DAG: OpDecorate [[OUT]] Coherent
// CHECK-DAG: OpMemberDecorate %{{.*}} Offset 200
// CHECK-DAG: OpMemberDecorate %{{.*}} Offset 48
// CHECK-DAG: OpUMulExtended
// CHECK-DAG: ClusteredReduce
// RUN: %interpreted %s --spec 7=2 --groups 1 --arg factor=2147483648 --arg words=2,4,6,8 --arg sums=zeros:5 \
// RUN:   --print sums | grep -x 'sums: 0 3 3 7 7'
#version 460
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(push_constant) uniform Push { layout(offset = 200) uint factor; };
layout(set = 2, binding = 5) readonly buffer In { uint words[]; };
layout(binding = 9) coherent buffer Out { uint unused; layout(offset = 48) uint sum[]; } sums;

void main() {
  uint high, low;
  umulExtended(words[gl_LocalInvocationIndex], factor, high, low);
  sums.sum[gl_LocalInvocationIndex] = subgroupClusteredAdd(high, 2);
}
