#version 460
#extension GL_EXT_null_initializer : require
layout(local_size_x = 64) in;
layout(set = 1, binding = 1) restrict readonly buffer Numbers { uint numbers[]; };
layout(set = 1, binding = 2) restrict buffer Bins { uint bins[]; };
shared uint counts[BINS] = {};

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < numbers.length())
    atomicAdd(counts[numbers[i] & (BINS - 1)], 1);
  barrier();
  for (uint bin = gl_LocalInvocationIndex; bin < BINS; bin += 64)
    atomicAdd(bins[bin], counts[bin]);
}
