#version 460
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 1) restrict readonly buffer A { float a[]; };
layout(binding = 2) restrict readonly buffer B { float b[]; };
layout(binding = 3) restrict buffer C { float c[]; };
shared float left[256], right[256];

void main() {
  int tx = int(gl_LocalInvocationID.x), ty = int(gl_LocalInvocationID.y);
  int row = int(gl_GlobalInvocationID.y), column = int(gl_GlobalInvocationID.x);
  float sum = 0;
  for (int depth = 0; depth < SIZE; depth += 16) {
    left[ty * 16 + tx] = a[row * SIZE + depth + tx];
    right[ty * 16 + tx] = b[(depth + ty) * SIZE + column];
    barrier();
    for (int k = 0; k < 16; ++k)
      sum += left[ty * 16 + k] * right[k * 16 + tx];
    barrier();
  }
  c[row * SIZE + column] = sum;
}
