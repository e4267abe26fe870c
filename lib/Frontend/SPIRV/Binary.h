//===- Binary.h - A module as a list of instructions ------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_SPIRV_BINARY_H
#define KERNEL_LIB_FRONTEND_SPIRV_BINARY_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

namespace mlir::kernel::reader {

/// Wider than a word, so that no word is one of `DenseMap`'s reserved keys.
using Id = uint64_t;

/// Opcodes that are newer than the oldest headers that we build with.
namespace newer {
constexpr auto typeCooperativeMatrix = static_cast<spv::Op>(4456);
constexpr auto cooperativeMatrixLoad = static_cast<spv::Op>(4457);
constexpr auto cooperativeMatrixStore = static_cast<spv::Op>(4458);
constexpr auto cooperativeMatrixMulAdd = static_cast<spv::Op>(4459);
constexpr auto cooperativeMatrixLength = static_cast<spv::Op>(4460);
constexpr auto typeTensorLayout = static_cast<spv::Op>(5370);
constexpr auto typeTensorView = static_cast<spv::Op>(5371);
} // namespace newer

struct Instruction {
  /// An operand that is missing reads as 0, which is no id.
  uint32_t operator[](size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }
  size_t size() const { return operands.size(); }
  ArrayRef<uint32_t> from(size_t index) const {
    return operands.drop_front(std::min(index, size()));
  }
  /// The string that starts at an operand.
  StringRef getString(size_t index) const;

  spv::Op opcode = spv::Op::OpNop;
  /// Among all those of the module.
  uint32_t position = 0;
  ArrayRef<uint32_t> operands = {};
};

struct Binary {
  Binary() = default;
  Binary(const Binary &) = delete;

  /// Checks only that the bytes are a header and whole instructions.
  llvm::Error read(StringRef bytes);

  static constexpr size_t headerWords = 5;

  std::vector<uint32_t> words;
  std::vector<Instruction> instructions;
};

/// Whether the headers know `opcode`.
bool isKnown(spv::Op opcode);
/// "OpLoad", and so on.
std::string getName(spv::Op opcode);

/// The module as `spirv-dis` prints it: `headerWords` lines, and then one for
/// each instruction.
std::string disassemble(const Binary &binary);

} // namespace mlir::kernel::reader

#endif // KERNEL_LIB_FRONTEND_SPIRV_BINARY_H
