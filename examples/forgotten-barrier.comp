#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint run[4];

void main() {
  uint me = gl_LocalInvocationID.x;
  run[me] = data[gl_GlobalInvocationID.x];
  data[gl_GlobalInvocationID.x] -= me > 0 ? run[me - 1] : 0;
}
