//===- Disassembly.cpp - Instructions as text -----------------------------===//
//
// SPIRV-Tools does the printing. An old one stops at the first opcode or
// enumerant that it does not know, so those are kept from it.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <spirv-tools/libspirv.hpp>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

namespace {
struct NewerOpcode {
  unsigned number;
  StringLiteral name;
  /// An old opcode with the same results, and any number of ids.
  spv::Op standIn;
  /// How many operands are sure to be ids, the results included.
  unsigned ids;
};
} // namespace

constexpr spv::Op givesType = OpTypeStruct, givesValue = OpCompositeConstruct,
                  givesNothing = OpCopyMemory;
constexpr NewerOpcode newerOpcodes[] = {
    {4456, "OpTypeCooperativeMatrixKHR", givesType, 6},
    {4457, "OpCooperativeMatrixLoadKHR", givesValue, 5},
    {4458, "OpCooperativeMatrixStoreKHR", givesNothing, 2},
    {4459, "OpCooperativeMatrixMulAddKHR", givesValue, 5},
    {4460, "OpCooperativeMatrixLengthKHR", givesValue, 3},
    {5293, "OpCooperativeMatrixConvertNV", givesValue, 3},
    {5366, "OpCooperativeMatrixReduceNV", givesValue, 3},
    {5367, "OpCooperativeMatrixLoadTensorNV", givesValue, 5},
    {5368, "OpCooperativeMatrixStoreTensorNV", givesNothing, 2},
    {5369, "OpCooperativeMatrixPerElementOpNV", givesValue, 4},
    {5370, "OpTypeTensorLayoutNV", givesType, 3},
    {5371, "OpTypeTensorViewNV", givesType, 3},
    {5372, "OpCreateTensorLayoutNV", givesValue, 2},
    {5373, "OpTensorLayoutSetDimensionNV", givesValue, 4},
    {5374, "OpTensorLayoutSetStrideNV", givesValue, 4},
    {5375, "OpTensorLayoutSliceNV", givesValue, 4},
    {5376, "OpTensorLayoutSetClampValueNV", givesValue, 4},
    {5377, "OpCreateTensorViewNV", givesValue, 2},
    {5384, "OpTensorLayoutSetBlockSizeNV", givesValue, 4}};

static const NewerOpcode *findNewer(spv::Op opcode) {
  const auto *found = llvm::find_if(newerOpcodes, [&](const NewerOpcode &each) {
    return each.number == llvm::to_underlying(opcode);
  });
  return found == std::end(newerOpcodes) ? nullptr : found;
}

bool reader::isKnown(spv::Op opcode) {
  return !findNewer(opcode) &&
         StringRef(spvOpcodeString(llvm::to_underlying(opcode))) != "unknown";
}

std::string reader::getName(spv::Op opcode) {
  if (const NewerOpcode *newer = findNewer(opcode))
    return newer->name.str();
  if (!isKnown(opcode))
    return llvm::formatv("the instruction with opcode {0}",
                         llvm::to_underlying(opcode));
  return std::string("Op") + spvOpcodeString(llvm::to_underlying(opcode));
}

static std::string printPlainly(const Instruction &instruction) {
  constexpr size_t maxShown = 16;
  std::string text = getName(instruction.opcode);
  for (uint32_t word : instruction.operands.take_front(maxShown))
    text += " " + std::to_string(word);
  return text;
}

/// A type's name holds those of its parts, and equal names are told apart by
/// trial. So both the text and the time can grow far faster than the module.
static bool canNameIds(const Binary &binary) {
  constexpr uint64_t maxNames = 4096, maxText = 16 << 20, lengthOfNumber = 24;
  DenseMap<Id, uint64_t> lengths;
  uint64_t names = 0, text = 0;
  for (const Instruction &each : binary.instructions) {
    uint64_t length = 0;
    for (uint32_t word : each.operands)
      length += lengths.lookup(word);
    if ((text += length) > maxText)
      return false;
    if (each.opcode == OpName)
      lengths[each[0]] = each.getString(1).size();
    else if (each.opcode >= OpTypeVoid && each.opcode <= OpConstant)
      lengths[each[each.opcode >= OpConstantTrue]] +=
          (each.opcode == OpTypeStruct ? 0 : length) + lengthOfNumber;
    else
      continue;
    ++names;
  }
  return names <= maxNames;
}

/// Gives SPIRV-Tools only what it can parse. What is `hidden` becomes a no-op.
static std::vector<uint32_t> disguise(const Binary &binary,
                                      const std::vector<bool> &hidden) {
  std::vector<uint32_t> words(binary.words.begin(),
                              binary.words.begin() + Binary::headerWords);
  for (Instruction each : binary.instructions) {
    if (hidden[each.position])
      each = {};
    else if (const NewerOpcode *newer = findNewer(each.opcode))
      each = {newer->standIn, 0, each.operands.take_front(newer->ids)};
    words.push_back((each.size() + 1) << spv::WordCountShift |
                    llvm::to_underlying(each.opcode));
    llvm::append_range(words, each.operands);
  }
  return words;
}

/// Hides each instruction that SPIRV-Tools stops at. Gives nothing after a few.
static std::string runDisassembler(const Binary &binary,
                                   std::vector<bool> &hidden) {
  constexpr size_t wordsToParse = 1 << 20, maxRounds = 32;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  size_t fault = 0;
  tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &position,
                               const char *) { fault = position.index; });
  uint32_t flags =
      SPV_BINARY_TO_TEXT_OPTION_NO_HEADER |
      (canNameIds(binary) ? SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES : 0);
  size_t rounds = std::min(maxRounds, wordsToParse / binary.words.size());
  for (std::string text; rounds != 0; --rounds) {
    if (tools.Disassemble(disguise(binary, hidden), &text, flags))
      return text;
    if (fault == 0 || fault > hidden.size())
      break;
    hidden[fault - 1] = true;
  }
  return "";
}

/// Takes the first line of `text`, in which a string may hold line feeds.
static std::string takeLine(StringRef &text) {
  std::string line;
  for (bool isQuoted = false, isEscaped = false; !text.empty();) {
    char next = text.front();
    text = text.drop_front();
    if (next == '\n' && !isQuoted)
      break;
    line += next == '\n' ? ' ' : next;
    isQuoted ^= next == '"' && !isEscaped;
    isEscaped = next == '\\' && !isEscaped;
  }
  return line;
}

std::string reader::disassemble(const Binary &binary) {
  std::vector<bool> hidden;
  for (const Instruction &each : binary.instructions)
    hidden.push_back(!isKnown(each.opcode) && !findNewer(each.opcode));
  std::string printed = runDisassembler(binary, hidden);
  std::string text = llvm::formatv("; SPIR-V\n; Version: 1.{0}\n; Generator: "
                                   "{1}\n; Bound: {2}\n; Schema: 0\n",
                                   binary.words[1] >> 8 & 0xff, binary.words[2],
                                   binary.words[3]);
  StringRef rest = printed;
  for (const Instruction &each : binary.instructions) {
    std::string line = takeLine(rest);
    const NewerOpcode *newer = findNewer(each.opcode);
    if (hidden[each.position] || line.empty())
      line = printPlainly(each);
    else if (std::string standIn = newer ? getName(newer->standIn) : "";
             newer && StringRef(line).contains(standIn))
      line.replace(line.find(standIn), standIn.size(), newer->name);
    text += line + "\n";
  }
  return text;
}
