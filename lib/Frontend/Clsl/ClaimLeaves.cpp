//===- ClaimLeaves.cpp - The uniforms and sizes that an ASSUME reads ------===//

#include "ClaimChecker.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

constexpr StringLiteral axisNames = "XYZW";

static std::string getParameterName(const Variable &variable) {
  return StringRef(variable.form->name).lower();
}

const Variable *ClaimChecker::findParameter(StringRef name) const {
  for (const Variable *parameter : shader.parameters)
    if (parameter->form->name == name)
      return parameter;
  return nullptr;
}

std::optional<Folded> ClaimChecker::fold(const Form &form) {
  return definitions.fold(
      form, [&](StringRef name) { return findParameter(name) != nullptr; });
}

StringRef ClaimChecker::getBuiltinHead(const Form &form) const {
  return definitions.operators.contains(form.getHead()) ? "" : form.getHead();
}

bool ClaimChecker::isSlotReader(const Form &form) const {
  return form.items.size() == 2 &&
         definitions.operators.lookup(form.getHead()).slot;
}

/// Which of `count` parts `form` picks: by `index`, or else by its name.
std::optional<int64_t> ClaimChecker::checkPosition(const Form &form,
                                                   const Form *index,
                                                   int64_t count) {
  Exact position = static_cast<int64_t>(axisNames.find(form.getHead()));
  if (index) {
    std::optional<Folded> folded = fold(*index);
    if (!folded || !folded->isInteger()) {
      problems.fail(*index, "an index in an ASSUME must be a constant, and ",
                    *index, " is not.");
      return std::nullopt;
    }
    position = folded->integer;
  }
  if (position >= 0 &&
      position < (ShapedType::isDynamic(count) ? INT32_MAX : count))
    return static_cast<int64_t>(position);
  problems.fail(form, form, " lies outside ", form.items[1], ".");
  return std::nullopt;
}

std::optional<ClaimChecker::Place>
ClaimChecker::checkParameter(const Form &name) {
  const Variable *parameter = findParameter(name.name);
  if (!parameter && definitions.constants.contains(name.name))
    problems.fail(name,
                  "a constant in an ASSUME must be an integer that is "
                  "known when compiling, and ",
                  name, " is not.");
  else if (!parameter)
    problems.fail(name, name,
                  " is an unknown variable. An ASSUME sees only "
                  "the shader's parameters and the constants.");
  if (!parameter || parameter->type.isNothing())
    return std::nullopt;
  return Place{parameter, parameter->type.get(), {}};
}

/// Moves `place` on to the part that `form` picks: by `index`, or else by its
/// name.
bool ClaimChecker::descend(Place &place, const Form &form, const Form *index) {
  clsl::Operator reader = definitions.operators.lookup(form.getHead());
  bool hasParts = reader.slot ? place.type == reader.record->type
                  : index ? isa<ArrayType, VectorType, MatrixType>(place.type)
                          : isa<VectorType>(place.type);
  if (!hasParts) {
    problems.fail(form, form.getHead(), " takes no part of ", place.type, ".");
    return false;
  }
  std::optional<int64_t> position =
      reader.slot ? *reader.slot
                  : checkPosition(form, index, getPartCount(place.type));
  if (!position)
    return false;
  place.path.push_back(*position);
  place.type = getPartType(place.type, *position);
  return true;
}

std::optional<ClaimChecker::Place> ClaimChecker::checkPlace(const Form &form) {
  if (form.isSymbol())
    return checkParameter(form);
  StringRef head = getBuiltinHead(form);
  bool isIndexed = head == "AREF" && form.items.size() > 2;
  bool isComponent =
      head.size() == 1 && axisNames.contains(head) && form.items.size() == 2;
  if (!isIndexed && !isComponent && !isSlotReader(form)) {
    refuse(form);
    return std::nullopt;
  }
  std::optional<Place> place = checkPlace(form.items[1]);
  if (!place || (!isIndexed && !descend(*place, form, nullptr)))
    return std::nullopt;
  for (const Form &index : form.getArguments().drop_front())
    if (!descend(*place, form, &index))
      return std::nullopt;
  return place;
}

