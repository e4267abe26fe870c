//===- LocalTerms.cpp - Compute a term of the local id --------------------===//

#include "LocalTerms.h"

using namespace mlir;
using namespace mlir::kernel;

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
  return made[term] = createApplication(builder, term->which, operands, type);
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
