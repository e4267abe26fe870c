// Each way in and out of a construct, through calls.
// REQUIRES: device
// RUN: %like-glslang %s --groups 2 --arg results=zeros:96 --print results | FileCheck %s
// CHECK: results: 111 110 100 7
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { int results[]; };

int fallThrough(int x) {
  int sum = 0;
  switch (x) {
  case 0: sum += 1;
  case 1: sum += 10;
  case 2: sum += 100; break;
  case 3: return 7;
  default: sum = -1;
  case 9: case 10: if (x == 10) break; sum *= 3;
  }
  return sum;
}

int search(int x) {
  for (int row = 0; row < 5; ++row)
    for (int column = 0;; ++column) {
      if (column > row) break;
      if ((row + column) % 2 == 1) continue;
      if (row * column >= x) return 10 * row + column;
    }
  return -1;
}

int switchInLoop(int x) {
  int sum = 0;
  do {
    switch (x % 3) {
    case 0: sum += 2; continue;
    case 1: if (sum > 8) return -sum; break;
    }
    sum += x;
  } while (--x > 0);
  return sum;
}

bool count(inout int calls, bool answer) { ++calls; return answer; }
void split(int x, out int low, out ivec2 rest) { low = x & 1; rest = ivec2(x >> 1, x >> 2); }

void main() {
  int x = int(gl_GlobalInvocationID.x);
  results[x] = fallThrough(x);
  results[16 + x] = search(x);
  results[32 + x] = switchInLoop(x);
  int calls = 0;
  bool both = count(calls, x > 3) && count(calls, x > 7) || count(calls, x == 1);
  results[48 + x] = both ? calls : -calls;
  int parts[2];
  ivec2 rest;
  split(x, parts[x & 1], rest);
  results[64 + x] = parts[x & 1] + 10 * rest.x + 100 * rest.y;
  while (x % 5 != 0)
    if (++x > 12)
      return;
  results[80 + gl_GlobalInvocationID.x] = x;
}
