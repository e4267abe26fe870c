//===- CheckDevice.cpp - Ids, barriers, atomics and images ----------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

Expr *Checker::checkId(const Call &call) {
  bool hasAxes = call.get<IdKind>() <= IdKind::WorkgroupCount;
  return make(Kind::Id, getType(hasAxes ? "UVEC3" : "UINT"), call.form, {},
              call.detail);
}

Expr *Checker::checkFragCoord(const Call &call) {
  return make(Kind::FragCoord, getType("VEC4"), call.form);
}

Expr *Checker::checkBarrier(const Call &call) {
  return make(Kind::Barrier, ExprType::nothing(), call.form, {}, call.detail);
}

Expr *Checker::checkFence(const Call &call) {
  return make(Kind::Fence, ExprType::nothing(), call.form, {}, call.detail);
}

/// What an atomic of `kind` cannot do to `place`; empty if it can.
static std::string explainUnsuitable(AtomicKind kind, const Expr &place) {
  ExprType type = place.type;
  bool isFloat = type.get() && type.get().isF32();
  if (kind == AtomicKind::AddF)
    return isFloat
               ? ""
               : phrase(" changes a :FLOAT, and ", *place.form, " is ", type,
                        ".", type.hasIntegers() ? " Use ATOMIC-INCF." : "");
  bool isInteger = type.isScalar() && type.hasIntegers();
  bool onlyMoves = kind == AtomicKind::Load || kind == AtomicKind::Store;
  if ((isInteger && type.getWidth() >= 32) || (isFloat && onlyMoves))
    return "";
  return phrase(kind == AtomicKind::Load ? " reads" : " changes",
                " an :INT or a :UINT, and ", *place.form, " is ", type, ".",
                isInteger ? " Give it 32 bits, or 64."
                : isFloat && kind <= AtomicKind::Sub
                    ? " To add to a float, use ATOMIC-FLOAT-ADD."
                    : "");
}

Expr *Checker::checkAtomic(const Call &call) {
  Expr *place = checkOperand(call.arguments.front());
  if (!place)
    return nullptr;
  auto kind = call.get<AtomicKind>();
  if (std::string why = explainUnsuitable(kind, *place); !why.empty())
    return fail(call.form, call.name, why);
  if (!demand(place, Demand::Atomic, call.form))
    return nullptr;
  Exprs operands = {place};
  for (const Form &value : call.arguments.drop_front())
    operands.push_back(checkAs(value, place->type.get()));
  if (operands.size() == 1 && kind != AtomicKind::Load)
    operands.push_back(makeInteger(call.form, 1, place->type));
  return make(Kind::Atomic,
              kind == AtomicKind::Store ? ExprType::nothing() : place->type,
              call.form, operands, call.detail);
}

Expr *Checker::checkUniformLoad(const Call &call) {
  Expr *place = checkValue(call.arguments.front());
  if (!place || !demand(place, Demand::UniformLoad, call.form))
    return nullptr;
  return make(Kind::UniformLoad, place->type, call.form, {place});
}

Expr *Checker::checkCombine(const Call &call) {
  Expr *value = requireNumber(checkValue(call.arguments[0]), call.name);
  return value
             ? make(Kind::Combine, value->type, call.form, {value}, call.detail)
             : nullptr;
}

Expr *Checker::checkVote(const Call &call) {
  return make(Kind::Combine, getType("BOOL"), call.form,
              {checkTest(call.arguments[0])}, call.detail);
}

Expr *Checker::checkShuffle(const Call &call) {
  Expr *value = checkValue(call.arguments[0]);
  if (value && !value->type.isBool())
    value = requireNumber(value, call.name);
  Expr *selector = checkInteger(call.arguments[1]);
  return value ? make(Kind::Shuffle, value->type, call.form, {value, selector},
                      call.detail)
               : nullptr;
}

Expr *Checker::checkBallot(const Call &call) {
  return make(Kind::Ballot, getType("UVEC4"), call.form,
              {checkTest(call.arguments[0])});
}

Expr *Checker::checkElect(const Call &call) {
  return make(Kind::Elect, getType("BOOL"), call.form);
}

Expr *Checker::checkImage(const Call &call) {
  Expr *image = checkOperand(call.arguments[0]);
  if (!image)
    return nullptr;
  auto type = image->type.as<ImageType>();
  if (!type)
    return fail(call.form, call.name, " takes an (:IMAGE-2D format), and ",
                *image->form, " is ", image->type, ".");
  if (call.arguments.size() == 1)
    return make(Kind::Length, getType("IVEC2"), call.form, {image});

  Type texel = getType(type.getFormat() == ImageFormat::R32ui  ? "UVEC4"
                       : type.getFormat() == ImageFormat::R32i ? "IVEC4"
                                                               : "VEC4");
  Expr *position = checkAs(call.arguments[1], getType("IVEC2"));
  if (call.arguments.size() == 2)
    return make(Kind::ImageLoad, texel, call.form, {image, position});
  if (!demand(image, Demand::Write, call.form))
    return nullptr;
  return make(Kind::ImageStore, ExprType::nothing(), call.form,
              {image, position, checkAs(call.arguments[2], texel)});
}
