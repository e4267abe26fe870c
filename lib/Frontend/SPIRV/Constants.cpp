//===- Constants.cpp - Constants, specialised and folded ------------------===//

#include "Module.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

constexpr uint64_t maxConstantScalars = 1 << 22;

std::optional<IntegerOperation> reader::getIntegerOperation(spv::Op opcode) {
  using enum Operator;
  static constexpr std::pair<spv::Op, IntegerOperation> operations[] = {
      {OpIAdd, {Add}},
      {OpISub, {Sub}},
      {OpIMul, {Mul}},
      {OpUDiv, {DivU}},
      {OpSDiv, {DivS}},
      {OpUMod, {RemU}},
      {OpSRem, {RemS}},
      {OpBitwiseAnd, {And}},
      {OpBitwiseOr, {Or}},
      {OpBitwiseXor, {Xor}},
      {OpLogicalAnd, {And}},
      {OpLogicalOr, {Or}},
      {OpLogicalEqual, {Equal}},
      {OpLogicalNotEqual, {Unequal}},
      {OpShiftLeftLogical, {Shl}},
      {OpShiftRightLogical, {ShrU}},
      {OpShiftRightArithmetic, {ShrS}},
      {OpIEqual, {Equal}},
      {OpINotEqual, {Unequal}},
      {OpULessThan, {LessU}},
      {OpSLessThan, {LessS}},
      {OpULessThanEqual, {AtMostU}},
      {OpSLessThanEqual, {AtMostS}},
      {OpUGreaterThan, {LessU, true}},
      {OpSGreaterThan, {LessS, true}},
      {OpUGreaterThanEqual, {AtMostU, true}},
      {OpSGreaterThanEqual, {AtMostS, true}}};
  for (auto [each, operation] : operations)
    if (each == opcode)
      return operation;
  return std::nullopt;
}

// Specialisation

void Module::readSpecializations() {
  DenseSet<Id> ids;
  llvm::MapVector<StringRef, Id> named;
  for (const Instruction &each : binary.instructions) {
    if (each.opcode != OpDecorate ||
        static_cast<spv::Decoration>(each[1]) != spv::Decoration::SpecId)
      continue;
    ids.insert(each[2]);
    if (StringRef name = names.lookup({each[0], noMember}); !name.empty())
      named[name] = each[2];
  }
  for (const auto &[key, text] : options.specializations) {
    current =
        entryPoints.empty() ? Instruction() : entryPoints.front().declaration;
    uint32_t id = 0;
    if (named.contains(key)) {
      id = named[key];
    } else if (options.skipsUnknownNames) {
      if (StringRef(key).getAsInteger(10, id))
        continue;
    } else if (StringRef(key).getAsInteger(10, id)) {
      std::optional<StringRef> near =
          findNearMiss(key, llvm::to_vector(llvm::make_first_range(named)));
      return fail(
          "--spec: no specialisation constant is called '" + key + "'; " +
          (near ? "did you mean '" + makeName(*near) + "'?" : "give its id"));
    } else if (!ids.contains(id)) {
      // Applications give one list of values to many modules.
      emitRemark(locator.locate(current))
          << "--spec: no specialisation constant has the id " << id;
    }
    specializations[id] = text;
  }
}

static std::optional<uint64_t> parseScalar(StringRef text, Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat number(real.getFloatSemantics());
    if (llvm::errorToBool(
            number.convertFromString(text, APFloat::rmNearestTiesToEven)
                .takeError()))
      return std::nullopt;
    return number.bitcastToAPInt().getZExtValue();
  }
  if (width == 1 && (text == "true" || text == "false"))
    return text == "true";
  unsigned radix = text.starts_with("0x") ? 0 : 10;
  // An application gives a bool as a word, and any but 0 is true.
  if (uint32_t word = 0; width == 1 && !text.getAsInteger(radix, word))
    return word != 0;
  if (uint64_t bits = 0;
      !text.getAsInteger(radix, bits) && llvm::isUIntN(width, bits))
    return bits;
  if (int64_t value = 0; width != 1 && !text.getAsInteger(radix, value) &&
                         llvm::isIntN(width, value))
    return wrap(value, width);
  return std::nullopt;
}

void Module::readScalar(Constant &constant) {
  Type type = constant.type->scalar;
  if (constant.type->kind != TypeInfo::Scalar)
    return fail("this constant must be a scalar");
  unsigned width = type.getIntOrFloatBitWidth();
  bool isTrue =
      current.opcode == OpConstantTrue || current.opcode == OpSpecConstantTrue;
  constant.bits = {isTrue ? 1
                          : wrap(llvm::Make_64(current[3], current[2]), width)};
  std::optional<uint32_t> id =
      getDecoration(current[1], spv::Decoration::SpecId);
  if (!id || current.opcode < OpSpecConstantTrue)
    return;
  if (auto given = specializations.find(*id); given != specializations.end()) {
    std::optional<uint64_t> bits = parseScalar(given->second, type);
    if (!bits)
      return fail("--spec: constant " + Twine(*id) + " is " +
                  (width == 1         ? "a bool"
                   : type.isInteger() ? "an integer"
                                      : "a float") +
                  (width == 1 ? "" : " of " + std::to_string(width) + " bits") +
                  ", and cannot be '" + given->second + "'");
    constant.bits = {*bits};
  } else if (auto recorded = options.recordedSpecializations.find(*id);
             recorded != options.recordedSpecializations.end()) {
    constant.bits = {width == 1 ? recorded->second != 0
                                : wrap(recorded->second, width)};
  } else {
    constant.isDefault = true;
  }
}

