//===- Binary.cpp - A module as a list of instructions --------------------===//

#include "Binary.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;

StringRef Instruction::getString(size_t index) const {
  ArrayRef<uint32_t> rest = from(index);
  return StringRef(reinterpret_cast<const char *>(rest.data()),
                   rest.size() * sizeof(uint32_t))
      .take_until([](char byte) { return byte == 0; });
}

template <typename... Parts>
static llvm::Error refuse(const char *format, Parts &&...parts) {
  return llvm::createStringError(llvm::formatv(format, parts...).str());
}

static llvm::Error checkHeader(ArrayRef<uint32_t> words, size_t bytes) {
  if (words.empty() || words[0] != spv::MagicNumber)
    return refuse("this is not a binary SPIR-V module; give GLSL the extension "
                  ".comp, and assemble text with spirv-as");
  if (words.size() < Binary::headerWords || bytes % sizeof(uint32_t) != 0)
    return refuse("this module is cut short, at {0} bytes", bytes);
  unsigned major = words[1] >> 16, minor = words[1] >> 8 & 0xff;
  if (major != 1 || minor > 6)
    return refuse("this is SPIR-V {0}.{1}, and only 1.0 to 1.6 are supported",
                  major, minor);
  return llvm::Error::success();
}

llvm::Error Binary::read(StringRef bytes) {
  constexpr size_t maxBytes = 16 << 20, maxInstructions = 1'000'000;
  if (bytes.size() > maxBytes)
    return refuse("a module has at most {0} MiB", maxBytes >> 20);
  words.resize(bytes.size() / sizeof(uint32_t));
  llvm::copy(bytes.take_front(words.size() * sizeof(uint32_t)),
             reinterpret_cast<char *>(words.data()));
  if (!words.empty() && words[0] == llvm::byteswap(spv::MagicNumber))
    for (uint32_t &word : words)
      word = llvm::byteswap(word);
  if (llvm::Error error = checkHeader(words, bytes.size()))
    return error;

  for (ArrayRef rest = ArrayRef(words).drop_front(headerWords);
       !rest.empty();) {
    size_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size())
      return refuse(
          "this module is cut short or damaged: the instruction at byte {0} "
          "claims {1} words, and {2} are left",
          (words.size() - rest.size()) * sizeof(uint32_t), length, rest.size());
    if (instructions.size() == maxInstructions)
      return refuse("a module has at most {0} instructions", maxInstructions);
    instructions.push_back({static_cast<spv::Op>(rest[0] & spv::OpCodeMask),
                            static_cast<uint32_t>(instructions.size()),
                            rest.slice(1, length - 1)});
    rest = rest.drop_front(length);
  }
  return llvm::Error::success();
}
