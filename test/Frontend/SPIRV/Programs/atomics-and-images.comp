// REQUIRES: device
// RUN: %like-glslang %s --groups 2 --arg totals=0,99,0,-1,0,0,7,0 --arg source=iota:4x2 --arg target=zeros:4x2 \
// RUN:   --print totals --print target | FileCheck %s
// CHECK: totals: 28 -3 7 -256 255 0 42 8
#version 460
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) buffer Totals { int totals[]; };
layout(binding = 1, r32f) readonly uniform image2D source;
layout(binding = 2, rgba32f) writeonly uniform image2D target;
shared uint arrived;

void main() {
  ivec2 place = ivec2(gl_GlobalInvocationID.xy);
  int me = place.y * 4 + place.x;
  if (gl_LocalInvocationIndex == 0)
    arrived = 0;
  barrier();
  atomicAdd(totals[0], me); atomicMin(totals[1], me - 3); atomicMax(totals[2], me);
  atomicAnd(totals[3], ~(1 << me)); atomicOr(totals[4], 1 << me); atomicXor(totals[5], me);
  atomicCompSwap(totals[6], 7, 42);
  if (atomicAdd(arrived, 1) == 3)
    atomicAdd(totals[7], 4);
  imageStore(target, imageSize(target) - 1 - place, imageLoad(source, place) + vec4(1, 2, 3, 4));
}
