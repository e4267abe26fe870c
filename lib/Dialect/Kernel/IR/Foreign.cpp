//===- Foreign.cpp - Kernels that other compilers wrote -------------------===//

#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::kernel;

bool kernel::introducesFragment(Operation *op) {
  return isa<FragmentLengthOp>(op) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<FragmentType>);
}

bool kernel::usesFragments(FuncOp kernel) {
  WalkResult result = kernel.walk([](Operation *op) {
    return introducesFragment(op) ? WalkResult::interrupt()
                                  : WalkResult::advance();
  });
  return result.wasInterrupted();
}

bool kernel::isFloatMode(StringRef name) {
  return name == "DenormPreserve" || name == "SignedZeroInfNanPreserve" ||
         name == "RoundingModeRTE";
}

static FuncOp getKernel(BlockArgument parameter) {
  return dyn_cast<FuncOp>(parameter.getOwner()->getParentOp());
}

bool kernel::isView(Value parameter) {
  auto argument = dyn_cast<BlockArgument>(parameter);
  return argument && getKernel(argument) &&
         getKernel(argument).getArgAttr(argument.getArgNumber(),
                                        FuncOp::viewAttrName);
}

BlockArgument kernel::getBoundParameter(BlockArgument parameter) {
  if (!isView(parameter))
    return parameter;
  FuncOp kernel = getKernel(parameter);
  SmallVector<Binding> bindings = Bindings(kernel).parameters;
  const Binding &own = bindings[parameter.getArgNumber()];
  return *llvm::find_if(kernel.getArguments(), [&](BlockArgument other) {
    const Binding &binding = bindings[other.getArgNumber()];
    return !binding.isPushConstant && binding.set == own.set &&
           binding.binding == own.binding;
  });
}

static StringAttr getDeclaration(BlockArgument parameter) {
  return getKernel(parameter).getArgAttrOfType<StringAttr>(
      parameter.getArgNumber(), FuncOp::inPlaceAttrName);
}

static bool mayBeWritten(BlockArgument parameter) {
  return llvm::any_of(parameter.getUsers(), [&](Operation *user) {
    if (auto access = dyn_cast<AccessOpInterface>(user))
      return access.writes() || isa<AtomicOp>(user);
    return !isa<LengthOp, WideLoadOp>(user) &&
           getDeclaration(parameter) != "readonly";
  });
}

SmallVector<BlockArgument> kernel::getInPlaceParameters(FuncOp kernel,
                                                        Space space) {
  auto found = llvm::filter_to_vector(
      kernel.getArguments(), [&](BlockArgument parameter) {
        return getDeclaration(parameter) &&
               cast<RefType>(parameter.getType()).getSpace() == space;
      });
  if (found.size() < 2 || llvm::none_of(found, mayBeWritten))
    return {};
  return found;
}

StringRef kernel::getInPlaceGroup(Space space) {
  return space == Space::Image ? "images" : "buffers";
}

static void setReadOnly(BlockArgument parameter, bool readOnly) {
  auto type = cast<RefType>(parameter.getType());
  parameter.setType(RefType::get(type.getElement(), type.getSpace(), readOnly));
  FuncOp kernel = getKernel(parameter);
  kernel.setFunctionType(
      Builder(kernel).getFunctionType(kernel.front().getArgumentTypes(), {}));
}

void kernel::setOverlapGroup(BlockArgument parameter, StringRef group) {
  setReadOnly(parameter, false);
  getKernel(parameter).setArgAttr(
      parameter.getArgNumber(), FuncOp::overlapGroupAttrName,
      StringAttr::get(parameter.getContext(), group));
}

void kernel::presumeApart(FuncOp kernel) {
  for (BlockArgument parameter : kernel.getArguments()) {
    if (!getDeclaration(parameter))
      continue;
    kernel.removeArgAttr(parameter.getArgNumber(),
                         FuncOp::overlapGroupAttrName);
    setReadOnly(parameter, !mayBeWritten(parameter));
  }
}

void kernel::allowOverlap(FuncOp kernel) {
  for (Space space : {Space::Storage, Space::Image})
    for (BlockArgument parameter : getInPlaceParameters(kernel, space))
      setOverlapGroup(parameter, getInPlaceGroup(space));
}
