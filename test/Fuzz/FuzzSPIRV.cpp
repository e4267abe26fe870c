//===- FuzzSPIRV.cpp - A libFuzzer target for the SPIR-V reader -----------===//
//
// Any bytes are either refused with a diagnostic, or compile. What was valid
// SPIR-V comes back valid.
//
//===----------------------------------------------------------------------===//

#include "Expectations.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Compilation.h"

#include <random>

using namespace mlir;
using namespace mlir::kernel;

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t maxSize);

using Words = std::vector<uint32_t>;
constexpr size_t headerWords = 5;

static std::vector<Words> splitIntoInstructions(ArrayRef<uint32_t> words) {
  std::vector<Words> instructions;
  while (!words.empty()) {
    size_t length = std::clamp<size_t>(words.front() >> 16, 1, words.size());
    instructions.push_back(words.take_front(length));
    words = words.drop_front(length);
  }
  return instructions;
}

static void mutate(std::vector<Words> &instructions, std::minstd_rand &random) {
  constexpr uint32_t extremes[] = {0,         1,        64,        1 << 16,
                                   INT32_MAX, 1U << 31, UINT32_MAX};
  auto pick = [&](auto &range) {
    return std::begin(range) + random() % std::size(range);
  };
  auto place = pick(instructions);
  Words other = *pick(instructions);
  uint32_t &word = *pick(*place);
  switch (random() % 8) {
  case 0:
    instructions.insert(place, other);
    break;
  case 1:
    std::iter_swap(place, pick(instructions));
    break;
  case 2:
    place->resize(1 + random() % (place->size() + 1), other.back());
    break;
  case 3:
    place->front() = other.front();
    break;
  case 4:
    word = *pick(extremes);
    break;
  case 5:
    word += random() % 7 - 3;
    break;
  default:
    word = *pick(other);
  }
}

/// A change of bytes seldom leaves whole instructions, so most changes are of
/// those.
extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  std::minstd_rand random(seed);
  Words words = toWords({data, size});
  if (words.size() <= headerWords || random() % 8 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::vector<Words> instructions =
      splitIntoInstructions(ArrayRef(words).drop_front(headerWords));
  for (unsigned count = 1 + random() % 2; count != 0; --count)
    mutate(instructions, random);
  words.resize(headerWords);
  for (Words &instruction : instructions) {
    instruction.front() =
        instruction.size() << 16 | (instruction.front() & 0xffff);
    llvm::append_range(words, instruction);
  }
  size = std::min(words.size() * sizeof(uint32_t), maxSize);
  std::memcpy(data, words.data(), size);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::string said;
  llvm::raw_string_ostream stream(said);
  CompileOptions options;
  options.optimize = size % 8 == 0;
  options.target = "portable";
  Compilation compilation(
      llvm::MemoryBuffer::getMemBufferCopy({data, size}, "input.spv"), options,
      stream);
  FailureOr<SPIRVModule> module = failure();
  if (succeeded(compilation.import(*findLanguage("input.spv"))) &&
      succeeded(compilation.check()))
    module = compileSPIRV(compilation.getKernels(), options);
  if (failed(module))
    expect(StringRef(said).contains("error: "), "a diagnostic", said);
  else
    expect(isValid(module->binary, said, /*allowsScalarLayout=*/true) ||
               !isValid({data, size}, said, /*allowsScalarLayout=*/true),
           "valid SPIR-V", said);
  return 0;
}
