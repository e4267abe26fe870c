//===- Signatures.cpp - Types, parameters and stages ----------------------===//

#include "Definitions.h"

#include "Indexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

bool clsl::checkVariableName(const Form &form, Problems &problems) {
  if (form.isSymbol() && !form.isNil() && !form.isSymbol("T") &&
      !form.name.empty())
    return true;
  problems.fail(form, form,
                " cannot name a variable. Use a symbol other than T and NIL.");
  return false;
}

/// The position of the keyword `form` among `choices`.
static std::optional<unsigned> parseChoice(const Form &form, StringRef what,
                                           ArrayRef<StringRef> choices,
                                           Problems &problems) {
  for (auto [index, choice] : llvm::enumerate(choices))
    if (form.isKeyword(choice))
      return index;
  problems.fail(form, form, " is not ", what,
                ". Write :", llvm::join(choices.drop_back(), ", :"),
                choices.size() > 1 ? " or :" : "", choices.back(), ".");
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

std::optional<int64_t> Definitions::parseSize(const Form &form, StringRef what,
                                              Problems &problems,
                                              Shadows shadows) {
  if (indexer)
    indexer->indexConstants(form, shadows);
  std::optional<Folded> size = fold(form, shadows);
  if (size && size->isInteger() && size->integer >= 1 &&
      size->integer <= INT32_MAX)
    return static_cast<int64_t>(size->integer);
  if (size && size->isInteger())
    problems.fail(form, what, " must be from 1 to ", INT32_MAX,
                  ", and this is ", size->integer, ".");
  else
    problems.fail(form, what,
                  " must be an integer that is known when compiling, and ",
                  form, " is not.",
                  macros.contains(form.getHead())
                      ? phrase(" ", explainMacro(form.getHead()))
                      : suggest(form.name,
                                llvm::to_vector_of<StringRef>(constants.keys()),
                                " Use literals and DEFINE-SHADER-CONSTANT."));
  return std::nullopt;
}

/// Passes recurse over types, and offsets are 32 bits wide.
bool Definitions::checkBulk(const Form &form, Type type, Problems &problems) {
  constexpr unsigned maxTypeDepth = 32;
  constexpr uint64_t maxScalars = 1 << 30;
  unsigned deepest = 0;
  type.walkImmediateSubElements(
      [](Attribute) {},
      [&](Type part) { deepest = std::max(deepest, typeDepths.lookup(part)); });
  typeDepths[type] = deepest + 1;
  if (deepest >= maxTypeDepth)
    problems.fail(form, "types nest more than ", maxTypeDepth, " deep here.");
  else if (isDataType(type) && getScalarCount(type) > maxScalars)
    problems.fail(form, "this type holds more than ", maxScalars,
                  " scalars, as no device's memory can.");
  else
    return true;
  return false;
}

Type Definitions::makeArrayType(const Form &form, Type element, int64_t length,
                                Problems &problems) {
  if (!isDataType(element))
    return problems.fail(form, "an array's elements have a fixed size, and ",
                         element, " has none.");
  Type array = ArrayType::get(length, element);
  return checkBulk(form, array, problems) ? array : nullptr;
}

Type Definitions::parseCompoundType(const Form &form, Problems &problems,
                                    Shadows shadows) {
  ArrayRef<Form> items = form.items;
  if (items.size() == 2 && items[0].isKeyword("IMAGE-2D")) {
    // In the order of ImageFormat.
    std::optional<unsigned> format =
        parseChoice(items[1], "an image's format",
                    {"RGBA32F", "R32F", "RGBA8", "R32UI", "R32I"}, problems);
    return format ? ImageType::get(context, static_cast<ImageFormat>(*format))
                  : Type();
  }
  if (items.size() < 2 || items.size() > 3 || !items[0].isKeyword("ARRAY"))
    return problems.fail(
        form, form,
        " is not a type. Write (:ARRAY type [length]) or (:IMAGE-2D format).");
  Type element = parseType(items[1], problems, shadows);
  std::optional<int64_t> length = ShapedType::kDynamic;
  if (items.size() == 3)
    length = parseSize(items[2], "an array's length", problems, shadows);
  return element && length ? makeArrayType(form, element, *length, problems)
                           : nullptr;
}

Type Definitions::parseType(const Form &form, Problems &problems,
                            Shadows shadows) {
  llvm::SaveAndRestore nesting(depth, depth + 1);
  if (depth > maxDepth)
    return problems.fail(form, "types nest too deeply here.");
  if (form.kind == Form::Kind::Keyword) {
    if (Type type = getNamedType(context, form.name))
      return type;
    return problems.fail(
        form, form, " is not a type.",
        records.contains(form.name)
            ? " A struct's name takes no colon."
            : suggest(form.name, getTypeKeywords(),
                      " The scalars are :BOOL, :INT, :UINT and :FLOAT, and "
                      "others of other widths, such as :UINT8 and :HALF.",
                      ":"));
  }
  if (!form.isSymbol())
    return parseCompoundType(form, problems, shadows);
  Record *record = records.lookup(form.name);
  if (!record)
    return problems.fail(
        form, form, " is not a type.",
        getNamedType(context, form.name)
            ? phrase(" Did you mean :", form, "?")
            : suggest(form.name, llvm::to_vector_of<StringRef>(records.keys()),
                      " Define it with DEFINE-SHADER-STRUCT."));
  if (indexer)
    indexer->addUse(form, record->form->items[1]);
  if (record->progress == Routine::Progress::Checking)
    return problems.fail(
        form, form,
        " would contain itself. Keep an index into an array instead.");
  return require(*record);
}

//===----------------------------------------------------------------------===//
// Parameters
//===----------------------------------------------------------------------===//

/// Gives null if not even the name is sound.
Variable *Definitions::parseParameter(Routine &routine, const Form &form,
                                      bool takesOptions) {
  const Form &name = form.items.empty() ? form : form.items.front();
  if (!checkVariableName(name, *this))
    return nullptr;
  for (Variable *earlier : routine.parameters)
    if (StringRef(earlier->form->name).equals_insensitive(name.name) &&
        isDefinedTwice(name, earlier->form))
      return nullptr;
  Variable &variable = arena.variables.emplace_back(Variable{.form = &name});
  routine.parameters.push_back(&variable);
  if (form.items.size() < 2 || (!takesOptions && form.items.size() > 2))
    fail(form, "this is written (", name, " type",
         takesOptions ? " [:STORAGE access] [:GROUP group]" : "", ").");
  else
    variable.type = parseType(form.items[1], *this);
  return &variable;
}

void Definitions::parseUniform(Variable &variable, const Form &form) {
  // A group's position is its descriptor set.
  std::optional<unsigned> group = 1, access;
  bool isSound = true;
  llvm::StringSet<> seen;
  for (ArrayRef<Form> rest = ArrayRef(form.items).drop_front(2);
       isSound && !rest.empty(); rest = rest.drop_front(isSound ? 2 : 0)) {
    isSound = parseChoice(rest[0], "an option of a uniform",
                          {"STORAGE", "GROUP"}, *this)
                  .has_value();
    if (isSound && (rest.size() < 2 || !seen.insert(rest[0].name).second)) {
      fail(rest[0], rest[0], " takes one value, once.");
      isSound = false;
    } else if (isSound && rest[0].isKeyword("GROUP")) {
      group = parseChoice(rest[1], "a group", {"FRAME", "MATERIAL", "OBJECT"},
                          *this);
    } else if (isSound) {
      access = parseChoice(rest[1], "a kind of access", {"READ", "READ-WRITE"},
                           *this);
      isSound = access.has_value();
    }
  }
  if (isSound && !access && !variable.type.isData()) {
    fail(form, variable.type, " can only be storage: give ", *variable.form,
         " :STORAGE :READ or :STORAGE :READ-WRITE.");
    isSound = false;
  }
  variable.set = group.value_or(1);
  variable.isWritable = access == 1U;
  variable.kind = !access                         ? Variable::Kind::Uniform
                  : variable.type.as<ImageType>() ? Variable::Kind::Image
                                                  : Variable::Kind::Buffer;
  if (!isSound)
    variable.type = ExprType::nothing();
}

void Definitions::parseShaderParameters(Routine &shader) {
  StringRef section;
  for (const Form &form : shader.form->items[3].items) {
    if (form.isSymbol("&UNIFORM") || form.isSymbol("&SHARED")) {
      section = form.name;
      if (section == "&SHARED" && shader.stage != Stage::Compute)
        fail(form,
             "only a compute shader has a workgroup to share variables, so a :",
             stringifyStage(*shader.stage).upper(),
             " shader takes no &SHARED. Use a storage buffer.");
      continue;
    }
    bool isMarker = form.isSymbol() && StringRef(form.name).starts_with("&");
    if (isMarker || section.empty()) {
      fail(form, "a shader's parameters follow &UNIFORM or &SHARED.",
           suggest(form.name, {"&UNIFORM", "&SHARED"}));
      section = findNearMiss(form.name, {"&SHARED"}).value_or("&UNIFORM");
    }
    Variable *variable =
        isMarker ? nullptr
                 : parseParameter(shader, form, section == "&UNIFORM");
    if (!variable || variable->type.isNothing())
      continue;
    if (section == "&UNIFORM") {
      parseUniform(*variable, form);
      continue;
    }
    variable->kind = Variable::Kind::Shared;
    if (!variable->type.isData()) {
      fail(form,
           "a shared variable is a scalar, vector, matrix, struct or array of "
           "a length, and ",
           variable->type, " is not. ",
           variable->type.as<ArrayType>() ? "Give it a length."
                                          : "Make it a uniform.");
      variable->type = ExprType::nothing();
    }
  }
}

void Definitions::parseStage(Routine &shader) {
  const Form &form = shader.form->items[2];
  ArrayRef<Form> items = form.items;
  // In the order of Stage.
  std::optional<unsigned> stage =
      parseChoice(items.empty() ? form : items[0], "a stage",
                  {"COMPUTE", "VERTEX", "FRAGMENT"}, *this);
  shader.stage = static_cast<Stage>(stage.value_or(0));
  if (items.size() <= 1 ||
      !parseChoice(items[1], "an option of a stage", {"WORKGROUP-SIZE"}, *this))
    return;
  if (shader.stage != Stage::Compute) {
    fail(items[1],
         "only a compute shader has workgroups. Remove the :WORKGROUP-SIZE.");
    return;
  }
  if (items.size() != 3 || items[2].items.empty() ||
      items[2].items.size() > 3) {
    fail(form, "the size is written :WORKGROUP-SIZE (x [y [z]]).");
    return;
  }
  uint64_t invocations = 1;
  for (auto [size, sizeForm] :
       llvm::zip(shader.workgroupSize, items[2].items)) {
    size = static_cast<int32_t>(
        parseSize(sizeForm, "a workgroup's size", *this).value_or(1));
    invocations = llvm::SaturatingMultiply<uint64_t>(invocations, size);
  }
  constexpr uint64_t maxInvocations = 65536;
  if (invocations > maxInvocations)
    fail(items[2], "a workgroup has at most ", maxInvocations,
         " invocations, and devices allow about 1024. Launch more workgroups "
         "instead.");
}

void Definitions::parseSignature(Routine &routine) {
  if (routine.isConstant)
    return;
  if (routine.stage) {
    parseStage(routine);
    parseShaderParameters(routine);
    return;
  }
  for (const Form &form : routine.form->items[2].items) {
    Variable *parameter = parseParameter(routine, form, /*takesOptions=*/false);
    if (!parameter || parameter->type.isNothing())
      routine.hasSoundSignature = false;
    else if (isa<ArrayType, ImageType>(parameter->type.get()))
      parameter->kind = Variable::Kind::Reference;
  }
}
