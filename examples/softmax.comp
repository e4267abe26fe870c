#version 450
// Each workgroup takes the softmax of one row.
layout(local_size_x = 64) in;
layout(push_constant) uniform Shape { uint columns; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Target { float target[]; };
shared float parts[64];

float combine(float own, bool isMaximum) {
  uint me = gl_LocalInvocationID.x;
  parts[me] = own;
  barrier();
  for (uint width = 32; width > 0; width /= 2) {
    if (me < width)
      parts[me] = isMaximum ? max(parts[me], parts[me + width]) : parts[me] + parts[me + width];
    barrier();
  }
  float whole = parts[0];
  barrier();
  return whole;
}

void main() {
  uint row = gl_WorkGroupID.x * columns, me = gl_LocalInvocationID.x;
  float largest = -3.4e38, sum = 0;
  for (uint i = me; i < columns; i += 64)
    largest = max(largest, source[row + i]);
  largest = combine(largest, true);
  for (uint i = me; i < columns; i += 64)
    sum += exp(source[row + i] - largest);
  sum = combine(sum, false);
  for (uint i = me; i < columns; i += 64)
    target[row + i] = exp(source[row + i] - largest) / sum;
}
