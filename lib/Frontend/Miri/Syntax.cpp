//===- Syntax.cpp - Find the free names of statements ---------------------===//

#include "Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

namespace {
struct MentionFinder {
  void visit(const Statements &body, ArrayRef<StringRef> names = {}) {
    size_t outer = declared.size();
    llvm::append_range(declared, names);
    for (const Statement *statement : body)
      visit(*statement);
    declared.truncate(outer);
  }

  void visit(const Statement &statement) {
    for (const Expression *operand : statement.operands)
      visit(*operand);
    if (statement.kind >= Statement::Let && statement.kind <= Statement::Shared)
      return llvm::append_range(declared, statement.names);
    llvm::SaveAndRestore forall(
        isInForall, isInForall || statement.kind == Statement::Forall);
    llvm::SaveAndRestore gpu(isInGpuForall, isInGpuForall || statement.isGpu);
    visit(statement.body, statement.names);
    visit(statement.otherwise);
  }

  void visit(const Expression &expression, bool isForLength = false) {
    if (expression.kind == Expression::Name &&
        !llvm::is_contained(declared, expression.name))
      mentions.push_back(
          {expression.name, isInForall, isInGpuForall, isForLength});
    for (const Expression *operand : expression.operands)
      visit(*operand, expression.kind == Expression::Member &&
                          expression.name == "length");
    for (const MatchArm &arm : expression.arms)
      visit(arm.body);
  }

  SmallVector<Mention> mentions;
  SmallVector<StringRef> declared;
  bool isInForall = false;
  bool isInGpuForall = false;
};
} // namespace

SmallVector<Mention> kernel::miri::findMentions(const Statements &body,
                                                ArrayRef<StringRef> declared) {
  MentionFinder finder;
  finder.visit(body, declared);
  return std::move(finder.mentions);
}
