#version 450
layout(local_size_x = 8) in;
layout(constant_id = 3) const uint STEP = 0;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[8];

void main() {
  tile[gl_LocalInvocationIndex] = 1;
#ifdef WAIT
  barrier();
#endif
  data[gl_GlobalInvocationID.x] = tile[(gl_LocalInvocationIndex + STEP) % 8];
}
