//===- Clock.cpp - A vector clock that is cheap to copy -------------------===//

#include "Clock.h"

#include <algorithm>
#include <array>

using namespace mlir::kernel::interpreter;

constexpr unsigned digitBits = 3;
constexpr unsigned fanOut = 1 << digitBits;

/// A leaf has times, and any other node children.
struct Clock::Node : llvm::RefCountedBase<Node> {
  bool isSameAs(const Node &other) const {
    return times == other.times && children == other.children;
  }

  std::array<uint32_t, fanOut> times = {};
  std::array<Pointer, fanOut> children;
};

Clock::Clock() = default;
Clock::Clock(const Clock &) = default;
Clock &Clock::operator=(const Clock &) = default;
Clock::~Clock() = default;

static unsigned getDigit(uint64_t key, unsigned level) {
  return (key >> (level * digitBits)) % fanOut;
}

static bool fits(uint64_t key, unsigned height) {
  return key >> (height * digitBits) < fanOut;
}

uint32_t Clock::get(uint64_t key) const {
  const Node *node = fits(key, height) ? root.get() : nullptr;
  for (unsigned level = height; node && level != 0; --level)
    node = node->children[getDigit(key, level)].get();
  return node ? node->times[getDigit(key, 0)] : 0;
}

void Clock::deepen() {
  ++height;
  if (!root)
    return;
  auto parent = llvm::makeIntrusiveRefCnt<Node>();
  parent->children.front() = root;
  root = parent;
}

Clock::Pointer Clock::raise(const Pointer &node, unsigned level, uint64_t key,
                            uint32_t time) {
  auto copy = node ? llvm::makeIntrusiveRefCnt<Node>(*node)
                   : llvm::makeIntrusiveRefCnt<Node>();
  unsigned digit = getDigit(key, level);
  if (level == 0)
    copy->times[digit] = std::max(copy->times[digit], time);
  else
    copy->children[digit] = raise(copy->children[digit], level - 1, key, time);
  return copy;
}

void Clock::raise(uint64_t key, uint32_t time) {
  while (!fits(key, height))
    deepen();
  root = raise(root, height, key, time);
}

Clock::Pointer Clock::merge(const Pointer &left, const Pointer &right,
                            unsigned level) {
  if (!left || !right || left == right)
    return left ? left : right;
  Node merged;
  for (unsigned digit = 0; digit < fanOut; ++digit) {
    if (level == 0)
      merged.times[digit] = std::max(left->times[digit], right->times[digit]);
    else
      merged.children[digit] =
          merge(left->children[digit], right->children[digit], level - 1);
  }
  // Reusing a node keeps later merges short.
  if (merged.isSameAs(*right))
    return right;
  return merged.isSameAs(*left)
             ? left
             : Pointer(llvm::makeIntrusiveRefCnt<Node>(merged));
}

void Clock::merge(const Clock &other) {
  if (!other.root)
    return;
  Clock added = other;
  while (height < added.height)
    deepen();
  while (added.height < height)
    added.deepen();
  root = merge(root, added.root, height);
}
