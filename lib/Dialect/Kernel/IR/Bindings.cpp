//===- Bindings.cpp - How parameters are bound ----------------------------===//

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

#include <set>

using namespace mlir;
using namespace mlir::kernel;

/// The attribute may not have been verified yet.
static std::optional<unsigned> getNumber(FunctionOpInterface kernel,
                                         unsigned index, StringRef name) {
  auto number = kernel.getArgAttrOfType<IntegerAttr>(index, name);
  if (!number)
    return std::nullopt;
  return number.getValue().getLimitedValue(UINT_MAX);
}

static RefType getReference(FunctionOpInterface kernel, unsigned index) {
  return cast<RefType>(kernel.getArgumentTypes()[index]);
}

static TypeLayout getUniformLayout(FunctionOpInterface kernel, unsigned index) {
  return {getReference(kernel, index).getElement(), Space::Uniform};
}

/// Uniforms go to binding 0. The others count from 1, and pass over the
/// bindings that any parameter states.
static SmallVector<Binding> chooseBindings(FunctionOpInterface kernel) {
  SmallVector<Binding> parameters(kernel.getNumArguments());
  std::set<std::pair<unsigned, unsigned>> stated;
  SmallVector<Binding *> open;
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    parameter.set = getNumber(kernel, index, FuncOp::setAttrName).value_or(0);
    parameter.isPushConstant =
        kernel.getArgAttr(index, FuncOp::pushConstantAttrName) != nullptr;
    if (std::optional<unsigned> binding =
            getNumber(kernel, index, FuncOp::bindingAttrName))
      stated.emplace(parameter.set, parameter.binding = *binding);
    else if (getReference(kernel, index).getSpace() != Space::Uniform)
      open.push_back(&parameter);
  }
  std::map<unsigned, unsigned> lastBindings;
  for (Binding *parameter : open)
    do
      parameter->binding = ++lastBindings[parameter->set];
    while (stated.contains({parameter->set, parameter->binding}));
  return parameters;
}

Bindings::Bindings(FunctionOpInterface kernel)
    : parameters(chooseBindings(kernel)) {
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    if (getReference(kernel, index).getSpace() != Space::Uniform)
      continue;
    UniformBlock &block = parameter.isPushConstant
                              ? pushConstants
                              : blocks[{parameter.set, parameter.binding}];
    TypeLayout layout = getUniformLayout(kernel, index);
    parameter.offset =
        getNumber(kernel, index, FuncOp::offsetAttrName)
            .value_or(llvm::alignTo(block.size, layout.alignment));
    block.size = std::max(block.size, parameter.offset + layout.size);
    block.members.push_back(index);
  }
  auto finish = [&](UniformBlock &block, uint64_t alignment) {
    block.size = llvm::alignTo(block.size, alignment);
    llvm::sort(block.members, [&](unsigned lhs, unsigned rhs) {
      return std::pair(parameters[lhs].offset, lhs) <
             std::pair(parameters[rhs].offset, rhs);
    });
    for (auto [member, index] : llvm::enumerate(block.members))
      parameters[index].member = member;
  };
  finish(pushConstants, 4);
  for (auto &[place, block] : blocks) {
    finish(block, std140Alignment);
    if (place.second == 0)
      blockSizes[place.first] = block.size;
  }
}

static unsigned countSets(FunctionOpInterface kernel) {
  unsigned count = 0;
  for (unsigned index : llvm::seq(kernel.getNumArguments()))
    count = std::max(
        count, getNumber(kernel, index, FuncOp::setAttrName).value_or(0) + 1);
  return count;
}

std::optional<unsigned> kernel::getFreeSet(FuncOp kernel) {
  unsigned set = countSets(kernel);
  return set < maxSets ? std::optional(set) : std::nullopt;
}

OutputLayout::OutputLayout(FunctionOpInterface kernel)
    : set(countSets(kernel)) {
  kernel.walk([&](PrintOp print) {
    numbers.try_emplace(print.getParts(), numbers.size());
  });
}

