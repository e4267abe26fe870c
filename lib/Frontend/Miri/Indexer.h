//===- Indexer.h - Tell an editor what Miri's names mean --------*- C++ -*-===//
//
// The checker drops the rest of an expression at its first error. So before it
// checks a statement, the indexer walks all of that statement's expressions,
// and asks the checker's scopes about each name and the checker itself about
// each type. No module is made of such a run, and its errors are not shown.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_INDEXER_H
#define KERNEL_LIB_FRONTEND_MIRI_INDEXER_H

#include "Checker.h"
#include "kernel/Frontend/SourceIndex.h"

namespace mlir::kernel::miri {

class Indexer {
public:
  Indexer(Checker &checker, SourceIndex &index)
      : checker(checker), index(index) {}

  /// Has the checker go through the program.
  void indexProgram();

  // The checker calls these where it has the right names in scope.
  void indexVariable(const Variable &variable);
  void indexSignature(const FunctionSyntax &function);
  /// Leaves out its blocks.
  void indexStatement(const Statement &statement);
  /// Checks the blocks of `statement`, if an error kept the checker out.
  void indexSkippedBlocks(const Statement &statement);

private:
  using Completions = std::vector<SourceIndex::Completion>;

  /// What may follow a dot.
  struct Member {
    /// As declared, if it is.
    StringRef name;
    NameKind kind;
    std::string description;
    const FunctionSyntax *method = nullptr;
    bool isBuiltIn = true;
  };
  using Members = std::vector<Member>;

  // Indexer.cpp
  void indexRecord(const RecordSyntax &record);
  void indexSkipped(const Statements &statements, ArrayRef<StringRef> counters);
  void indexType(const TypeSyntax &type);
  void indexExpression(const Expression &expression);
  void indexName(StringRef name);
  /// Gives the method that it names, if any.
  const FunctionSyntax *indexMember(const Expression &member);
  void indexCall(const Expression &call);
  /// The names that the arguments of `callee` may be given under.
  SmallVector<StringRef> getLabels(const Expression &callee);
  bool isCursorOnLineOf(StringRef text) const;

  // IndexerNames.cpp
  static NameKind getKind(const Variable &variable);
  static std::string describe(const Variable &variable);
  static std::string describe(const FunctionSyntax &function);
  static std::string describe(const RecordSyntax &record);
  static std::string describe(const FieldSyntax &field);
  Members getMembers(const Expression &base);
  Members getMembers(const Node &value);
  Members getKernelMembers() const;
  Members getWarpMembers() const;
  Members getFrameMembers() const;
  void addVariables(Completions &names, bool wantsOnlyConstants) const;
  void addTypes(Completions &names) const;
  void addLibrary(Completions &names) const;
  void offerTypes();
  void offerScope();

  Checker &checker;
  SourceIndex &index;
  SmallPtrSet<const Statement *, 32> visited;
  bool hasOffered = false;
};

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_INDEXER_H
