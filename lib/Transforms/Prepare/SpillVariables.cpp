//===- SpillVariables.cpp - Move large private arrays to a buffer ---------===//
//
// Vulkan states no limit on private memory, but drivers have one: an H200
// refuses a pipeline with 16 KiB of it, and Mesa 22 takes a millisecond to
// compile each word. A buffer serves as well, on three conditions:
//
//  - No two invocations that may run at once have the same element. A dispatch
//    takes consecutive workgroups, no more than the buffer has room for, so
//    their numbers differ modulo that room. It is a power of two, so they still
//    do if the numbers wrap. A merged kernel numbers its workgroups otherwise,
//    and is left alone.
//  - No invocation sees what an earlier one left. So only variables that are
//    stored before they are loaded are moved.
//  - An index out of range reaches no neighbour. Each is still checked against
//    its own length, as the paths only gain a prefix.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SPILLVARIABLESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static bool canSpill(VariableOp variable) {
  return variable->hasAttr(overwrittenAttrName) &&
         llvm::all_of(variable->getUsers(), llvm::IsaPred<LoadOp, StoreOp>);
}

static StructType getFrameType(ArrayRef<VariableOp> variables) {
  Builder builder(variables.front()->getContext());
  SmallVector<StringAttr> names;
  SmallVector<Type> types;
  for (VariableOp variable : variables) {
    names.push_back(builder.getStringAttr(Twine(names.size())));
    types.push_back(variable.getType().getElement());
  }
  return StructType::get(builder.getContext(), "frame", names, types);
}

static Value addScratch(FuncOp kernel, StructType frame, unsigned set) {
  BlockArgument scratch = kernel.addParameter(
      "spilled variables",
      RefType::get(ArrayType::get(ShapedType::kDynamic, frame), Space::Storage),
      kernel.getLoc(), set);
  for (StringRef name : {scratchAttrName, FuncOp::unsharedAttrName})
    kernel.setArgAttr(scratch.getArgNumber(), name,
                      UnitAttr::get(kernel.getContext()));
  return scratch;
}

/// The invocation's own element of `scratch`.
static Value createElementIndex(ImplicitLocOpBuilder &builder, Value scratch,
                                int64_t invocations) {
  auto constant = [&](int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  };
  auto append = [&](Value high, Value radix, Value low) -> Value {
    return arith::AddIOp::create(
        builder, arith::MulIOp::create(builder, high, radix), low);
  };
  Value number = IdOp::create(builder, IdKind::Workgroup, 2);
  for (unsigned axis : {1, 0}) {
    Value count = IdOp::create(builder, IdKind::WorkgroupCount, axis);
    number =
        append(number, count, IdOp::create(builder, IdKind::Workgroup, axis));
  }
  Value size = constant(invocations);
  Value room =
      DivUIOp::create(builder, LengthOp::create(builder, scratch), size);
  Value place = RemUIOp::create(builder, number, room);
  return append(place, size, IdOp::create(builder, IdKind::LocalIndex));
}

static void redirect(VariableOp variable, Value scratch, ValueRange prefix) {
  for (Operation *user : llvm::to_vector(variable->getUsers())) {
    auto access = cast<AccessOpInterface>(user);
    SmallVector<Value> path(prefix);
    llvm::append_range(path, access.getIndices());
    access.getRootMutable().set(scratch);
    access.getIndicesMutable().assign(path);
  }
  variable.erase();
}

namespace {
struct SpillVariablesPass
    : kernel::impl::SpillVariablesPassBase<SpillVariablesPass> {
  using Base::Base;
  void runOnOperation() override;
};
} // namespace

void SpillVariablesPass::runOnOperation() {
  FuncOp kernel = getOperation();
  SmallVector<VariableOp> variables;
  kernel.walk([&](VariableOp variable) {
    if (canSpill(variable))
      variables.push_back(variable);
  });
  std::optional<unsigned> set = getFreeSet(kernel);
  if (variables.empty() || !set || kernel.getStage() != Stage::Compute ||
      kernel.getMerge())
    return markAllAnalysesPreserved();
  StructType frame = getFrameType(variables);
  if (TypeLayout(frame, Space::Storage).size <= maxBytes)
    return markAllAnalysesPreserved();

  Value scratch = addScratch(kernel, frame, *set);
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &kernel.front());
  Value element =
      createElementIndex(builder, scratch, kernel.getInvocationCount());
  for (auto [position, variable] : llvm::enumerate(variables)) {
    builder.setInsertionPoint(variable);
    Value member = createI32(builder, variable.getLoc(), position);
    redirect(variable, scratch, {element, member});
  }
}