ClaimAttr ClaimChecker::checkScalar(const Form &form) {
  std::optional<Place> place = checkPlace(form);
  if (!place)
    return nullptr;
  const Variable &variable = *place->variable;
  if (variable.kind != Variable::Kind::Uniform)
    return problems.fail(
        form, "ASSUME is checked before the launch, so it cannot read ",
        *variable.form, ". Pass the value as a uniform without :STORAGE.");
  if (!place->type.isInteger())
    return problems.fail(form, "ASSUME takes only integers and bools, and ",
                         form, " is ", place->type, ".");
  ClaimAttr scalar =
      builder.getScalar(getParameterName(variable),
                        getScalarPosition(variable.type.get(), place->path));
  return place->type.isInteger(1)
             ? builder.get(ClaimKind::Less, {number(0), scalar})
             : scalar;
}

bool ClaimChecker::requireWorkgroups(const Form &form) {
  if (shader.stage != Stage::Compute)
    problems.fail(form, form,
                  " is only for a compute shader. Remove it, or "
                  "change the stage.");
  return shader.stage == Stage::Compute;
}

/// The components of NUM-WORKGROUPS, WORKGROUP-SIZE or IMAGE-SIZE.
std::optional<ClaimChecker::Claims> ClaimChecker::checkSizes(const Form &form) {
  if (form.getHead() == "IMAGE-SIZE") {
    std::optional<Place> image = checkPlace(form.items[1]);
    if (image && !isa<ImageType>(image->type))
      problems.fail(form, "IMAGE-SIZE takes an (:IMAGE-2D format), and ",
                    form.items[1], " is ", image->type, ".");
    if (!image || !isa<ImageType>(image->type))
      return std::nullopt;
    std::string name = getParameterName(*image->variable);
    return Claims{builder.getLength(name, 0), builder.getLength(name, 1)};
  }
  if (!requireWorkgroups(form))
    return std::nullopt;
  return llvm::map_to_vector(llvm::seq(3U), [&](unsigned axis) {
    return form.getHead() == "NUM-WORKGROUPS"
               ? builder.getWorkgroupCount(axis)
               : number(shader.workgroupSize[axis]);
  });
}

ClaimAttr ClaimChecker::checkPart(const Form &form) {
  const Form &whole = form.items[1];
  size_t sizesLength = llvm::StringSwitch<size_t>(getBuiltinHead(whole))
                           .Case("NUM-WORKGROUPS", 1)
                           .Case("WORKGROUP-SIZE", 1)
                           .Case("IMAGE-SIZE", 2)
                           .Default(SIZE_MAX);
  if (whole.items.size() != sizesLength || form.items.size() > 3)
    return checkScalar(form);
  std::optional<Claims> sizes = checkSizes(whole);
  if (!sizes)
    return nullptr;
  std::optional<int64_t> axis =
      checkPosition(form, form.items.size() == 3 ? &form.items[2] : nullptr,
                    llvm::range_size(*sizes));
  return axis ? (*sizes)[*axis] : nullptr;
}

ClaimAttr ClaimChecker::checkLength(const Form &form) {
  std::optional<Place> place = checkPlace(form.items[1]);
  if (!place)
    return nullptr;
  auto array = dyn_cast<ArrayType>(place->type);
  if (!array)
    return problems.fail(form, "LENGTH takes an array, and ", form.items[1],
                         " is ", place->type, ".");
  return array.hasRunTimeLength()
             ? builder.getLength(getParameterName(*place->variable))
             : number(array.getLength());
}

ClaimAttr ClaimChecker::checkSubgroupSize(const Form &form) {
  return requireWorkgroups(form) ? builder.getSubgroupSize() : nullptr;
}
