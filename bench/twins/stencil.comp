#version 460
layout(local_size_x = 16, local_size_y = 16) in;
layout(set = 1, binding = 0) uniform Uniforms { int side; };
layout(set = 1, binding = 1) restrict readonly buffer Source { float source[]; };
layout(set = 1, binding = 2) restrict buffer Target { float target[]; };
shared float tile[400];

void main() {
  int tx = int(gl_LocalInvocationID.x), ty = int(gl_LocalInvocationID.y);
  int left = 16 * int(gl_WorkGroupID.x), top = 16 * int(gl_WorkGroupID.y);
  for (int i = ty * 16 + tx; i < 400; i += 256)
    tile[i] = source[clamp(top + i / 20 - 2, 0, side - 1) * side +
                     clamp(left + i % 20 - 2, 0, side - 1)];
  barrier();
  float sum = 0;
  for (int dy = 0; dy < 5; ++dy)
    for (int dx = 0; dx < 5; ++dx)
      sum += float(1 + (dy * 5 + dx) * 7 % 11) / 128.0 * tile[(ty + dy) * 20 + tx + dx];
  target[(top + ty) * side + left + tx] = sum;
}
