//===- CheckFormat.cpp - Printing -----------------------------------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

constexpr uint64_t maxPrintedScalars = 256;

/// Cuts the string `control` at each `~a`.
static std::optional<Texts> parseControl(const Form &control,
                                         Problems &problems) {
  std::string characters = control.getCharacters();
  Texts texts(1);
  for (StringRef rest = characters; !rest.empty();) {
    StringRef plain = rest.take_until([](char each) { return each == '~'; });
    texts.back() += plain;
    rest = rest.drop_front(plain.size());
    if (rest.consume_front_insensitive("~a")) {
      texts.emplace_back();
    } else if (rest.consume_front("~%")) {
      texts.back() += '\n';
    } else if (rest.consume_front("~~")) {
      texts.back() += '~';
    } else if (rest.consume_front("~\n")) {
      rest = rest.ltrim(" \t");
    } else if (!rest.empty()) {
      size_t letter = rest.find_first_not_of("0123456789,:@'", 1);
      problems.fail(control, rest.take_front(std::min(letter, rest.size()) + 1),
                    " is not supported in a shader's FORMAT, which has ~a for "
                    "a value, ~% for a new line and ~~ for a tilde.");
      return std::nullopt;
    }
  }
  return texts;
}

Expr *Checker::checkFormat(const Call &call) {
  const Form &control = call.arguments[1];
  if (!call.arguments[0].isSymbol("T") || control.kind != Form::Kind::String)
    return fail(call.form, "a shader prints with T and a literal string, as in "
                           "(FORMAT T \"~a~%\" value).");
  std::optional<Texts> texts = parseControl(control, *this);
  if (!texts)
    return nullptr;
  ArrayRef<Form> arguments = call.arguments.drop_front(2);
  if (arguments.size() != texts->size() - 1)
    return fail(call.form, "the string has ", texts->size() - 1,
                " of ~a, and is given ", arguments.size(),
                arguments.size() == 1 ? " value." : " values.");
  Exprs values;
  uint64_t scalars = 0;
  for (const Form &argument : arguments)
    if (Expr *value = values.emplace_back(checkValue(argument)))
      scalars += value->type.isScalar() ? 1 : getScalarCount(value->type.get());
  if (scalars > maxPrintedScalars)
    return fail(call.form, "one FORMAT prints at most ", maxPrintedScalars,
                " numbers, and this has ", scalars, ". Print them in a loop.");
  return make(Kind::Print, ExprType::nothing(), call.form, values,
              &definitions.arena.texts.emplace_back(std::move(*texts)));
}
