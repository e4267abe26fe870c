//===- CheckComposites.cpp - Vectors, arrays and structs ------------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

Expr *Checker::checkSplice(const Call &call) {
  Type type = getType(call.name);
  Type element = ExprType(type).getElement().get();
  Exprs parts;
  uint64_t count = 0;
  for (const Form &argument : call.arguments) {
    Expr *part = checkValue(argument);
    if (part && !part->type.isBool())
      part = requireNumber(part, call.name,
                           /*allowMatrices=*/isa<MatrixType>(type));
    parts.push_back(convertAsAsked(part, element));
    count += parts.back() ? getScalarCount(parts.back()->type.get()) : 0;
  }
  if (!llvm::is_contained(parts, nullptr) && count != 1 &&
      count != getScalarCount(type))
    return fail(call.form, "a ", type, " has ", getScalarCount(type),
                " components, and these give ", count,
                ". Give them all, or one scalar.");
  return make(Kind::Splice, type, call.form, parts);
}

Expr *Checker::checkSwizzle(const Call &call) {
  Expr *vector = checkOperand(call.arguments.front());
  if (!vector)
    return nullptr;
  auto positions = llvm::map_to_vector(call.name, [](char axis) -> int64_t {
    return StringRef("XYZW").find(axis);
  });
  if (!requireComponent(call, *vector, *llvm::max_element(positions)))
    return nullptr;
  // Each component is a place of its own, so the others are not read.
  Exprs steps, parts;
  vector = vector->getRoot() ? rememberPlace(vector, steps)
                             : remember(vector, steps);
  for (int64_t position : positions)
    parts.push_back(makePart(
        call.form, vector, makeInteger(call.form, position, getType("UINT"))));
  if (!parts.front())
    return nullptr;
  Type type =
      VectorType::get(llvm::range_size(parts), parts.front()->type.get());
  steps.push_back(make(Kind::Splice, type, call.form, parts));
  return makeSequence(call.form, steps);
}

Expr *Checker::checkGeometry(const Call &call) {
  auto primitive = call.get<Primitive>();
  std::optional<Exprs> operands = checkNumbers(call, /*allowMatrices=*/true);
  if (!operands)
    return nullptr;
  for (Expr *operand : *operands) {
    auto vector = operand->type.as<VectorType>();
    bool isSuitable = primitive == Primitive::Transpose
                          ? bool(operand->type.as<MatrixType>())
                          : vector && (primitive != Primitive::Cross ||
                                       vector.getNumElements() == 3);
    if (!isSuitable)
      return fail(call.form, call.name, " takes ",
                  primitive == Primitive::Transpose ? "a matrix"
                  : primitive == Primitive::Cross
                      ? "vectors of three components"
                      : "vectors",
                  ", and ", *operand->form, " is ", operand->type, ".");
  }
  if (primitive != Primitive::Dot && !chooseFloat(*operands))
    operands->front() = toFloat(operands->front());
  std::optional<ExprType> type = balance(call.form, *operands);
  if (!type)
    return nullptr;
  bool givesScalar =
      primitive == Primitive::Dot || primitive == Primitive::Magnitude;
  return make(Kind::Primitive, givesScalar ? type->getElement() : *type,
              call.form, *operands, primitive);
}

std::optional<SmallVector<const Form *>>
Checker::parseOptions(const Form &whole, ArrayRef<Form> options,
                      ArrayRef<StringRef> keywords) {
  SmallVector<const Form *> values(keywords.size());
  for (; !options.empty(); options = options.drop_front(2)) {
    const Form &keyword = options.front();
    size_t index = llvm::find(keywords, keyword.name) - keywords.begin();
    if (keyword.kind != Form::Kind::Keyword || index == keywords.size()) {
      fail(keyword, keyword, " is not a keyword of ", whole.getHead(), ".",
           suggest(keyword.name, keywords,
                   phrase(" It takes :", llvm::join(keywords, ", :"), "."),
                   ":"));
      return std::nullopt;
    }
    if (options.size() == 1 || values[index]) {
      fail(keyword, keyword, " takes one value, once.");
      return std::nullopt;
    }
    values[index] = &options[1];
  }
  return values;
}

Expr *Checker::checkMakeArray(const Call &call) {
  auto options = parseOptions(call.form, call.arguments.drop_front(),
                              {"ELEMENT-TYPE", "INITIAL-ELEMENT"});
  if (!options)
    return nullptr;
  if (!options->front())
    return fail(call.form, "MAKE-ARRAY needs the type of its elements, as in "
                           ":ELEMENT-TYPE :FLOAT.");
  Type type = parseType(*options->front());
  if (!type)
    return nullptr;
  Expr *filling = options->back() ? checkAs(*options->back(), type) : nullptr;

  const Form &shape = call.arguments.front();
  bool isList = &shape.unquote() != &shape && !shape.unquote().items.empty();
  for (const Form &size : llvm::reverse(isList ? ArrayRef(shape.unquote().items)
                                               : ArrayRef(shape))) {
    std::optional<int64_t> length = definitions.parseSize(
        size, "an array's length", *this,
        [&](StringRef name) { return findVariable(name) != nullptr; });
    type = length ? definitions.makeArrayType(call.form, type, *length, *this)
                  : nullptr;
    if (!type)
      return nullptr;
    filling = make(Kind::Fill, type, call.form, {filling});
  }
  return options->back() ? filling : make(Kind::Zero, type, call.form);
}

Expr *Checker::checkLength(const Call &call) {
  Expr *array = checkOperand(call.arguments[0]);
  if (!array)
    return nullptr;
  Type type = array->type.get();
  if (!isa_and_present<ArrayType, VectorType, MatrixType>(type))
    return fail(call.form, "LENGTH counts the elements of an array, and ",
                *array->form, " is ", array->type, ".",
                array->type.as<ImageType>() ? " Use IMAGE-SIZE." : "");
  if (array->kind == Kind::Variable && array->type.isData())
    return makeInteger(call.form, getPartCount(type), getType("UINT"));
  return make(Kind::Length, getType("UINT"), call.form, {array});
}

Expr *Checker::checkMakeRecord(StructType type, const Form &form) {
  SmallVector<std::string> names;
  for (StringAttr name : type.getMemberNames())
    names.push_back(name.getValue().upper());
  auto given = parseOptions(form, form.getArguments(),
                            llvm::to_vector_of<StringRef>(names));
  if (!given)
    return nullptr;
  Exprs steps, members;
  for (Type member : type.getMemberTypes())
    members.push_back(make(Kind::Zero, member, form));
  // The values are evaluated as they are written, and not in the slots' order.
  for (const Form &argument : form.getArguments())
    if (size_t slot = llvm::find(*given, &argument) - given->begin();
        slot < members.size())
      members[slot] =
          remember(checkAs(argument, type.getMemberTypes()[slot]), steps);
  steps.push_back(make(Kind::Compose, Type(type), form, members));
  return makeSequence(form, steps);
}

Expr *Checker::checkRecordOperator(const Operator &meaning, const Form &form) {
  StructType type = definitions.require(*meaning.record);
  if (!type)
    return nullptr;
  if (!meaning.slot)
    return checkMakeRecord(type, form);
  if (form.items.size() != 2)
    return fail(form, form.getHead(), " takes one argument, a ", type, ".");
  return makePart(form, checkAs(form.items[1], type),
                  makeInteger(form, *meaning.slot, getType("UINT")));
}
