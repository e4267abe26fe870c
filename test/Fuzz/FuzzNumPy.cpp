//===- FuzzNumPy.cpp - A libFuzzer target for .npy files ------------------===//
//
// Every element of a file that parses lies inside it.
//
//===----------------------------------------------------------------------===//

#include "Launcher/NumPy.h"

using namespace kernel::runtime;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  NumPyArray array;
  if (array.parse({data, size}).failed())
    return 0;
  for (uint64_t index = 0; index < array.getCount(); ++index)
    array.get(index);
  array.getBytesAs(ScalarKind::F32);
  return 0;
}
