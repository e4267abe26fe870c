// Matrices, as values and in each layout.
// REQUIRES: device
// RUN: %like-glslang %s --groups 1 --arg byColumns=2,1,0,1,3,1,0,1,4 --arg byRows=iota:6 --arg stored=iota:24 \
// RUN:   --arg results=zeros:16 --print results --print stored | FileCheck %s
// CHECK: results: 18
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) uniform Uniforms { mat3 byColumns; layout(row_major) mat2x3 byRows; };
layout(binding = 1, row_major) buffer Stored { mat3x2 stored[]; };
layout(binding = 2) buffer Results { float results[]; };
shared mat2 square;

float weigh(mat3 m) { return dot(m * vec3(1, 3, 7), vec3(1, 2, 5)); }

void main() {
  results[0] = determinant(byColumns);
  results[1] = weigh(inverse(byColumns));
  results[2] = weigh(byRows * transpose(byRows));
  results[3] = weigh(outerProduct(byRows[0], byRows[1]));
  results[4] = weigh(matrixCompMult(byColumns, byColumns) * 0.5 + byColumns);
  results[5] = dot(vec3(1, 2, 3) * byRows, vec2(1, 10));
  int one = int(byColumns[1][0]);
  results[6] = byRows[one][2] + 10 * stored[one][2][one];
  square = stored[0] * byRows + mat2(1);
  results[7] = determinant(square) + inverse(square)[one][0];
  mat4 large = mat4(byColumns);
  large[3] = vec4(1, 2, 3, 4);
  large[one][3] = 1;
  results[8] = determinant(large) + inverse(large)[2][one];
  stored[2] = stored[one];
  stored[3][one] = vec2(-1, -2);
}
