#version 460
layout(local_size_x = 256) in;
layout(set = 1, binding = 1) restrict readonly buffer Numbers { uint numbers[]; };
layout(set = 1, binding = 2) restrict buffer Total { uint total[]; };
shared uint part[256];

void main() {
  int me = int(gl_LocalInvocationID.x);
  part[me] = numbers[gl_GlobalInvocationID.x];
  barrier();
  for (int reach = 128; reach > 0; reach >>= 1) {
    if (me < reach)
      part[me] += part[me + reach];
    barrier();
  }
  if (me == 0)
    atomicAdd(total[0], part[0]);
}
