//===- CheckPlaces.cpp - Places, and what may be done to them -------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

/// Whether evaluating `expr` again, later, gives the same and does nothing.
static bool isRepeatable(const Expr &expr) {
  if (expr.kind == Expr::Kind::Primitive && expr.isLiteral)
    return llvm::all_of(expr.operands,
                        [](Expr *operand) { return isRepeatable(*operand); });
  return expr.kind == Expr::Kind::Integer || expr.kind == Expr::Kind::Float;
}

Expr *Checker::remember(Expr *expr, Exprs &steps) {
  if (expr && isRepeatable(*expr))
    return expr;
  if (!expr) {
    steps.push_back(nullptr);
    return nullptr;
  }
  Variable &temporary = definitions.arena.variables.emplace_back(
      Variable{Variable::Kind::Temporary, expr->form, expr->type});
  steps.push_back(
      make(Kind::Bind, ExprType::nothing(), *expr->form, {expr}, &temporary));
  return makeRead(*expr->form, &temporary);
}

Expr *Checker::rememberPlace(Expr *place, Exprs &steps) {
  if (!place || place->kind != Kind::Part)
    return place;
  Expr *composite = rememberPlace(place->operands[0], steps);
  return make(Kind::Part, place->type, *place->form,
              {composite, remember(place->operands[1], steps)});
}

Expr *Checker::makePart(const Form &form, Expr *composite, Expr *index) {
  if (!composite || !index)
    return nullptr;
  Type type = composite->type.get();
  int64_t position = isa<StructType>(type) ? index->get<Exact>() : 0;
  return make(Kind::Part, getPartType(type, position), form,
              {composite, index});
}

Expr *Checker::checkAref(const Call &call) {
  Expr *composite = checkOperand(call.arguments.front());
  for (const Form &index : call.arguments.drop_front()) {
    if (composite && !isa_and_present<ArrayType, VectorType, MatrixType>(
                         composite->type.get()))
      composite =
          composite->form == &call.form
              ? fail(index,
                     "this is one index too many: those before it lead to ",
                     composite->type, ".")
              : fail(call.form,
                     "AREF indexes an array, a vector or a matrix, and ",
                     *composite->form, " is ", composite->type, ".",
                     composite->type.as<ImageType>()
                         ? " Use IMAGE-LOAD or IMAGE-STORE."
                         : "");
    composite = makePart(call.form, composite, checkInteger(index));
  }
  return composite;
}

bool Checker::requireComponent(const Call &call, const Expr &vector,
                               int64_t position) {
  auto type = vector.type.as<VectorType>();
  if (type && position < type.getNumElements())
    return true;
  fail(call.form, call.name, " takes a vector of at least ",
       std::max<int64_t>(position + 1, 2), " components, and ", *vector.form,
       " is ", vector.type, ".");
  return false;
}

Expr *Checker::checkComponent(const Call &call) {
  Expr *vector = checkOperand(call.arguments.front());
  auto position = static_cast<int64_t>(call.get<Exact>());
  if (!vector || !requireComponent(call, *vector, position))
    return nullptr;
  return makePart(call.form, vector,
                  makeInteger(call.form, position, getType("UINT")));
}

static std::string describeStorage(const Variable &variable) {
  switch (variable.kind) {
  case Variable::Kind::Buffer:
    return "a storage buffer";
  case Variable::Kind::Image:
    return "a storage image";
  case Variable::Kind::Uniform:
    return "a uniform";
  case Variable::Kind::Shared:
    return "a shared variable";
  default:
    return "a variable of one invocation";
  }
}

