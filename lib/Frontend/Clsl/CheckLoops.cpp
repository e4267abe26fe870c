//===- CheckLoops.cpp - DOTIMES and DO ------------------------------------===//
//
// Where it can, a loop tests first and steps last, and counts up by a step
// that cannot wrap: later passes make `scf.for` of that shape.
//
//===----------------------------------------------------------------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

Expr *Checker::makeLoop(const Form &form,
                        function_ref<void(Label &, Exprs &)> addSteps) {
  Label &end = definitions.arena.labels.emplace_back();
  Exprs steps;
  addSteps(end, steps);
  Expr *loop = make(Kind::Loop, ExprType::never(), form, steps);
  return end.exits.empty()
             ? loop
             : make(Kind::Block, ExprType::nothing(), form, {loop}, &end);
}

Expr *Checker::makeExitIf(const Form &form, Label &label, Expr *test,
                          bool outcome) {
  if (!outcome)
    test = make(Kind::Primitive, getType("BOOL"), form, {test}, Primitive::Not);
  return makeIf(form, test, makeExit(form, label, makeSequence(form)),
                makeSequence(form), Use::Effect);
}

Expr *Checker::checkDotimes(const Call &call) {
  const Form &form = call.form;
  ArrayRef<Form> head = call.arguments.front().items;
  if (head.size() < 2 || head.size() > 3)
    return fail(
        form, "this loop is written (DOTIMES (name count [result]) form...).");
  if (!checkVariableName(head[0], *this))
    return nullptr;
  return makeBlock(form, "NIL", call.use, [&](Use use) {
    LexicalScope scope(*this);
    Exprs steps;
    Expr *count = remember(checkInteger(head[1]), steps);
    Variable *counter = nullptr;
    steps.push_back(declare(
        head[0], count ? makeInteger(form, 0, count->type) : nullptr, counter));
    visible.push_back(counter);
    ArrayRef<Form> body = checkDeclarations(call.arguments.drop_front());
    Expr *current = makeRead(head[0], counter);
    steps.push_back(makeLoop(form, [&](Label &end, Exprs &trip) {
      trip.push_back(makeExitIf(
          form, end, makePrimitive(form, Primitive::Less, {current, count}),
          false));
      trip.push_back(checkSequence(form, body, Use::Effect));
      trip.push_back(
          makeAssign(form, current,
                     makePrimitive(form, Primitive::Add,
                                   {current, makeInteger(form, 1)})));
    }));
    steps.push_back(checkSequence(form, head.drop_front(2), use));
    return makeSequence(form, steps);
  });
}

Expr *Checker::checkDo(const Call &call) {
  const Form &form = call.form;
  ArrayRef<Form> bindings = call.arguments[0].items,
                 ending = call.arguments[1].items;
  if (!call.arguments[0].isListOrNil() || ending.empty())
    return fail(form, "this loop is written (", call.name,
                " ((name value [step])...) (test result...) form...).");
  return makeBlock(form, "NIL", call.use, [&](Use use) {
    LexicalScope scope(*this);
    SmallVector<Variable *> variables;
    Expr *start = checkBindings(call, 3, variables);
    ArrayRef<Form> body = checkDeclarations(call.arguments.drop_front(2));
    Expr *loop = makeLoop(form, [&](Label &end, Exprs &trip) {
      if (!ending.front().isNil())
        trip.push_back(makeExitIf(form, end, checkTest(ending.front()), true));
      trip.push_back(checkSequence(form, body, Use::Effect));
      Exprs assignments;
      for (auto [binding, variable] : llvm::zip_equal(bindings, variables)) {
        if (binding.items.size() != 3)
          continue;
        Expr *next = remember(checkValue(binding.items[2]), trip);
        (call.name == "DO" ? assignments : trip)
            .push_back(makeAssign(binding, makeRead(binding.items[0], variable),
                                  next));
      }
      trip.append(assignments);
    });
    return makeSequence(
        form, {start, loop, checkSequence(form, ending.drop_front(), use)});
  });
}
