// An imported shader's product is not fused into its sum, and runs on matrices
// all the same. These sums are exact in any order.
// RUN: kernelc explain %s --target nvidia --fast-math | grep 'outputs on cooperative matrices'
// RUN: kernelc explain %s --target nvidia | grep -e '--fast-math allows them'
// DEFINE: %{run} = kernelc run %s --interpret --groups 2,2 --arg side=13 --arg a=iota:169 --arg b=iota:169 --arg c=zeros:256 --print c
// RUN: %{run} -O0 > %t
// RUN: %{run} --target nvidia --fast-math --choose block=64,64,32 | diff - %t
#version 450
#extension GL_EXT_shader_16bit_storage : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Sizes { uint side; };
layout(binding = 0) restrict readonly buffer A { float16_t a[]; };
layout(binding = 1) restrict readonly buffer B { float16_t b[]; };
layout(binding = 2) restrict buffer C { float c[]; };

void main() {
  uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y;
  float sum = 0;
  for (uint k = 0; k < side; ++k)
    sum += float(a[y * side + k]) * float(b[k * side + x]);
  c[y * 16 + x] = sum;
}
