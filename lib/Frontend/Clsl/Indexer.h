//===- Indexer.h - Tell an editor what clsl's names mean --------*- C++ -*-===//
//
// The checker shows the indexer each form as it comes to it. It leaves some
// unread: what it folds, the arguments of a call that it refuses, and a local
// function that nobody calls. The indexer has it check those too, and then
// takes back whatever that changed.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_INDEXER_H
#define KERNEL_LIB_FRONTEND_CLSL_INDEXER_H

#include "Checker.h"
#include "kernel/Frontend/SourceIndex.h"

namespace mlir::kernel::clsl {

class Indexer {
public:
  Indexer(Definitions &definitions, SourceIndex &index)
      : definitions(definitions), index(index) {}

  /// Has the definitions, which are collected from `forms`, checked.
  void indexFile(ArrayRef<Form> forms);

  /// Before `checker` checks `form`, and after.
  void enter(Checker &checker, const Form &form);
  void leave(Checker &checker, const Form &form);
  /// Checks those of `forms` that `checker` has not come to.
  void indexSkipped(Checker &checker, ArrayRef<Form> forms);
  void indexLoop(Checker &checker, const Form &loop);
  void indexLocalFunction(Checker &checker, Checker::LocalFunction &function);
  void indexStatements(ArrayRef<Form> forms);
  /// The constants in a form that is folded and never checked.
  void indexConstants(const Form &form, Definitions::Shadows shadows = {});
  void addUse(const Form &use, const Form &declaration);
  /// Its type is known once `checker` is done.
  void addVariable(Checker &checker, const Variable &variable);
  void finish(Checker &checker);

private:
  using Completions = std::vector<SourceIndex::Completion>;

  /// What a checker has found so far.
  struct Round {
    DenseSet<const Form *> visited;
    SmallVector<const Variable *> declared;
    bool hasCursor = false;
    /// Those in scope at the cursor, and the call that it is in.
    SmallVector<Variable *> variables;
    SmallVector<const Form *> functions;
    const Form *call = nullptr;
  };

  // Indexer.cpp
  void indexDefinitions();
  void keepScope(Checker &checker, const Form &form);
  void indexSymbol(Checker &checker, const Form &symbol);
  void indexOperator(Checker &checker, const Form &call);
  void indexSlotKeywords(const Record &record, const Form &call);
  void findCursorWord(ArrayRef<Form> forms);
  static void tryOut(Checker &checker, function_ref<void()> check);

  // IndexerNames.cpp
  static std::string describe(const Variable &variable);
  static std::string describe(const Routine &routine);
  static std::string describe(const Constant &constant);
  static std::string describe(const Builtin &builtin, StringRef name);
  static std::string describeLocalFunction(const Form &function);
  static std::string describe(const Operator &meaning);
  void addDefinitions(Completions &names) const;
  void addSlotKeywords(Completions &names, const Form &call) const;
  void offer();

  Definitions &definitions;
  SourceIndex &index;
  /// A body is checked in the middle of its first caller's.
  std::map<const Checker *, Round> rounds;
  Round atCursor;
  const Form *cursorWord = nullptr;
};

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_INDEXER_H
