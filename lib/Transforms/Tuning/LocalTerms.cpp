//===- LocalTerms.cpp - Compute a term of the local id --------------------===//

#include "LocalTerms.h"

using namespace mlir;
using namespace mlir::kernel;

static Value create(ImplicitLocOpBuilder &builder, Operator which,
                    ValueRange operands, Type type) {
  using Predicate = arith::CmpIPredicate;
  if (isComparison(which)) {
    constexpr Predicate predicates[] = {Predicate::eq,  Predicate::ne,
                                        Predicate::ult, Predicate::slt,
                                        Predicate::ule, Predicate::sle};
    return arith::CmpIOp::create(
        builder,
        predicates[llvm::to_underlying(which) -
                   llvm::to_underlying(Operator::Equal)],
        operands[0], operands[1]);
  }
  // In the order of the operators; the comparisons have no name.
  constexpr StringLiteral names[] = {"arith.addi",
                                     "arith.subi",
                                     "arith.muli",
                                     "kernel.divui",
                                     "kernel.divsi",
                                     "kernel.remui",
                                     "kernel.remsi",
                                     "arith.andi",
                                     "arith.ori",
                                     "arith.xori",
                                     "kernel.shli",
                                     "kernel.shrui",
                                     "kernel.shrsi",
                                     "arith.minui",
                                     "arith.minsi",
                                     "arith.maxui",
                                     "arith.maxsi",
                                     "",
                                     "",
                                     "",
                                     "",
                                     "",
                                     "",
                                     "arith.select",
                                     "arith.extui",
                                     "arith.extsi",
                                     "arith.trunci"};
  OperationState state(builder.getLoc(), names[llvm::to_underlying(which)],
                       operands, type);
  return static_cast<OpBuilder &>(builder).create(state)->getResult(0);
}

static Value materialize(ImplicitLocOpBuilder &builder, const Trace &trace,
                         TermRef term, DenseMap<TermRef, Value> &made) {
  if (Value known = made.lookup(term))
    return known;
  Type type = builder.getIntegerType(term->getWidth());
  if (term->isConstant())
    return arith::ConstantOp::create(
        builder, builder.getIntegerAttr(type, term->range.getLower()));
  if (term->kind == Term::Kind::Symbol)
    return IdOp::create(builder, IdKind::Local,
                        static_cast<unsigned>(llvm::find(trace.localIds, term) -
                                              trace.localIds.begin()));
  auto operands = llvm::map_to_vector(term->operands, [&](TermRef operand) {
    return materialize(builder, trace, operand, made);
  });
  return made[term] = create(builder, term->which, operands, type);
}

Value kernel::materialize(ImplicitLocOpBuilder &builder, const Trace &trace,
                          TermRef term) {
  DenseMap<TermRef, Value> made;
  return ::materialize(builder, trace, term, made);
}

void kernel::eraseUnreadShared(FuncOp kernel) {
  for (SharedOp shared : llvm::to_vector(kernel.getOps<SharedOp>())) {
    if (!llvm::all_of(shared->getUsers(), llvm::IsaPred<StoreOp>))
      continue;
    for (Operation *store : llvm::to_vector(shared->getUsers()))
      store->erase();
    shared.erase();
  }
}
