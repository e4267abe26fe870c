// Numbers of 8, 16 and 64 bits, and several views of one binding.
// REQUIRES: device
// RUN: %like-glslang %s --groups 1 --arg words=305419896,4294967295,2147516545,7 --arg written=zeros:4 \
// RUN:   --arg longs=zeros:16 --arg doubles=0.5,-1.25,3,1e100 --print written --print longs --print doubles \
// RUN:   | FileCheck %s
// CHECK: written: 1450705017
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 0) readonly buffer Bytes { int8_t bytes[]; };
layout(binding = 0) readonly buffer Pairs { u16vec2 pairs[]; };
layout(binding = 1) buffer Written { uint written[]; };
layout(binding = 1) buffer WrittenHalves { uint16_t halves[]; };
layout(binding = 2) buffer Longs { int64_t longs[]; };
layout(binding = 3) buffer Doubles { double doubles[]; };

void main() {
  uint me = gl_LocalInvocationIndex;
  halves[2 * me] = uint16_t(bytes[4 * me]);
  halves[2 * me + 1] = pairs[me].x;
  written[me] += 1;
  int64_t wide = int64_t(words[me]) * bytes[me] << 8;
  longs[me] = wide / 3 + int64_t(pack64(uvec2(words[me], me)));
  longs[4 + me] = int64_t(pack32(unpack8(words[me]).wzyx)) + int8_t(bytes[me] * int8_t(77));
  float16_t narrow = float16_t(me) * 0.25hf - 1.5hf;
  longs[8 + me] = int64_t(float16BitsToUint16(narrow)) + int64_t(floor(narrow));
  longs[12 + me] = int64_t(unpackDouble2x32(doubles[me]).y);
  doubles[me] = sqrt(abs(doubles[me])) + double(wide) / 1024 + floor(doubles[me] * 0.75lf);
}
