#version 460
layout(local_size_x = 512) in;
layout(set = 1, binding = 1) restrict readonly buffer Source { uint source[]; };
layout(set = 1, binding = 2) restrict buffer Target { uint target[]; };
shared uint keys[1024];

void main() {
  int me = int(gl_LocalInvocationID.x), base = 1024 * int(gl_WorkGroupID.x);
  for (int i = 0; i < 1024; i += 512)
    keys[i + me] = source[base + i + me];
  barrier();
  for (int run = 2; run <= 1024; run <<= 1)
    for (int gap = run >> 1; gap > 0; gap >>= 1) {
      int i = 2 * me - (me & (gap - 1));
      uint low = keys[i], high = keys[i + gap];
      if ((low > high) == ((i & run) == 0)) {
        keys[i] = high;
        keys[i + gap] = low;
      }
      barrier();
    }
  for (int i = 0; i < 1024; i += 512)
    target[base + i + me] = keys[i + me];
}
