//===- Module.cpp - What a SPIR-V module declares -------------------------===//

#include "Module.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

std::optional<uint64_t> Module::findInteger(Id id) const {
  const Constant *constant = findConstant(id);
  if (!constant || constant->type->kind != TypeInfo::Scalar ||
      !constant->type->scalar.isInteger())
    return std::nullopt;
  return constant->getBits(0);
}

std::optional<uint32_t> Module::getDecoration(Id id, spv::Decoration decoration,
                                              uint32_t member) const {
  auto found = decorations.find({id, member, llvm::to_underlying(decoration)});
  return found == decorations.end() ? std::nullopt
                                    : std::optional(found->second);
}

bool Module::isDebugInfo(const Instruction &instruction) const {
  // The second is OpExtInstWithForwardRefsKHR.
  if (instruction.opcode == OpExtInst ||
      instruction.opcode == static_cast<spv::Op>(4433))
    return getInstructionSet(instruction[2]).starts_with("NonSemantic.");
  return llvm::is_contained({OpNop, OpLine, OpNoLine}, instruction.opcode);
}

bool Module::precedesBarrier(const Instruction &fence) const {
  constexpr size_t maxGap = 16;
  for (const Instruction &next : ArrayRef(binary.instructions)
                                     .drop_front(fence.position)
                                     .take_front(maxGap))
    if (next.opcode != OpMemoryBarrier && !isDebugInfo(next))
      return next.opcode == OpControlBarrier;
  return false;
}

/// Only a result's type is ever a first operand, which tells of the opcodes
/// that no header knows.
bool Module::hasResult(const Instruction &instruction) const {
  bool hasId = false, hasType = false;
  spv::HasResultAndType(instruction.opcode, &hasId, &hasType);
  return hasType || (!isKnown(instruction.opcode) && findType(instruction[0]));
}

SmallVector<std::pair<Id, uint64_t>>
Module::getCases(const Instruction &instruction) const {
  const TypeInfo *selector = findTypeOf(instruction[0]);
  bool isWide = selector && selector->scalar && selector->scalar.isInteger(64);
  SmallVector<std::pair<Id, uint64_t>> cases = {{instruction[1], 0}};
  for (size_t next = 2; next < instruction.size(); next += 2 + isWide)
    cases.emplace_back(
        instruction[next + 1 + isWide],
        llvm::Make_64(isWide ? instruction[next + 1] : 0, instruction[next]));
  return cases;
}

SmallVector<Id> Module::getSuccessors(const BasicBlock &block) const {
  const Instruction &end = block.getTerminator();
  if (end.opcode == OpSwitch)
    return llvm::to_vector(llvm::make_first_range(getCases(end)));
  if (end.opcode == OpBranchConditional)
    return {end[1], end[2]};
  return end.opcode == OpBranch ? SmallVector<Id>{end[0]} : SmallVector<Id>();
}

void Module::define(Id id) {
  if (id == 0 || !defined.insert(id).second)
    fail("this needs a result id of its own");
}

/// A line is kept to the end of its function. It should end with its block, but
/// glslang does not repeat it.
void Module::readLines() {
  DenseMap<Id, uint32_t> numbers;
  std::pair<Id, uint32_t> line = {};
  for (const Instruction &each : binary.instructions) {
    bool isDebug =
        each.opcode == OpExtInst &&
        strings.lookup(each[2]) == "NonSemantic.Shader.DebugInfo.100";
    if (each.opcode == OpString || each.opcode == OpExtInstImport)
      strings[each[0]] = each.getString(1);
    if (each.opcode == OpString)
      locator.addFile(each[0], each.getString(1), "");
    else if (each.opcode == OpSource)
      locator.addFile(each[2], strings.lookup(each[2]), each.getString(3));
    else if (each.opcode == OpSourceContinued)
      locator.continueFile(each.getString(0));
    else if (each.opcode == OpConstant)
      numbers[each[1]] = each[2];
    else if (each.opcode == OpLine)
      line = {each[0], each[1]};
    else if (each.opcode == OpFunctionEnd)
      line = {};
    else if (isDebug && each[3] == NonSemanticShaderDebugInfo100DebugLine)
      line = {each[4], numbers.lookup(each[5])};
    // Each text may be named once only, so all together are no larger than the
    // module.
    else if (isDebug && each[3] == NonSemanticShaderDebugInfo100DebugSource)
      locator.addFile(each[1], strings.lookup(each[4]),
                      std::exchange(strings[each[5]], {}));
    else if (isDebug &&
             each[3] == NonSemanticShaderDebugInfo100DebugSourceContinued)
      locator.continueFile(std::exchange(strings[each[4]], {}));
    locator.setLine(each, line.first, line.second);
  }
}

void Module::readAnnotation() {
  switch (current.opcode) {
  case OpName:
    names[{current[0], noMember}] = current.getString(1);
    return;
  case OpMemberName:
    names[{current[0], current[1]}] = current.getString(2);
    return;
  case OpDecorate:
    decorations[{current[0], noMember, current[1]}] = current[2];
    return;
  case OpMemberDecorate:
    decorations[{current[0], current[1], current[2]}] = current[3];
    return;
  case OpDecorationGroup:
    return fail("decoration groups are not supported; remove them with "
                "spirv-opt --flatten-decorations");
  case OpEntryPoint:
    if (static_cast<spv::ExecutionModel>(current[0]) ==
        spv::ExecutionModel::GLCompute)
      entryPoints.push_back(
          {current, current[1], makeName(current.getString(2))});
    if (constexpr size_t most = 256; entryPoints.size() > most)
      fail("a module has at most " + Twine(most) + " entry points");
    return;
  case OpExecutionMode:
  case OpExecutionModeId:
    for (EntryPoint &entry : entryPoints)
      if (constexpr size_t most = 64;
          entry.function == current[0] && entry.modes.size() == most)
        fail("an entry point has at most " + Twine(most) + " execution modes");
      else if (entry.function == current[0])
        entry.modes.push_back(current);
    return;
  default:
    return;
  }
}

