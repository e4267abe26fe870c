// GLSL's functions of floats.
// REQUIRES: device
// RUN: %like-glslang %s --groups 1 --arg given=-2.25,-0.625,0.375,3.75 --arg results=zeros:320 --print results \
// RUN:   | FileCheck %s
// CHECK: results: -2.0 -1.0 0.0 4.0
#version 460
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Given { float given[]; };
layout(binding = 1) buffer Results { float results[]; };
uint next = 0;
void put(float value) { results[next++ * 4 + gl_LocalInvocationIndex] = value; }
void put(vec3 value) { put(dot(value, vec3(1, 3, 7))); }
void put(vec4 value) { put(dot(value, vec4(1, 3, 7, 11))); }

void main() {
  float a = given[gl_LocalInvocationIndex], b = given[(gl_LocalInvocationIndex + 1) % 4], small = a / 4;
  put(round(a)); put(roundEven(2 * a)); put(trunc(a)); put(floor(a)); put(ceil(a)); put(fract(a)); put(sign(a));
  put(mod(a, b)); put(sin(a)); put(cos(a)); put(tan(a)); put(asin(small)); put(acos(small)); put(atan(a));
  put(atan(a, b)); put(sinh(a)); put(cosh(a)); put(tanh(a)); put(asinh(a)); put(acosh(abs(a) + 1)); put(atanh(small));
  put(exp(a)); put(exp2(a)); put(log(abs(a))); put(log2(abs(a))); put(sqrt(abs(a))); put(inversesqrt(abs(a)));
  put(pow(abs(a), b)); put(min(a, b)); put(max(a, b)); put(clamp(a, -1, 1)); put(mix(a, b, 0.25));
  put(step(a, b)); put(smoothstep(-1, 2, a)); put(fma(a, b, a)); put(radians(a)); put(degrees(a));
  float whole;
  int exponent;
  put(modf(a, whole)); put(whole); put(frexp(a, exponent)); put(exponent); put(ldexp(a, int(b)));
  put(float(int(a))); put(float(uint(abs(a)))); put(float(floatBitsToInt(a) >> 20));
  put(float(isnan(a)) + 2 * float(isinf(intBitsToFloat(0x7f800000 * int(a < 0)))));
  vec3 p = vec3(a, b, 1), q = vec3(b, 2, a);
  put(length(p)); put(distance(p, q)); put(cross(p, q)); put(normalize(p)); put(faceforward(p, q, p));
  put(reflect(p, normalize(q))); put(refract(normalize(p), normalize(q), 1.25));
  vec4 four = vec4(small, b / 4, 2, -2);
  put(unpackUnorm4x8(packUnorm4x8(four))); put(unpackSnorm4x8(packSnorm4x8(four)));
  put(unpackUnorm2x16(packUnorm2x16(four.xy)).xyx); put(unpackSnorm2x16(packSnorm2x16(four.xw)).xyx);
  put(unpackHalf2x16(packHalf2x16(p.xy)).xyx);
}