// Folding. Each of these fails on what only a device could compute.

static void append(Constant &whole, const Constant &part, uint64_t first,
                   uint64_t count) {
  for (uint64_t position : llvm::seq(first, first + count))
    whole.bits.push_back(part.getBits(position));
  whole.isDefault |= part.isDefault;
}

LogicalResult Module::readComposite(Constant &constant) {
  const TypeInfo &type = *constant.type;
  if (!type.isComposite() || type.length != current.from(2).size())
    return failure();
  for (auto [position, id] : llvm::enumerate(current.from(2))) {
    const Constant *part = findConstant(id);
    if (!part || part->type != &type.getPart(position))
      return failure();
    append(constant, *part, 0, part->type->scalarCount);
  }
  return success();
}

LogicalResult Module::foldComposite(Constant &constant, spv::Op opcode) {
  const Constant *first = findConstant(current[3]),
                 *second = findConstant(current[4]);
  if (opcode == OpVectorShuffle) {
    if (!second || first->type->kind != TypeInfo::Vector ||
        second->type->kind != TypeInfo::Vector)
      return failure();
    uint64_t size = first->type->length;
    for (uint64_t position : current.from(5))
      append(constant, position < size ? *first : *second,
             position < size ? position
                             : (position - size) % second->type->length,
             1);
    return success(first->type->scalar == constant.type->scalar &&
                   second->type->scalar == constant.type->scalar);
  }
  const TypeInfo *part = first->type;
  uint64_t start = 0;
  for (uint32_t position : current.from(4)) {
    if (!part->isComposite() || position >= part->length)
      return failure();
    start += part->getStart(position);
    part = &part->getPart(position);
  }
  if (part != constant.type)
    return failure();
  append(constant, *first, start, part->scalarCount);
  return success();
}

static std::optional<uint64_t> foldIntegers(spv::Op opcode, unsigned width,
                                            ArrayRef<uint64_t> bits) {
  using enum Operator;
  if (std::optional<IntegerOperation> operation = getIntegerOperation(opcode))
    return evaluate(operation->which, width, bits[operation->swapsOperands],
                    bits[!operation->swapsOperands]);
  switch (opcode) {
  case OpSelect:
    return bits[0] ? bits[1] : bits[2];
  case OpUConvert:
    return bits[0];
  case OpSConvert:
    return llvm::SignExtend64(bits[0], width);
  case OpSNegate:
    return -bits[0];
  case OpNot:
  case OpLogicalNot:
    return ~bits[0];
  case OpSMod: {
    uint64_t rest = wrap(evaluate(RemS, width, bits[0], bits[1]), width);
    return rest != 0 && (rest ^ bits[1]) >> (width - 1) ? rest + bits[1] : rest;
  }
  default:
    return std::nullopt;
  }
}

LogicalResult Module::fold(Constant &constant) {
  auto opcode = static_cast<spv::Op>(current[2] & spv::OpCodeMask);
  if (!findConstant(current[3]))
    return failure();
  if (opcode == OpCompositeExtract || opcode == OpVectorShuffle)
    return foldComposite(constant, opcode);
  auto isNumbers = [](const TypeInfo *type) {
    return type->kind == TypeInfo::Scalar || type->kind == TypeInfo::Vector;
  };
  SmallVector<const Constant *, 3> operands;
  for (uint32_t id : current.from(3).take_front(3))
    if (!operands.emplace_back(findConstant(id)) ||
        !isNumbers(operands.back()->type))
      return failure();
  if (!isNumbers(constant.type))
    return failure();
  for (uint64_t position : llvm::seq(constant.type->scalarCount)) {
    std::array<uint64_t, 3> bits = {};
    for (auto [own, operand] : llvm::zip(bits, operands)) {
      own = operand->getBits(position % operand->type->scalarCount);
      constant.isDefault |= operand->isDefault;
    }
    std::optional<uint64_t> result = foldIntegers(
        opcode, operands[0]->type->scalar.getIntOrFloatBitWidth(), bits);
    if (!result)
      return failure();
    constant.bits.push_back(
        wrap(*result, constant.type->scalar.getIntOrFloatBitWidth()));
  }
  return success();
}

void Module::readConstant() {
  Constant constant{&getType(current[0])};
  spv::Op opcode = current.opcode;
  bool isNull = opcode == OpConstantNull || opcode == OpUndef;
  if (!isNull &&
      (constantScalars = llvm::SaturatingAdd(
           constantScalars, constant.type->scalarCount)) > maxConstantScalars)
    return fail("a module's constants hold at most " +
                Twine(maxConstantScalars) + " scalars");
  LogicalResult isFolded = success();
  if (opcode == OpConstantComposite || opcode == OpSpecConstantComposite)
    isFolded = readComposite(constant);
  else if (opcode == OpSpecConstantOp)
    isFolded = fold(constant);
  else if (!isNull)
    readScalar(constant);

  if (failed(isFolded) ||
      (!isNull && constant.bits.size() != constant.type->scalarCount))
    deferred[current[1]] = &binary.instructions[current.position];
  else
    constants[current[1]] = &ownConstants.emplace_back(std::move(constant));
  if (getDecoration(current[1], spv::Decoration::BuiltIn) ==
      llvm::to_underlying(spv::BuiltIn::WorkgroupSize))
    workgroupSize = current[1];
}
