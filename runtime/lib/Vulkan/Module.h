//===- Module.h - A SPIR-V module on its way to a driver --------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_MODULE_H
#define KERNEL_RUNTIME_LIB_VULKAN_MODULE_H

#include "kernel-runtime/Status.h"

#include <span>
#include <vector>

namespace kernel::runtime::vulkan {

class Module {
public:
  /// A driver may crash on a module that is cut short or lacks the entry point,
  /// which are the slips that a caller is likely to make. This refuses those.
  Status read(std::string_view code, std::string_view entryPoint);

  /// Asks that the entry point keep the NaNs, infinities and signed zeros of
  /// those floats that are one of `widths` wide. The compiler cannot, since a
  /// device without that control would refuse the module.
  void preserveSpecialFloats(std::span<const uint32_t> widths);

  std::vector<uint32_t> write() const;

private:
  struct Instruction {
    uint32_t opcode;
    std::vector<uint32_t> operands;
    bool operator==(const Instruction &) const = default;
  };

  /// Adds `instruction` after the last that has the opcode `predecessor`,
  /// unless the module has it already.
  void add(Instruction instruction, uint32_t predecessor);

  std::vector<uint32_t> header;
  std::vector<Instruction> instructions;
  uint32_t entryFunction = 0;
};

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_MODULE_H