bool Checker::demand(Expr *place, Demand what, const Form &form) {
  const Expr *root = place->getRoot();
  if (!root) {
    fail(*place->form, *place->form, " is not a place",
         what == Demand::Write
             ? ": a variable, or an element, component or slot of one."
             : " in shared or storage memory.",
         definitions.constants.contains(place->form->name)
             ? " A constant never changes."
             : "");
    return false;
  }
  Variable &variable = *root->get<Variable *>();
  const Form *&first = variable.demands[llvm::to_underlying(what)];
  first = first ? first : &form;
  // Each caller answers for its own argument.
  if (variable.kind == Variable::Kind::Reference)
    return true;

  const Form &name = *root->form;
  if (what == Demand::UniformLoad) {
    if (variable.kind == Variable::Kind::Shared)
      return true;
    fail(name, "WORKGROUP-UNIFORM-LOAD reads a shared variable, and ", name,
         " is ", describeStorage(variable), ". Declare it after &SHARED.");
  } else if (variable.kind == Variable::Kind::Uniform) {
    fail(name, name,
         " is a uniform, which shader code reads but never writes: give it "
         ":STORAGE :READ-WRITE to write it, or copy it with LET.");
  } else if (!variable.isWritable) {
    fail(name, name, " is ", describeStorage(variable),
         " of :STORAGE :READ, which shader code "
         "reads but never writes: give it :STORAGE :READ-WRITE to write it.");
  } else if (what == Demand::Atomic &&
             variable.kind == Variable::Kind::Private) {
    fail(name, "an atomic changes a storage buffer or a shared variable, and ",
         name, " is ", describeStorage(variable),
         ". Declare it after &SHARED, or use INCF or SETF.");
  } else {
    return true;
  }
  return false;
}

Expr *Checker::checkPlace(const Form &form) {
  Expr *place = checkValue(form);
  return place && demand(place, Demand::Write, form) ? place : nullptr;
}

Expr *Checker::checkReferenceArgument(const Variable &parameter,
                                      const Form &form) {
  Expr *argument = checkOperand(form);
  if (!argument)
    return nullptr;
  auto wanted = parameter.type.as<ArrayType>(),
       given = argument->type.as<ArrayType>();
  bool takesAnyLength = wanted && given && wanted.hasRunTimeLength() &&
                        wanted.getElement() == given.getElement();
  if (!takesAnyLength && parameter.type.get() != argument->type.get())
    return fail(form, form, " is ", argument->type, ", and the parameter ",
                *parameter.form, " is ", parameter.type, ".");

  // A function may change an array that was made for it and has no other name.
  bool isFresh =
      argument->kind == Kind::Zero || argument->kind == Kind::Fill ||
      (argument->kind == Kind::Call && !argument->get<Routine *>()->isConstant);
  for (auto [index, cause] : llvm::enumerate(parameter.demands)) {
    auto what = static_cast<Demand>(index);
    if (cause && !(isFresh && what == Demand::Write) &&
        !demand(argument, what, *cause))
      return note(*cause, "the function uses it here");
  }
  return argument;
}

Expr *Checker::makeAssign(const Form &form, Expr *place, Expr *value) {
  if (!place || !value)
    return nullptr;
  if (place->kind == Kind::Variable && value->type.as<FloatType>() &&
      place->type.get() != value->type.get())
    if (auto *variable = place->get<Variable *>();
        variable->isFlexible && learn(*variable, value->type.get()))
      return value;
  return make(Kind::Assign, place->type, form,
              {place, coerce(value, place->type)});
}

Expr *Checker::checkSetf(const Call &call) {
  if (call.arguments.size() % 2 != 0)
    return fail(call.form, call.name,
                " takes pairs of a place and a value, and ",
                call.arguments.back(), " has no value.");
  Exprs steps;
  for (ArrayRef<Form> rest = call.arguments; !rest.empty();
       rest = rest.drop_front(2)) {
    Expr *place = checkPlace(rest[0]);
    steps.push_back(makeAssign(call.arguments.size() == 2 ? call.form : rest[0],
                               place, checkValue(rest[1])));
  }
  return makeSequence(call.form, steps);
}

Expr *Checker::checkIncf(const Call &call) {
  Exprs steps;
  Expr *place = rememberPlace(
      requireNumber(checkPlace(call.arguments[0]), call.name, true), steps);
  // As in Common Lisp, the place is read after the delta is evaluated.
  Expr *delta = call.arguments.size() == 1
                    ? makeInteger(call.form, 1)
                    : remember(requireNumber(checkValue(call.arguments[1]),
                                             call.name, true),
                               steps);
  steps.push_back(makeAssign(
      call.form, place,
      makePrimitive(call.form, call.get<Primitive>(), {place, delta})));
  return makeSequence(call.form, steps);
}

Expr *Checker::checkRotatef(const Call &call) {
  Exprs steps, places, values;
  for (const Form &argument : call.arguments)
    places.push_back(rememberPlace(checkPlace(argument), steps));
  for (Expr *place : places)
    values.push_back(remember(place, steps));
  for (auto [index, place] : llvm::enumerate(places))
    steps.push_back(
        makeAssign(call.form, place, values[(index + 1) % values.size()]));
  return make(Kind::Sequence, ExprType::nothing(), call.form, steps);
}
