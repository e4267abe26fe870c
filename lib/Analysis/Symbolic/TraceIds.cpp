//===- TraceIds.cpp - What is fixed for an invocation ---------------------===//
//
// Ids, counts and lengths are symbols, within what Vulkan allows. Of subgroups
// no more is taken than this:
//
//  1. A lane is below the size, and a subgroup's id below their count. Nothing
//     ties either to the local id, and no subgroup need be full.
//  2. For a verdict, the size is a power of two from 4 to 128, and each
//     workgroup of a launch has the same count.
//  3. An election picks one lane of a subgroup only if all its lanes take part.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"
#include "kernel/Analysis/Uniformity/Dependencies.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

constexpr uint64_t leastUsualSubgroupSize = 4, maxSubgroupSize = 128;

std::optional<uint64_t> kernel::getLaunchFact(LaunchAttr launch, Value root,
                                              uint64_t position) {
  if (!launch || !isa<BlockArgument>(root))
    return std::nullopt;
  Attribute fact = launch.getValues().get(getMemoryName(root));
  if (auto number = dyn_cast_or_null<IntegerAttr>(fact);
      number && position == 0)
    return number.getValue().getZExtValue();
  if (auto scalars = dyn_cast_or_null<DenseI64ArrayAttr>(fact);
      scalars && position < scalars.asArrayRef().size())
    return scalars[position];
  return std::nullopt;
}

/// A whole id is often bound or passed on for the sake of its x, so an axis
/// counts only if something that others can see depends on it.
unsigned kernel::getHighestAxis(FuncOp kernel) {
  if (hasUnknownOp(kernel))
    return 2;
  SmallVector<IdOp> ids;
  kernel.walk([&](IdOp id) {
    if (id.getDimension() != 0 &&
        llvm::is_contained(
            {IdKind::Global, IdKind::Workgroup, IdKind::WorkgroupCount},
            id.getKind()))
      ids.push_back(id);
  });
  if (ids.empty())
    return 0;
  Dependencies ofEffects(kernel);
  kernel.walk([&](Operation *op) {
    auto access = dyn_cast<AccessOpInterface>(op);
    if (access ? access.getSpace() != Space::Private
               : op->getNumRegions() == 0 && !isMemoryEffectFree(op))
      ofEffects.add(op);
  });
  unsigned highest = 0;
  for (IdOp id : ids)
    if (ofEffects.contains(id))
      highest = std::max(highest, id.getDimension());
  return highest;
}

LaunchAttr kernel::assumeUsualAxes(FuncOp kernel, LaunchAttr launch) {
  MLIRContext *context = kernel.getContext();
  SmallVector<int64_t> groups(3, -1);
  if (launch)
    llvm::copy(launch.getGroups(), groups.begin());
  for (int64_t &count : llvm::drop_begin(groups, getHighestAxis(kernel) + 1))
    count = count < 0 ? 1 : count;
  return LaunchAttr::get(context, groups,
                         launch ? launch.getValues()
                                : DictionaryAttr::get(context));
}

LaunchAttr kernel::widenLaunch(FuncOp kernel, LaunchAttr launch) {
  MLIRContext *context = kernel.getContext();
  SmallVector<int64_t> groups(launch.getGroups());
  for (int64_t &count :
       MutableArrayRef(groups).take_front(getHighestAxis(kernel) + 1))
    count = count <= usualWorkgroupCount ? -1 : count;
  return LaunchAttr::get(context, groups, DictionaryAttr::get(context));
}

TermRef TraceBuilder::getLength(Value root, unsigned axis) {
  TermRef &length = trace.lengths[{root, axis}];
  if (length)
    return length;
  Type type = cast<RefType>(root.getType()).getElement();
  if (isa<ImageType>(type))
    return length = terms.createSymbol(INT32_MAX, 32, Variance::Launch);
  if (!getOpenArray(type))
    return length = terms.getConstant(getPartCount(type));
  if (std::optional<uint64_t> fact = getLaunchFact(options.launch, root))
    return length = terms.getConstant(*fact);
  // Vulkan binds at most 4 GiB.
  uint64_t stride = std::max<uint64_t>(OpenLayout(type).stride, 1);
  return length = terms.createSymbol(UINT32_MAX / stride, 32, Variance::Launch);
}

