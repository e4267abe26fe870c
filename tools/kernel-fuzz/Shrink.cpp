//===- Shrink.cpp - Make a failing kernel small ---------------------------===//

#include "Sample.h"

using namespace kernelfuzz;

/// Gives whether anything went. `statements` is a part of `sample`.
static bool shrinkList(Sample &sample, Statements &statements,
                       llvm::function_ref<bool(const Sample &)> stillFails) {
  bool hasShrunk = false;
  for (size_t index = statements.size(); index-- != 0;) {
    Statements before = statements;
    auto tryInstead = [&](const Statements &replacement) {
      statements.insert(statements.erase(statements.begin() + index),
                        replacement.begin(), replacement.end());
      if (stillFails(sample))
        return true;
      statements = before;
      return false;
    };
    const Statements &body = before[index].body;
    bool mayUnwrap = !body.empty() && !body.front().isNeeded;
    hasShrunk |= (!before[index].isNeeded &&
                  (tryInstead({}) || (mayUnwrap && tryInstead(body)))) ||
                 shrinkList(sample, statements[index].body, stillFails);
  }
  return hasShrunk;
}

void kernelfuzz::shrink(Sample &sample,
                        llvm::function_ref<bool(const Sample &)> stillFails) {
  while (shrinkList(sample, sample.body, stillFails))
    continue;
  for (uint32_t &count : sample.groups) {
    do
      --count;
    while (count != 0 && stillFails(sample));
    ++count;
  }
}
