// Integer instructions, on operands that the compiler cannot see.
// REQUIRES: device
// RUN: %like-glslang %s --groups 1 --arg given=-2147483647,-77,-8,-1,1,5,1000003,2147483647 \
// RUN:   --arg results=zeros:320 --print results | FileCheck %s
// CHECK: results: 2147483572
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Given { int given[]; };
layout(binding = 1) buffer Results { int results[]; };
uint next;
void put(int value) { results[next++ * 8 + gl_LocalInvocationIndex] = value; }
void put(uint value) { put(int(value)); }

void main() {
  next = 0;
  int a = given[gl_LocalInvocationIndex], b = given[(gl_LocalInvocationIndex + 1) % 8];
  uint u = uint(a), v = uint(b);
  put(a + b); put(a - b); put(a * b); put(a / b); put(u / v); put(u % v); put(abs(a) % abs(b));
  put(-a); put(~a); put(a & b | a ^ 12); put(a << (b & 31)); put(a >> (b & 31)); put(u >> (v & 31));
  put(sign(a)); put(min(a, b)); put(max(u, v)); put(clamp(a, -9, 9)); put(clamp(u, 3u, 99u));
  put(findLSB(a & ~1)); put(findMSB(a)); put(findMSB(u >> 1)); put(bitCount(a)); put(bitfieldReverse(a));
  put(bitfieldExtract(a, b & 7, b & 15)); put(bitfieldExtract(u, 0, 32 - (b & 1)));
  put(bitfieldInsert(a, b, b & 7, a & 15));
  uint carry, high, low;
  put(uaddCarry(u, v, carry)); put(carry); put(usubBorrow(u, v, carry)); put(carry);
  umulExtended(u, v, high, low); put(high); put(low);
  int signedHigh, signedLow;
  imulExtended(a, b, signedHigh, signedLow); put(signedHigh); put(signedLow);
  put(int(a < b) + 2 * int(u < v) + 4 * int(a >= b) + 8 * int(u >= v) + 16 * int(a != b));
  bvec2 less = lessThan(ivec2(a, b), ivec2(0));
  put(int(any(less)) + 2 * int(all(less)) + 4 * int(less.x ^^ less.y) + 8 * int(less.x == less.y));
  ivec2 mixed = mix(ivec2(1, 2), ivec2(a, b), not(less));
  put(mixed.x + mixed.y);
  ivec4 four = ivec4(a, b, 3, 4).wzyx;
  four[b & 3] = 9;
  put(four[a & 3]);
}
