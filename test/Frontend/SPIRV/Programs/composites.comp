// Structs, arrays, tables and blocks with a header.
// REQUIRES: device
// RUN: %like-glslang %s --groups 1 --arg scale=3 --arg steps=5,6,7 --arg list=iota:27 --arg results=zeros:32 \
// RUN:   --print results --print list | FileCheck %s
// CHECK: results: 4 4 4 4
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;
struct Item { int key; ivec3 place; int marks[2]; };
layout(push_constant) uniform Push { int scale; };
layout(binding = 0) uniform Uniforms { int steps[3]; };
layout(binding = 1, scalar) buffer List { int first; ivec2 pair; Item items[]; } list;
layout(binding = 2) buffer Results { int results[]; };
const Item table[3] = {Item(1, ivec3(2, 3, 4), int[](5, 6)), Item(7, ivec3(8), int[](9, 10)),
                       Item(11, ivec3(12), int[](13, 14))};
shared Item passed[4];
shared bool flags[4];

int sum(int numbers[300], int last) {
  numbers[0] = 1000;
  int total = 0;
  for (int i = 0; i <= last; ++i)
    total += numbers[i];
  return total;
}

void main() {
  uint me = gl_LocalInvocationIndex;
  results[me] = list.items.length();
  Item own = list.items[me];
  own.marks[me % 2] += scale * steps[me % 3];
  passed[me] = own;
  flags[me] = own.key > 5;
  barrier();
  list.items[me] = flags[3 - me] ? passed[3 - me] : table[me % 3];
  results[4 + me] = table[me % 3].marks[me / 2] + table[2].place[me % 3];
  results[8 + me] = int(own == passed[1]) + list.pair.y;
  int large[300];
  for (int i = 0; i < 300; ++i)
    large[i] = i * int(me);
  results[12 + me] = sum(large, 299 - int(me)) + large[0];
  int grid[2][3] = {{1, 2, 3}, {4, 5, scale}};
  grid[0] = grid[me % 2];
  results[16 + me] = grid[0][me % 3];
}
