// The yardstick of the kernels that memory limits: 16 bytes an invocation.
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uvec4 source[]; };
layout(binding = 1) writeonly buffer Target { uvec4 target[]; };

void main() { target[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x]; }
