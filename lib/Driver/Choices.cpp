//===- Choices.cpp - What tuning may be told to do ------------------------===//

#include "kernel/Driver/Choices.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct Key {
  StringLiteral name, form;
  SmallVector<unsigned, 3> TuningChoices::*field;
  bool (*fits)(ArrayRef<unsigned>);
};
} // namespace

static bool arePowers(ArrayRef<unsigned> numbers, size_t count,
                      double product) {
  return numbers.size() <= count &&
         llvm::all_of(numbers, llvm::isPowerOf2_32) &&
         llvm::product_of(numbers, 1.0) <= product;
}

template <unsigned Most>
static bool isOneUpTo(ArrayRef<unsigned> numbers) {
  return numbers.size() == 1 && numbers[0] <= Most;
}

static const Key keys[] = {
    {"block", "0, or COLUMNS,ROWS,DEPTH: powers of two up to 256",
     &TuningChoices::block,
     [](ArrayRef<unsigned> numbers) {
       return isOneUpTo<0>(numbers) ||
              (numbers.size() == 3 && arePowers(numbers, 3, 1 << 24) &&
               *llvm::max_element(numbers) <= 256);
     }},
    {"coarsen", "X[,Y[,Z]]: powers of two whose product is up to 64",
     &TuningChoices::coarsen,
     [](ArrayRef<unsigned> numbers) { return arePowers(numbers, 3, 64); }},
    {"merge", "X[,Y]: powers of two whose product is up to 1024",
     &TuningChoices::merge,
     [](ArrayRef<unsigned> numbers) { return arePowers(numbers, 2, 1024); }},
    {"keep", "a number up to 32", &TuningChoices::keep, isOneUpTo<32>},
    {"ahead", "0 or 1", &TuningChoices::ahead, isOneUpTo<1>},
    {"unstage", "0 or 1", &TuningChoices::unstage, isOneUpTo<1>}};

std::string TuningChoices::parse(StringRef text) {
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  for (StringRef word : words) {
    auto [name, list] = word.split('=');
    const Key *key = llvm::find_if(
        keys, [name = name](const Key &each) { return each.name == name; });
    if (key == std::end(keys))
      return llvm::formatv(
          "there is no choice '{0}'; there are {1:$[, ]}", name,
          llvm::map_range(
              keys, [](const Key &each) -> StringRef { return each.name; }));
    SmallVector<unsigned, 3> numbers;
    bool isRead = true;
    for (StringRef number : llvm::split(list, ','))
      isRead &= !number.getAsInteger(10, numbers.emplace_back());
    if (!isRead || !key->fits(numbers))
      return llvm::formatv("'{0}' takes {1}; not '{2}'", name, key->form, list);
    this->*key->field = numbers;
  }
  return "";
}

std::string TuningChoices::print() const {
  SmallVector<std::string> words;
  for (const Key &key : keys)
    if (ArrayRef<unsigned> numbers = this->*key.field; !numbers.empty())
      words.push_back(
          llvm::formatv("{0}={1:$[,]}", key.name,
                        llvm::make_range(numbers.begin(), numbers.end())));
  return llvm::join(words, " ");
}
