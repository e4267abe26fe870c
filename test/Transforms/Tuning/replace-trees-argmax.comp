// An argmax as it is usually written: a loop, a test that stops early, and stores
// only for a better value. It takes several passes to make a tree of that.
// DEFINE: %{tuned} = --target nvidia --fast-math
// RUN: kernelc explain %s %{tuned} | FileCheck %s --check-prefix=WHY
// WHY: replace-trees: subgroup operations compute what the tree in 'best' did
// WHY: replace-trees: subgroup operations compute what the tree in 'place' did

// The greatest value comes at 9, 22, 35 and so on, so both subgroups have it.
// DEFINE: %{run} = kernelc run %s --interpret --groups 2 --arg found=zeros:4 --print found
// RUN: %{run} --arg data=iota:128 -O0 | FileCheck %s
// RUN: %{run} --arg data=iota:128 %{tuned} | FileCheck %s
// CHECK: found: 12 9 12 74{{$}}

// Where all tie, the first wins.
// RUN: %{run} --arg data=zeros:128 %{tuned} | FileCheck %s --check-prefix=TIE
// TIE: found: 3 0 3 64{{$}}
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) restrict readonly buffer Data { uint data[]; };
layout(binding = 1) restrict writeonly buffer Found { uint found[]; };
shared float best[64];
shared uint place[64];

void main() {
  uint me = gl_LocalInvocationID.x;
  best[me] = float((data[gl_GlobalInvocationID.x] + 3) % 13);
  place[me] = gl_GlobalInvocationID.x;
  barrier();
  for (uint far = 32; far > 0; far /= 2) {
    if (me < far && (best[me + far] > best[me] ||
                     (best[me + far] == best[me] && place[me + far] < place[me]))) {
      best[me] = best[me + far];
      place[me] = place[me + far];
    }
    barrier();
  }
  if (me == 0) {
    found[2 * gl_WorkGroupID.x] = uint(best[0]);
    found[2 * gl_WorkGroupID.x + 1] = place[0];
  }
}