//===----------------------------------------------------------------------===//
// Verifying
//===----------------------------------------------------------------------===//

namespace {
/// Checks where the data of one parameter lies.
struct LayoutVerifier {
  LayoutVerifier(FunctionOpInterface kernel, unsigned index,
                 const Binding &binding)
      : kernel(kernel), index(index),
        space(getReference(kernel, index).getSpace()),
        rules(binding.isPushConstant ? Space::Storage : space) {}

  InFlightDiagnostic refuse() {
    return kernel.emitOpError("parameter ") << index << " ";
  }
  /// For data of `type` at `offset`, after other data that goes up to `end`.
  LogicalResult verifyPlace(Type type, StringRef what, uint64_t offset,
                            uint64_t end);
  LogicalResult verifyParts(Type type);
  /// The bytes from the start of `type` that no other data may lie in.
  uint64_t getExtent(Type type) const;

  FunctionOpInterface kernel;
  unsigned index;
  /// Where it lies, and whose alignments it must keep. Vulkan asks no more of a
  /// push constant than of a buffer.
  Space space, rules;
};
} // namespace

/// Vulkan's scalar layout, which a foreign kernel may use, asks no more.
static uint64_t getScalarAlignment(Type type) {
  if (!isComposite(type))
    return TypeLayout(type, Space::Storage).size;
  uint64_t alignment = 1;
  for (int64_t position :
       llvm::seq(isa<StructType>(type) ? getPartCount(type) : 1))
    alignment =
        std::max(alignment, getScalarAlignment(getPartType(type, position)));
  return alignment;
}

uint64_t LayoutVerifier::getExtent(Type type) const {
  TypeLayout layout(type, space);
  if (!isForeign(kernel) || !isComposite(type) || layout.size == 0)
    return layout.size;
  int64_t last = getPartCount(type) - 1;
  return (isa<StructType>(type) ? layout.offsets.back()
                                : last * layout.stride) +
         getExtent(getPartType(type, last));
}

LogicalResult LayoutVerifier::verifyPlace(Type type, StringRef what,
                                          uint64_t offset, uint64_t end) {
  if (offset < end)
    return refuse() << "has " << what << " of " << offset
                    << ", within data that ends at " << end;
  if (uint64_t alignment = isForeign(kernel)
                               ? getScalarAlignment(type)
                               : TypeLayout(type, rules).alignment;
      offset % alignment != 0)
    return refuse() << "has " << what << " of " << offset << ", but " << type
                    << " needs a multiple of " << alignment;
  return success();
}

LogicalResult LayoutVerifier::verifyParts(Type type) {
  if (!isComposite(type) || isa<VectorType>(type))
    return success();
  auto record = dyn_cast<StructType>(type);
  for (int64_t position : llvm::seq(record ? getPartCount(type) : 1))
    if (failed(verifyParts(getPartType(type, position))))
      return failure();
  if (!record)
    return verifyPlace(type, "a stride", TypeLayout(type, space).stride,
                       getExtent(getPartType(type)));
  uint64_t end = 0;
  for (auto [member, offset] :
       llvm::zip(record.getMemberTypes(), record.getOffsets())) {
    if (failed(verifyPlace(member, "an offset", offset, end)))
      return failure();
    end = offset + getExtent(member);
  }
  return success();
}

static LogicalResult verifyBlock(FunctionOpInterface kernel,
                                 const Bindings &bindings,
                                 const UniformBlock &block) {
  uint64_t end = 0;
  for (unsigned index : block.members) {
    const Binding &member = bindings.parameters[index];
    LayoutVerifier verifier(kernel, index, member);
    Type type = getReference(kernel, index).getElement();
    if (failed(verifier.verifyPlace(type, "an offset", member.offset, end)))
      return failure();
    end = member.offset + verifier.getExtent(type);
  }
  return success();
}

