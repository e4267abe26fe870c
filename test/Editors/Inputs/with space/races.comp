#version 450
#extension GL_GOOGLE_include_directive : require
#include "tile.glsl"
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
  uint me = gl_LocalInvocationIndex;
  for (uint trip = 0; trip < 4; ++trip) {
    if (me < 7)
      tile[me] = data[gl_GlobalInvocationID.x];
    else
      tile[me] = 0;
    data[gl_GlobalInvocationID.x] +=
        tile[7 - me];
  }
}
