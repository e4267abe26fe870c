//===- ControlFlow.cpp - Lower scf to selections and loops ----------------===//
//
// Upstream's patterns lose the initial values of a loop that makes no trip,
// give invalid phis in some nests, and put a whole body in the continue
// construct. These pass every value through a local variable, as glslang does,
// which is the form that drivers see most.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
class ControlFlowLowering {
public:
  ControlFlowLowering(spirv::FuncOp function, Operation *op)
      : function(function), builder(op->getLoc(), op) {}

  void lower(scf::IfOp op);
  void lower(scf::ForOp op);
  void lower(scf::WhileOp op);

private:
  struct LoopBlocks {
    Block *test, *body, *next, *merge;
  };

  SmallVector<Value> createLocals(TypeRange types);
  void store(ValueRange values, ValueRange locals);
  /// Replaces `values` by what `locals` hold.
  void load(ValueRange locals, ValueRange values);
  /// Moves `from` to the end of `into`, and stores what its terminator yields.
  void append(Block &from, Block *into, ValueRange locals);
  LoopBlocks createLoop(TypeRange carried);
  void finish(Operation *op, ValueRange locals);

  spirv::FuncOp function;
  ImplicitLocOpBuilder builder;
};
} // namespace

SmallVector<Value> ControlFlowLowering::createLocals(TypeRange types) {
  return llvm::map_to_vector(types, [&](Type type) {
    return createLocal(function, builder.getLoc(), type);
  });
}

void ControlFlowLowering::store(ValueRange values, ValueRange locals) {
  for (auto [value, local] : llvm::zip_equal(values, locals))
    spirv::StoreOp::create(builder, local, value);
}

void ControlFlowLowering::load(ValueRange locals, ValueRange values) {
  for (auto [local, value] : llvm::zip_equal(locals, values))
    if (!value.use_empty())
      Value(value).replaceAllUsesWith(spirv::LoadOp::create(builder, local));
}

void ControlFlowLowering::append(Block &from, Block *into, ValueRange locals) {
  Operation *terminator = from.getTerminator();
  into->getOperations().splice(into->end(), from.getOperations(), from.begin(),
                               terminator->getIterator());
  builder.setInsertionPointToEnd(into);
  store(terminator->getOperands().take_back(locals.size()), locals);
}

void ControlFlowLowering::finish(Operation *op, ValueRange locals) {
  builder.setInsertionPoint(op);
  load(locals, op->getResults());
  op->erase();
}

void ControlFlowLowering::lower(scf::IfOp op) {
  SmallVector<Value> results = createLocals(op.getResultTypes());
  Region &region =
      spirv::SelectionOp::create(builder, spirv::SelectionControl::None)
          .getBody();
  Block *header = builder.createBlock(&region);
  Block *merge = builder.createBlock(&region, region.end());
  spirv::MergeOp::create(builder);
  Block *targets[2] = {merge, merge};
  for (auto [target, arm] : llvm::zip_equal(targets, op->getRegions())) {
    if (arm.empty())
      continue;
    target = builder.createBlock(merge);
    append(arm.front(), target, results);
    spirv::BranchOp::create(builder, merge);
  }
  builder.setInsertionPointToEnd(header);
  spirv::BranchConditionalOp::create(builder, op.getCondition(), targets[0],
                                     ValueRange(), targets[1], ValueRange());
  finish(op, results);
}

/// The header only branches to the test, which may itself hold control flow.
ControlFlowLowering::LoopBlocks
ControlFlowLowering::createLoop(TypeRange carried) {
  // NVIDIA's driver would unroll a loop on matrices until it has no registers
  // left to read ahead with.
  auto control =
      llvm::any_of(carried, llvm::IsaPred<spirv::CooperativeMatrixType>)
          ? spirv::LoopControl::DontUnroll
          : spirv::LoopControl::None;
  Region &region = spirv::LoopOp::create(builder, control).getBody();
  auto add = [&] { return builder.createBlock(&region, region.end()); };
  Block *entry = add(), *header = add();
  LoopBlocks loop{add(), add(), add(), add()};
  spirv::MergeOp::create(builder);
  for (auto [from, to] :
       {std::pair(entry, header), std::pair(header, loop.test),
        std::pair(loop.next, header)}) {
    builder.setInsertionPointToEnd(from);
    spirv::BranchOp::create(builder, to);
  }
  builder.setInsertionPointToEnd(loop.test);
  return loop;
}

void ControlFlowLowering::lower(scf::ForOp op) {
  SmallVector<Value> carried = createLocals(op.getResultTypes());
  Value counter =
      createLocal(function, op.getLoc(), op.getLowerBound().getType());
  store(op.getInitArgs(), carried);
  store(op.getLowerBound(), counter);
  LoopBlocks loop = createLoop(op.getResultTypes());
  Value index = spirv::LoadOp::create(builder, counter);
  op.getInductionVar().replaceAllUsesWith(index);
  Value again =
      arith::CmpIOp::create(builder,
                            op.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                : arith::CmpIPredicate::slt,
                            index, op.getUpperBound());
  spirv::BranchConditionalOp::create(builder, again, loop.body, ValueRange(),
                                     loop.merge, ValueRange());
  builder.setInsertionPointToEnd(loop.body);
  load(carried, op.getRegionIterArgs());
  append(*op.getBody(), loop.body, carried);
  spirv::BranchOp::create(builder, loop.next);
  builder.setInsertionPointToStart(loop.next);
  store(arith::AddIOp::create(builder, index, op.getStep()).getResult(),
        counter);
  finish(op, carried);
}

void ControlFlowLowering::lower(scf::WhileOp op) {
  SmallVector<Value> carried = createLocals(op.getInits().getTypes());
  SmallVector<Value> results = createLocals(op.getResultTypes());
  store(op.getInits(), carried);
  LoopBlocks loop = createLoop(op.getResultTypes());
  load(carried, op.getBeforeArguments());
  scf::ConditionOp condition = op.getConditionOp();
  append(*op.getBeforeBody(), loop.test, results);
  spirv::BranchConditionalOp::create(builder, condition.getCondition(),
                                     loop.body, ValueRange(), loop.merge,
                                     ValueRange());
  for (auto [argument, value] :
       llvm::zip_equal(op.getAfterArguments(), condition.getArgs()))
    argument.replaceAllUsesWith(value);
  append(*op.getAfterBody(), loop.body, carried);
  spirv::BranchOp::create(builder, loop.next);
  finish(op, results);
}

void kernel::lowerControlFlow(spirv::FuncOp function) {
  function.walk([&](Operation *op) {
    if (auto branch = dyn_cast<scf::IfOp>(op))
      ControlFlowLowering(function, op).lower(branch);
    else if (auto counted = dyn_cast<scf::ForOp>(op))
      ControlFlowLowering(function, op).lower(counted);
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      ControlFlowLowering(function, op).lower(loop);
  });
}