void TraceBuilder::createIds() {
  LaunchAttr launch = options.launch;
  if (!launch && options.assumeUsualLaunch)
    launch = assumeUsualAxes(trace.kernel, launch);
  std::array<bool, 3> isCounted = {};
  trace.kernel.walk([&](IdOp id) {
    isCounted[id.getDimension()] |= id.getKind() == IdKind::WorkgroupCount;
  });
  ArrayRef<int32_t> size = trace.kernel.getWorkgroupSize();
  trace.localIndex = terms.getConstant(0);
  for (unsigned axis : {2, 1, 0}) {
    trace.localIds[axis] = terms.createSymbol(
        size[axis] - 1, 32, Variance::Invocation, /*isLocalId=*/true);
    trace.localIndex =
        terms.apply(Add, terms.apply(Mul, trace.localIndex, size[axis]),
                    trace.localIds[axis]);
    uint64_t least = 1, most = UINT32_MAX;
    if (launch && launch.getGroups()[axis] >= 0)
      least = most = std::max<int64_t>(launch.getGroups()[axis], 1);
    else if (options.assumeUsualLaunch)
      most = usualWorkgroupCount;
    trace.workgroupCounts[axis] = terms.createSymbol(
        {APInt(32, least), APInt(32, most) + 1}, Variance::Launch);
    trace.workgroupIds[axis] =
        terms.createSymbol(most - 1, 32, Variance::Workgroup);
    if (isCounted[axis])
      here.reach =
          terms.both(here.reach, terms.apply(LessU, trace.workgroupIds[axis],
                                             trace.workgroupCounts[axis]));
  }
  vertex = terms.createSymbol(UINT32_MAX, 32, Variance::Invocation);
}

void TraceBuilder::createSubgroupIds() {
  auto createUpTo = [&](uint64_t most, Variance variance) {
    return terms.createSymbol({APInt(32, 1), APInt(32, most + 1)}, variance);
  };
  uint64_t invocations = trace.kernel.getInvocationCount();
  if (std::optional<unsigned> size = options.subgroupSize) {
    trace.subgroupSize = terms.getConstant(*size);
    trace.subgroupCount =
        terms.getConstant(llvm::divideCeil(invocations, *size));
  } else if (options.assumeUsualLaunch) {
    trace.subgroupSize =
        terms.apply(Shl, terms.getConstant(leastUsualSubgroupSize),
                    terms.createSymbol(
                        llvm::Log2_64(maxSubgroupSize / leastUsualSubgroupSize),
                        32, Variance::Launch));
    trace.subgroupCount = createUpTo(invocations, Variance::Launch);
  } else {
    trace.subgroupSize = createUpTo(maxSubgroupSize, Variance::Launch);
    trace.subgroupCount = createUpTo(invocations, Variance::Workgroup);
  }
  trace.lane = terms.createSymbol(trace.subgroupSize->getMax() - 1, 32,
                                  Variance::Invocation);
  trace.subgroup = terms.createSymbol(trace.subgroupCount->getMax() - 1, 32,
                                      options.scope == Scope::Subgroup
                                          ? Variance::Workgroup
                                          : Variance::Invocation);
  if (!usesSubgroups(trace.kernel))
    return;
  addFact(terms.apply(LessU, trace.lane, trace.subgroupSize));
  addFact(terms.apply(LessU, trace.subgroup, trace.subgroupCount));
  if (options.subgroupSize) {
    TermRef first = terms.apply(Mul, trace.subgroup, trace.subgroupSize);
    addFact(
        terms.apply(LessU, terms.apply(Add, first, trace.lane), invocations));
  }
}

void TraceBuilder::createLengths() {
  for (BlockArgument parameter : trace.kernel.getArguments()) {
    Type type = cast<RefType>(parameter.getType()).getElement();
    if (isa<ImageType, ArrayType>(type) || getOpenArray(type))
      getLength(parameter, 0);
    if (isa<ImageType>(type))
      getLength(parameter, 1);
  }
}

TermRef TraceBuilder::getId(IdOp id) {
  unsigned axis = id.getDimension();
  TermRef size = terms.getConstant(trace.kernel.getWorkgroupSize()[axis]);
  switch (id.getKind()) {
  case IdKind::Local:
    return trace.localIds[axis];
  case IdKind::Global:
    return terms.apply(Add, terms.apply(Mul, trace.workgroupIds[axis], size),
                       trace.localIds[axis]);
  case IdKind::Workgroup:
    return trace.workgroupIds[axis];
  case IdKind::WorkgroupSize:
    return size;
  case IdKind::WorkgroupCount:
    return trace.workgroupCounts[axis];
  case IdKind::LocalIndex:
    return trace.localIndex;
  case IdKind::Lane:
    return trace.lane;
  case IdKind::Subgroup:
    return trace.subgroup;
  case IdKind::SubgroupSize:
    return trace.subgroupSize;
  case IdKind::Vertex:
    return vertex;
  case IdKind::SubgroupCount:
    return trace.subgroupCount;
  }
  llvm_unreachable("every kind is handled");
}

/// The lowest lane of a subgroup is some function of which subgroup that is.
TermRef TraceBuilder::elect(ElectOp op) {
  if (!subgroupUniformity)
    subgroupUniformity.emplace(trace.kernel, Scope::Subgroup);
  if (!subgroupUniformity->isUniform(op->getBlock()))
    return nullptr;
  SmallVector<TermRef> ids(trace.workgroupIds.begin(),
                           trace.workgroupIds.end());
  ids.push_back(trace.subgroup);
  return terms.apply(
      Equal, trace.lane,
      terms.getOpaque(getFunction(op->getName(), {}, op.getType()), ids, 32));
}
