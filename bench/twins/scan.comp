#version 460
layout(local_size_x = 256) in;
layout(set = 1, binding = 1) restrict readonly buffer Numbers { uint numbers[]; };
layout(set = 1, binding = 2) restrict buffer Sums { uint sums[]; };
shared uint part[256];

void main() {
  int me = int(gl_LocalInvocationID.x);
  part[me] = numbers[gl_GlobalInvocationID.x];
  barrier();
  for (int reach = 1; reach < 256; reach <<= 1) {
    uint next = part[me] + (me >= reach ? part[me - reach] : 0);
    barrier();
    part[me] = next;
    barrier();
  }
  sums[gl_GlobalInvocationID.x] = part[me];
}