static LogicalResult verifyParameter(FunctionOpInterface kernel, unsigned index,
                                     const Binding &binding) {
  auto has = [&](StringRef name) {
    return kernel.getArgAttr(index, name) != nullptr;
  };
  LayoutVerifier verifier(kernel, index, binding);
  if (binding.isPushConstant &&
      (has(FuncOp::setAttrName) || has(FuncOp::bindingAttrName)))
    return verifier.refuse()
           << "is a push constant, which has no set or binding";
  if (isBoundByRuntime(kernel, index) && binding.binding != 1)
    return verifier.refuse() << "is the runtime's own, which is at binding 1";
  if (auto source = dyn_cast<FuncOp>(*kernel);
      source && cast<RefType>(getMemory(source.getArgument(index)).getType())
                        .getSpace() != verifier.space)
    return verifier.refuse() << "cannot overlap one of another space";
  return verifier.verifyParts(getReference(kernel, index).getElement());
}

/// Views are independent to every analysis, which is right only while the
/// kernel writes through none. They come last, since the host does not bind
/// them.
static LogicalResult verifyViews(FunctionOpInterface kernel,
                                 const Bindings &bindings) {
  auto isMarked = [&](unsigned index) {
    return kernel.getArgAttr(index, FuncOp::viewAttrName) != nullptr;
  };
  auto isUnwritten = [&](unsigned index) {
    return getReference(kernel, index).getSpace() == Space::Storage &&
           llvm::none_of(kernel.getArgument(index).getUsers(),
                         [](Operation *user) {
                           auto access = dyn_cast<AccessOpInterface>(user);
                           return access && access.writes();
                         });
  };
  for (auto [index, own] : llvm::enumerate(bindings.parameters)) {
    if (!isMarked(index)) {
      if (index != 0 && isMarked(index - 1) && !isBoundByRuntime(kernel, index))
        return kernel.emitOpError("has a view before parameter ") << index;
      continue;
    }
    const Binding *first = llvm::find_if(
        bindings.parameters, [&, own = own](const Binding &other) {
          return !other.isPushConstant && other.set == own.set &&
                 other.binding == own.binding;
        });
    unsigned viewed = first - bindings.parameters.begin();
    if (isMarked(viewed) || !isUnwritten(viewed) || !isUnwritten(index))
      return kernel.emitOpError("parameter ")
             << index << " must be a view of a buffer that nothing writes";
  }
  return success();
}

bool kernel::isBoundByRuntime(FunctionOpInterface kernel, unsigned index) {
  return kernel.getArgAttr(index, scratchAttrName) ||
         kernel.getArgAttr(index, loopStatusAttrName);
}

LogicalResult kernel::verifyBindings(FunctionOpInterface kernel,
                                     bool hasGridConstants) {
  Bindings bindings(kernel);
  std::set<std::pair<unsigned, unsigned>> taken;
  for (const auto &[place, block] : bindings.blocks) {
    taken.insert(place);
    if (failed(verifyBlock(kernel, bindings, block)))
      return failure();
  }
  for (auto [index, binding] : llvm::enumerate(bindings.parameters)) {
    if (failed(verifyParameter(kernel, index, binding)))
      return failure();
    if (getReference(kernel, index).getSpace() != Space::Uniform &&
        !kernel.getArgAttr(index, FuncOp::viewAttrName) &&
        !taken.emplace(binding.set, binding.binding).second)
      return kernel.emitOpError("uses set ")
             << binding.set << ", binding " << binding.binding << " twice";
  }
  if (failed(verifyViews(kernel, bindings)))
    return failure();
  uint64_t room = isForeign(kernel) && !hasGridConstants
                      ? maxForeignPushConstantBytes
                      : maxPushConstantBytes;
  if (hasGridConstants ? !bindings.hasRoomForGrid()
                       : bindings.pushConstants.size > room)
    return kernel.emitOpError("needs more than ")
           << room << " bytes of push constants"
           << (hasGridConstants ? ", with those of the grid" : "");
  return verifyBlock(kernel, bindings, bindings.pushConstants);
}
