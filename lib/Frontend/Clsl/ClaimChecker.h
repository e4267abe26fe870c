//===- ClaimChecker.h - Check the test of an ASSUME -------------*- C++ -*-===//
//
// A precondition's integers are Common Lisp's, which have no type and never
// wrap. So its test is read from the forms, and not from the typed tree. Null
// stands for what was refused.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_CLAIMCHECKER_H
#define KERNEL_LIB_FRONTEND_CLSL_CLAIMCHECKER_H

#include "Definitions.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"

namespace mlir::kernel::clsl {

class ClaimChecker {
public:
  ClaimChecker(Definitions &definitions, const Routine &shader,
               Problems &problems)
      : definitions(definitions), shader(shader), problems(problems),
        builder(definitions.context) {}

  ClaimAttr checkTest(const Form &form);

private:
  using Claims = SmallVector<ClaimAttr>;

  /// A part of one of the shader's parameters.
  struct Place {
    const Variable *variable;
    Type type;
    SmallVector<int64_t> path;
  };

  struct Operator {
    StringLiteral name;
    unsigned leastArguments, mostArguments;
    ClaimAttr (ClaimChecker::*check)(const Form &);
  };
  static const Operator *findOperator(StringRef name);

  ClaimAttr check(const Form &form);
  ClaimAttr checkConstant(const Form &form, Exact value);
  ClaimAttr checkCall(const Form &form);
  ClaimAttr checkInteger(const Form &form);
  std::optional<Claims> checkEach(ArrayRef<Form> forms, bool areTests = false);
  ClaimAttr refuse(const Form &form);

  // Leaves, in ClaimLeaves.cpp.
  const Variable *findParameter(StringRef name) const;
  std::optional<Folded> fold(const Form &form);
  /// The head of `form`, unless the file has its own meaning for that.
  StringRef getBuiltinHead(const Form &form) const;
  bool isSlotReader(const Form &form) const;
  std::optional<int64_t> checkPosition(const Form &form, const Form *index,
                                       int64_t count);
  std::optional<Place> checkParameter(const Form &name);
  bool descend(Place &place, const Form &form, const Form *index);
  std::optional<Place> checkPlace(const Form &form);
  std::optional<Claims> checkSizes(const Form &form);
  bool requireWorkgroups(const Form &form);
  ClaimAttr checkScalar(const Form &form);
  ClaimAttr checkPart(const Form &form);
  ClaimAttr checkLength(const Form &form);
  ClaimAttr checkSubgroupSize(const Form &form);

  // Operators.
  ClaimAttr checkArithmetic(const Form &form);
  ClaimAttr checkUnary(const Form &form);
  ClaimAttr checkConversion(const Form &form);
  ClaimAttr checkPower(const Form &form);
  ClaimAttr checkCommonBits(const Form &form);
  ClaimAttr checkDisjointness(const Form &form);
  ClaimAttr checkBitTest(const Form &form);
  ClaimAttr checkPredicate(const Form &form);
  std::optional<ClaimAttr> checkBitIdiom(const Form &left, Exact right);
  ClaimAttr checkEquality(const Form &form);
  ClaimAttr checkOrder(const Form &form);
  ClaimAttr checkLogic(const Form &form);
  ClaimAttr checkIf(const Form &form);

  ClaimAttr number(int64_t value) const { return builder.getConstant(value); }
  ClaimAttr negate(ClaimAttr test) const {
    return test ? builder.get(ClaimKind::Not, test) : nullptr;
  }
  ClaimAttr conjoin(ArrayRef<ClaimAttr> tests) const {
    return tests.empty() ? builder.getTruth(true)
                         : builder.join(ClaimKind::And, tests);
  }

  Definitions &definitions;
  const Routine &shader;
  Problems &problems;
  ClaimBuilder builder;
};

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_CLAIMCHECKER_H
