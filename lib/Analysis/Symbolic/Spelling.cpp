//===- Spelling.cpp - Terms and accesses as text --------------------------===//

#include "kernel/Analysis/Symbolic/Spelling.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"

using namespace mlir;
using namespace mlir::kernel;

/// Terms share their parts and text cannot, so it could grow exponentially.
constexpr unsigned maxDepth = 8;

static std::string spellSymbol(const Trace &trace, TermRef symbol) {
  for (auto [name, ids] : {std::pair("local", &trace.localIds),
                           {"group", &trace.workgroupIds},
                           {"groups", &trace.workgroupCounts}})
    for (auto [axis, id] : llvm::zip(StringRef("xyz"), *ids))
      if (id == symbol)
        return llvm::formatv("{0}.{1}", name, axis);
  if (symbol == trace.lane || symbol == trace.subgroup)
    return symbol == trace.lane ? "lane" : "subgroup";
  constexpr char letters[] = {'l', 'w', 'i'};
  return llvm::formatv("{0}{1}", letters[llvm::to_underlying(symbol->variance)],
                       symbol->value);
}

static std::string spellAt(const Trace &trace, TermRef term, unsigned depth) {
  if (term->isConstant())
    return std::to_string(
        term->getWidth() == 1
            ? static_cast<int64_t>(term->value)
            : llvm::SignExtend64(term->value, term->getWidth()));
  if (term->kind == Term::Kind::Symbol)
    return spellSymbol(trace, term);
  if (depth == maxDepth)
    return "...";
  auto operands = llvm::map_to_vector(term->operands, [&](TermRef operand) {
    return spellAt(trace, operand, depth + 1);
  });
  std::string name = term->kind == Term::Kind::Opaque
                         ? "f" + std::to_string(term->value)
                         : getSpelling(term->which).str();
  if (llvm::isAlpha(name.front()))
    return name + "(" + llvm::join(operands, ", ") + ")";
  std::string infix = llvm::join(operands, " " + name + " ");
  return depth == 0 ? infix : "(" + infix + ")";
}

std::string kernel::spell(const Trace &trace, TermRef term) {
  return spellAt(trace, term, /*depth=*/0);
}

std::string kernel::spell(const Trace &trace, const Step &access) {
  std::string text = access.isOpaque            ? "touch all of "
                     : isa<AtomicOp>(access.op) ? "atomic "
                     : access.writes            ? "write "
                                                : "read ";
  text += getMemoryName(access.root);
  for (TermRef index : access.indices)
    text += "[" + spell(trace, index) + "]";
  return text + " at line " + std::to_string(getLine(access.op->getLoc()));
}
