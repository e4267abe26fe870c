//===- Module.cpp - A SPIR-V module on its way to a driver ----------------===//

#include "Vulkan/Module.h"

#include <algorithm>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

static constexpr uint32_t opExtension = 10, opEntryPoint = 15,
                          opExecutionMode = 16, opCapability = 17,
                          opTypeFloat = 22, opFunctionEnd = 56;

/// Pads with zeros to a whole word.
static std::vector<uint32_t> toWords(std::string_view bytes, size_t count) {
  std::vector<uint32_t> words(count);
  bytes.copy(reinterpret_cast<char *>(words.data()), count * sizeof(uint32_t));
  return words;
}

static std::string_view toString(std::span<const uint32_t> words) {
  std::string_view bytes(reinterpret_cast<const char *>(words.data()),
                         words.size_bytes());
  return bytes.substr(0, bytes.find('\0'));
}

Status Module::read(std::string_view code, std::string_view entryPoint) {
  constexpr uint32_t magic = 0x07230203, headerWords = 5, computeModel = 5;
  std::vector<uint32_t> words = toWords(code, code.size() / sizeof(uint32_t));
  if (words.size() <= headerWords || words[0] != magic)
    return usageError("its module is not SPIR-V");
  header.assign(words.begin(), words.begin() + headerWords);
  for (std::span rest = std::span(words).subspan(headerWords); !rest.empty();) {
    uint32_t length = rest[0] >> 16, opcode = rest[0] & 0xffff;
    if (length == 0 || length > rest.size())
      return usageError("its SPIR-V module is cut short");
    std::span operands = rest.subspan(1, length - 1);
    if (opcode == opEntryPoint && operands.size() > 2 &&
        operands[0] == computeModel &&
        toString(operands.subspan(2)) == entryPoint)
      entryFunction = operands[1];
    instructions.push_back({opcode, {operands.begin(), operands.end()}});
    rest = rest.subspan(length);
  }
  if (instructions.back().opcode != opFunctionEnd)
    return usageError("its SPIR-V module is cut short");
  if (entryFunction == 0)
    return usageError("its SPIR-V module has no compute entry point '",
                      entryPoint, "'");
  return {};
}

void Module::add(Instruction instruction, uint32_t predecessor) {
  if (std::ranges::count(instructions, instruction) != 0)
    return;
  auto last = std::ranges::find(instructions.rbegin(), instructions.rend(),
                                predecessor, &Instruction::opcode);
  instructions.insert(last.base(), std::move(instruction));
}

void Module::preserveSpecialFloats(std::span<const uint32_t> widths) {
  constexpr uint32_t capability = 4466, mode = 4461;
  constexpr std::string_view extension = "SPV_KHR_float_controls";
  for (uint32_t width : widths) {
    if (std::ranges::none_of(instructions, [&](const Instruction &each) {
          return each.opcode == opTypeFloat && each.operands.size() == 2 &&
                 each.operands[1] == width;
        }))
      continue;
    add({opCapability, {capability}}, opCapability);
    add({opExtension,
         toWords(extension, extension.size() / sizeof(uint32_t) + 1)},
        opCapability);
    add({opExecutionMode, {entryFunction, mode, width}}, opEntryPoint);
  }
}

std::vector<uint32_t> Module::write() const {
  std::vector<uint32_t> words = header;
  for (const auto &[opcode, operands] : instructions) {
    words.push_back((operands.size() + 1) << 16 | opcode);
    words.insert(words.end(), operands.begin(), operands.end());
  }
  return words;
}