static bool declaresConstant(spv::Op opcode) {
  return opcode == OpUndef ||
         (opcode >= OpConstantTrue && opcode <= OpSpecConstantOp);
}

void Module::readDeclaration() {
  bool hasId = false, hasType = false;
  spv::HasResultAndType(current.opcode, &hasId, &hasType);
  if (isDebugInfo(current) || current.opcode == OpString ||
      current.opcode == OpExtInstImport)
    return;
  if (!hasResult(current)) {
    if (hasId || current.opcode == OpTypeForwardPointer ||
        !isKnown(current.opcode))
      readType();
    return;
  }
  define(current[1]);
  valueTypes[current[1]] = current[0];
  if (current.opcode == OpVariable)
    variables.push_back(current);
  else if (declaresConstant(current.opcode))
    readConstant();
  else
    deferred[current[1]] = &binary.instructions[current.position];
}

// Functions

static bool endsBlock(spv::Op opcode) {
  return (opcode >= OpBranch && opcode <= OpUnreachable) ||
         opcode == OpTerminateInvocation;
}

static bool converts(spv::Op opcode) {
  return opcode >= OpConvertFToU && opcode <= OpFConvert;
}

void Module::readBlock(Function &function, ArrayRef<Instruction> &rest) {
  BasicBlock block{.label = current[0]};
  define(block.label);
  for (ArrayRef<Instruction> start = rest; !locator.hasFailed();) {
    if (rest.empty() || rest.front().opcode == OpLabel ||
        rest.front().opcode == OpFunctionEnd)
      return fail("this block does not end in a branch or a return; the module "
                  "is cut short or damaged");
    current = rest.consume_front();
    if (hasResult(current)) {
      define(current[1]);
      valueTypes[current[1]] = current[0];
    }
    hasAtomics |=
        (current.opcode >= OpAtomicLoad && current.opcode <= OpAtomicXor) ||
        current.opcode == OpAtomicFAddEXT;
    hasStrictConversion |=
        converts(current.opcode) &&
        getDecoration(current[1], spv::Decoration::NoContraction);
    if (current.opcode == OpSelectionMerge || current.opcode == OpLoopMerge)
      block.merge = current[0];
    if (current.opcode == OpLoopMerge)
      block.continuation = current[1];
    if (endsBlock(current.opcode)) {
      block.instructions = start.drop_back(rest.size());
      function.entry = function.entry ? function.entry : block.label;
      function.blocks[block.label] = block;
      return;
    }
  }
}

void Module::readFunction(ArrayRef<Instruction> &rest) {
  Function &function = ownFunctions.emplace_back(Function{current});
  define(current[1]);
  functions[current[1]] = &function;
  while (!locator.hasFailed()) {
    if (rest.empty())
      return fail("the module is cut short here, within a function");
    current = rest.consume_front();
    if (current.opcode == OpFunctionEnd)
      return;
    if (current.opcode == OpLabel) {
      readBlock(function, rest);
    } else if (current.opcode == OpFunctionParameter) {
      define(current[1]);
      valueTypes[current[1]] = current[0];
      function.parameters.push_back(current[1]);
    } else if (!isDebugInfo(current)) {
      fail("this stands in a function, but in none of its blocks");
    }
  }
}

/// Compilers index a constant by copying it to a variable. What is read there
/// before the copy is undefined, so it may as well be the constant.
void Module::findTables() {
  DenseMap<Id, Id> roots;
  DenseSet<Id> changed;
  auto store = [&](Id variable, Id value) {
    if (tables.try_emplace(variable, value).first->second != value)
      changed.insert(variable);
  };
  for (const Instruction &each : binary.instructions) {
    if (each.opcode == OpVariable) {
      roots[each[1]] = each[1];
      if (each[3] != 0)
        store(each[1], each[3]);
    } else if (each.opcode == OpAccessChain ||
               each.opcode == OpInBoundsAccessChain) {
      Id root = roots.lookup(each[2]);
      roots[each[1]] = root;
    } else if (each.opcode == OpStore && roots.lookup(each[0]) == each[0]) {
      store(each[0], each[1]);
    } else if (each.opcode != OpLoad && !isDebugInfo(each)) {
      // A literal may be taken for a pointer, which only loses a table.
      for (uint32_t word : each.operands)
        changed.insert(roots.lookup(word));
    }
  }
  for (Id variable : changed)
    tables.erase(variable);
}

LogicalResult Module::read() {
  readLines();
  for (const Instruction &each : binary.instructions) {
    current = each;
    readAnnotation();
  }
  readSpecializations();
  for (ArrayRef rest(binary.instructions);
       !rest.empty() && !locator.hasFailed();) {
    current = rest.consume_front();
    if (current.opcode == OpFunction)
      readFunction(rest);
    else
      readDeclaration();
  }
  findTables();
  return failure(locator.hasFailed());
}
