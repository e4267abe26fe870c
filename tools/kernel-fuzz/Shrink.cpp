//===- Shrink.cpp - Make a failing kernel small ---------------------------===//

#include "Sample.h"

using namespace kernelfuzz;

/// Gives whether anything went.
static bool shrinkList(Statements &statements,
                       llvm::function_ref<bool()> stillFails) {
  bool hasShrunk = false;
  for (size_t index = statements.size(); index-- != 0;) {
    Statements before = statements;
    auto tryInstead = [&](const Statements &replacement) {
      statements.insert(statements.erase(statements.begin() + index),
                        replacement.begin(), replacement.end());
      if (stillFails())
        return true;
      statements = before;
      return false;
    };
    const Statements &body = before[index].body;
    bool mayUnwrap = !body.empty() && !body.front().isNeeded;
    hasShrunk |= (!before[index].isNeeded &&
                  (tryInstead({}) || (mayUnwrap && tryInstead(body)))) ||
                 shrinkList(statements[index].body, stillFails);
  }
  return hasShrunk;
}

void kernelfuzz::shrink(Statements &statements,
                        llvm::function_ref<bool()> stillFails) {
  while (shrinkList(statements, stillFails))
    continue;
}

void kernelfuzz::shrink(Sample &sample,
                        llvm::function_ref<bool(const Sample &)> stillFails) {
  shrink(sample.body, [&] { return stillFails(sample); });
  for (uint32_t &count : sample.groups) {
    do
      --count;
    while (count != 0 && stillFails(sample));
    ++count;
  }
}
