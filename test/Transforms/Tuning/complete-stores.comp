// The tuned code reads `marks` where the source has not written it. Only the
// source's own such reads deserve a warning.
// DEFINE: %{run} = --interpret --groups 1 --arg data=iota:4 --print data
// RUN: kernelc run %s %{run} --target nvidia 2>&1 | %prints %s
// RUN: sed 's/if (data.me. > 1) data/data/' %s > %t.comp && kernelc run %t.comp %{run} 2>&1 | grep 'before any write'
// CHECK: data: 0 1 7 7
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint values[4], marks[4];

void main() {
  uint me = gl_LocalInvocationIndex;
  values[me] = data[me];
  barrier();
  if (values[3 - me] > 1) {
    values[3 - me] = 1;
    marks[3 - me] = 7;
  }
  barrier();
  if (data[me] > 1) data[me] = marks[me] * values[me];
}
