//===- BankConflicts.cpp - What shared accesses would cost a GPU ----------===//

#include "BankConflicts.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

using namespace mlir::kernel::interpreter;

void BankConflicts::note(uint32_t access, uint32_t local, uint64_t offset) {
  // A request that straddles this limit counts as two, and so for too little.
  constexpr size_t maxTouches = 1 << 22;
  uint32_t repeat = repeats[uint64_t{access} * invocations + local]++;
  touches.push_back({access, local / subgroupSize, repeat,
                     static_cast<uint32_t>(offset / 4)});
  if (touches.size() == maxTouches)
    count();
}

void BankConflicts::count() {
  constexpr unsigned bankCount = 32;
  std::ranges::sort(touches);
  touches.erase(std::unique(touches.begin(), touches.end()), touches.end());
  auto getRequest = [](const Touch &touch) {
    return std::tuple(touch.access, touch.subgroup, touch.repeat);
  };
  for (auto touch = touches.begin(); touch != touches.end();) {
    std::array<uint32_t, bankCount> words = {};
    for (auto request = getRequest(*touch);
         touch != touches.end() && getRequest(*touch) == request; ++touch)
      ++words[touch->word % bankCount];
    conflicts += std::ranges::max(words) - 1;
  }
  touches.clear();
}

uint64_t BankConflicts::take() {
  if (!touches.empty())
    std::ranges::fill(repeats, 0);
  count();
  return std::exchange(conflicts, 0);
}
