#version 460
layout(local_size_x = 32, local_size_y = 8) in;
layout(set = 1, binding = 0) uniform Uniforms { int side; };
layout(set = 1, binding = 1) restrict readonly buffer Source { float source[]; };
layout(set = 1, binding = 2) restrict buffer Target { float target[]; };
shared float tile[1024];

void main() {
  int tx = int(gl_LocalInvocationID.x), ty = int(gl_LocalInvocationID.y);
  int left = 32 * int(gl_WorkGroupID.x), top = 32 * int(gl_WorkGroupID.y);
  for (int r = 0; r < 32; r += 8)
    tile[(ty + r) * 32 + tx] = source[(top + ty + r) * side + left + tx];
  barrier();
  for (int r = 0; r < 32; r += 8)
    target[(left + ty + r) * side + top + tx] = tile[tx * 32 + ty + r];
}
