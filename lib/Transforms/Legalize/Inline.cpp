//===- Inline.cpp - Inline every call in a kernel -------------------------===//
//
// Unlike upstream's inliner this folds nothing, so the checks that follow see
// each branch that the user wrote.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_INLINEPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Limits that keep a hostile call graph from exhausting memory or the stack.
constexpr uint64_t maxOperations = 500'000;
constexpr uint64_t maxOperationsInFile = 1'500'000;
constexpr unsigned maxCallDepth = 256;

namespace {

class Inliner {
public:
  explicit Inliner(ModuleOp module) : symbols(module) {}

  /// Refuses a kernel that cannot be expanded, or would be too large.
  LogicalResult admit(FuncOp kernel);
  void expand(FuncOp kernel);
  void eraseUnusedCallees(ModuleOp module);

private:
  FailureOr<uint64_t> measure(Operation *function);
  FailureOr<uint64_t> measureCallee(func::CallOp call);
  void inlineCall(func::CallOp call, SmallVectorImpl<func::CallOp> &pending);

  SymbolTable symbols;
  /// How many ops each callee becomes. Callees come before their callers.
  llvm::MapVector<Operation *, uint64_t> sizes;
  llvm::SmallPtrSet<Operation *, 8> active;
  uint64_t admittedSize = 0;
};

struct InlinePass : kernel::impl::InlinePassBase<InlinePass> {
  void runOnOperation() override {
    Inliner inliner(getOperation());
    for (FuncOp kernel : getOperation().getOps<FuncOp>())
      if (failed(inliner.admit(kernel)))
        return signalPassFailure();
    for (FuncOp kernel : getOperation().getOps<FuncOp>())
      inliner.expand(kernel);
    inliner.eraseUnusedCallees(getOperation());
  }
};

} // namespace

FailureOr<uint64_t> Inliner::measureCallee(func::CallOp call) {
  auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
  if (auto *known = sizes.find(callee); known != sizes.end())
    return known->second;
  if (!callee || !callee.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(callee.front().back()))
    return call.emitError("a kernel can only call a function of one block");
  if (active.size() == maxCallDepth)
    return call.emitError("calls nest more than ")
           << maxCallDepth << " deep here; flatten some of them";
  if (!active.insert(callee).second)
    return call.emitError("device code cannot recurse; write a loop instead");
  FailureOr<uint64_t> size = measure(callee);
  active.erase(callee);
  if (succeeded(size))
    sizes[callee] = *size;
  return size;
}

FailureOr<uint64_t> Inliner::measure(Operation *function) {
  uint64_t total = 0;
  WalkResult result = function->walk([&](Operation *op) {
    auto call = dyn_cast<func::CallOp>(op);
    FailureOr<uint64_t> size = call ? measureCallee(call) : uint64_t{1};
    if (failed(size))
      return WalkResult::interrupt();
    total = llvm::SaturatingAdd(total, *size);
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  return total;
}

void Inliner::inlineCall(func::CallOp call,
                         SmallVectorImpl<func::CallOp> &pending) {
  Block &body = symbols.lookup<func::FuncOp>(call.getCallee()).front();
  IRMapping mapping;
  mapping.map(body.getArguments(), call.getOperands());
  OpBuilder builder(call);
  for (Operation &original : body.without_terminator())
    builder.clone(original, mapping)->walk([&](Operation *op) {
      op->setLoc(CallSiteLoc::get(op->getLoc(), call.getLoc()));
      if (auto inner = dyn_cast<func::CallOp>(op))
        pending.push_back(inner);
    });
  for (auto [result, value] :
       llvm::zip_equal(call.getResults(), body.back().getOperands()))
    result.replaceAllUsesWith(mapping.lookup(value));
  call.erase();
}

/// Makes `access` start from an allocation or a parameter.
static void joinViews(AccessOpInterface access) {
  while (auto view = access.getRoot().getDefiningOp<ViewOp>()) {
    SmallVector<Value> path(view.getIndices());
    llvm::append_range(path, access.getIndices());
    access.getRootMutable().assign(view.getRoot());
    access.getIndicesMutable().assign(path);
    access.setInBounds(false);
  }
}

static void eraseViews(FuncOp kernel) {
  SmallVector<ViewOp> views;
  kernel.walk([&](Operation *op) {
    if (auto access = dyn_cast<AccessOpInterface>(op))
      joinViews(access);
    else if (auto view = dyn_cast<ViewOp>(op))
      views.push_back(view);
  });
  kernel.walk([](LengthOp length) {
    if (!length.getRoot().getDefiningOp<ViewOp>())
      return;
    OpBuilder builder(length);
    length.replaceAllUsesWith(
        createI32(builder, length.getLoc(),
                  getPartCount(length.getRoot().getType().getElement())));
    length.erase();
  });
  for (ViewOp view : llvm::reverse(views))
    if (view.use_empty())
      view.erase();
}

LogicalResult Inliner::admit(FuncOp kernel) {
  FailureOr<uint64_t> size = measure(kernel);
  if (failed(size))
    return failure();
  if (*size > maxOperations)
    return kernel.emitError(
               "with its calls inlined, this kernel has more than ")
           << maxOperations << " operations; call the large functions from "
           << "fewer places, in loops";
  admittedSize += *size;
  if (admittedSize > maxOperationsInFile)
    return kernel.emitError("with their calls inlined, the kernels up to this "
                            "one have more than ")
           << maxOperationsInFile << " operations; split the file up";
  return success();
}

void Inliner::expand(FuncOp kernel) {
  SmallVector<func::CallOp> pending;
  kernel.walk([&](func::CallOp call) { pending.push_back(call); });
  while (!pending.empty())
    inlineCall(pending.pop_back_val(), pending);
  eraseViews(kernel);
  kernel.walk([&](SharedOp shared) {
    if (shared->getParentOp() != kernel)
      shared->moveBefore(&kernel.front().front());
  });
}

/// Host code may still call a function that kernels use.
void Inliner::eraseUnusedCallees(ModuleOp module) {
  DenseMap<StringAttr, int> callCounts;
  auto count = [&](Operation *within, int step) {
    within->walk([&](func::CallOp call) {
      callCounts[call.getCalleeAttr().getAttr()] += step;
    });
  };
  count(module, 1);
  for (Operation *callee : llvm::reverse(llvm::make_first_range(sizes))) {
    auto function = cast<func::FuncOp>(callee);
    if (callCounts.lookup(function.getNameAttr()) != 0)
      continue;
    count(function, -1);
    symbols.erase(function);
  }
}
