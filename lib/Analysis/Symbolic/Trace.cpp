//===- Trace.cpp - What one invocation does, in order ---------------------===//
//
// A term equals its value in every run, for some values of its symbols:
//
//  1. A value is a function of others only if its op has no effect and is
//     uniform in the launch, or it reads a parameter whose memory the kernel
//     never writes. Any other is a new symbol.
//  2. A symbol is common to the workgroup only if the value is uniform, and so
//     is the control flow around it.
//  3. A count is any, unless the launch gives it or a verdict may assume it.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"
#include "kernel/Analysis/Uniformity/Dependencies.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// A deeper term becomes a symbol, which bounds the cost of every query.
constexpr unsigned maxTermDepth = 48;
constexpr uint64_t maxSubgroupSize = 128;

Trace::Trace(FuncOp kernel, const TraceOptions &options) : kernel(kernel) {
  TraceBuilder(*this, options).run();
}

TermRef Trace::getOffset(const Step &access) {
  TermRef offset = terms.getConstant(0);
  Type type = cast<RefType>(access.root.getType()).getElement();
  for (TermRef index : access.indices) {
    int64_t member = isa<StructType>(type) ? index->value : 0;
    for (int64_t earlier : llvm::seq(member))
      offset =
          terms.apply(Add, offset, getScalarCount(getPartType(type, earlier)));
    if (!isa<StructType>(type))
      offset = terms.apply(
          Add, offset,
          terms.apply(Mul, index, getScalarCount(getPartType(type))));
    type = getPartType(type, member);
  }
  return offset;
}

TraceBuilder::TraceBuilder(Trace &trace, const TraceOptions &options)
    : trace(trace), terms(trace.terms), options(options),
      uniformity(trace.kernel, Scope::Workgroup,
                 [&](AccessOpInterface load) {
                   return options.stableLoads &&
                          options.stableLoads->contains(load);
                 }),
      here{&trace.body, terms.getBool(true), terms.getBool(true)} {
  survey();
  createIds();
  trace.firstDataSymbol = terms.getSymbolCount();
}

//===----------------------------------------------------------------------===//
// What is fixed for an invocation
//===----------------------------------------------------------------------===//

bool TraceBuilder::isTraced(Value root) const {
  return options.allAccesses ||
         (written.contains(getMemory(root)) &&
          cast<RefType>(root.getType()).getSpace() != Space::Private);
}

bool TraceBuilder::hasTracedTouch(Operation *op) const {
  return llvm::any_of(getTouches(op),
                      [&](const Touch &touch) { return isTraced(touch.root); });
}

void TraceBuilder::survey() {
  trace.kernel.getBody().walk([&](Operation *op) {
    for (const Touch &touch : getTouches(op))
      if (touch.writes)
        written.insert(getMemory(touch.root));
  });
  trace.kernel.getBody().walk([&](Operation *op) {
    Contents own = op->getNumRegions() ? contents.lookup(op) : Contents();
    auto barrier = dyn_cast<BarrierOp>(op);
    Contents &parent = contents[op->getParentOp()];
    parent.size += own.size + 1;
    parent.hasBarrier |= (own.hasBarrier && !isOpaque(op)) ||
                         (barrier && barrier.getScope() == Scope::Workgroup);
    parent.hasAccess |= own.hasAccess || hasTracedTouch(op);
  });
}

std::optional<uint64_t> kernel::getLaunchFact(LaunchAttr launch, Value root) {
  if (!launch || !isa<BlockArgument>(root))
    return std::nullopt;
  auto fact = launch.getValues().getAs<IntegerAttr>(getMemoryName(root));
  return fact ? std::optional(fact.getValue().getZExtValue()) : std::nullopt;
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

TermRef TraceBuilder::getLength(Value root, unsigned axis) {
  TermRef &length = lengths[{root, axis}];
  if (length)
    return length;
  Type type = cast<RefType>(root.getType()).getElement();
  if (isa<ImageType>(type))
    return length = terms.createSymbol(INT32_MAX, 32, Variance::Launch);
  if (!ShapedType::isDynamic(getPartCount(type)))
    return length = terms.getConstant(getPartCount(type));
  if (std::optional<uint64_t> fact = getLaunchFact(options.launch, root))
    return length = terms.getConstant(*fact);
  // Vulkan binds at most 4 GiB.
  uint64_t stride =
      std::max<uint64_t>(TypeLayout(type, Space::Storage).stride, 1);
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
  trace.lane =
      terms.createSymbol(maxSubgroupSize - 1, 32, Variance::Invocation);
  trace.subgroup = terms.createSymbol(trace.kernel.getInvocationCount() - 1, 32,
                                      Variance::Invocation);
  subgroupSize = terms.createSymbol(
      {APInt(32, 1), APInt(32, maxSubgroupSize + 1)}, Variance::Launch);
  vertex = terms.createSymbol(UINT32_MAX, 32, Variance::Invocation);
  for (BlockArgument parameter : trace.kernel.getArguments()) {
    Type type = cast<RefType>(parameter.getType()).getElement();
    if (isa<ImageType, ArrayType>(type))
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
    return subgroupSize;
  case IdKind::Vertex:
    return vertex;
  case IdKind::SubgroupCount:
    return createUnknown(id);
  }
  llvm_unreachable("every kind is handled");
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

TermRef TraceBuilder::createUnknown(Value value) {
  bool isCommon = !here.repeats && uniformity.isUniform(value) &&
                  uniformity.isUniform(value.getParentBlock());
  return terms.createSymbol(-1, value.getType().getIntOrFloatBitWidth(),
                            isCommon ? Variance::Workgroup
                                     : Variance::Invocation);
}

void TraceBuilder::bind(Value value, TermRef term) {
  if (term->depth > maxTermDepth)
    term = terms.createSymbol(term->range, term->variance);
  values[value] = term;
  if (!options.allValues)
    return;
  if (here.lacksLastTest)
    term = terms.createSymbol(-1, term->getWidth(), Variance::Invocation);
  auto [entry, isNew] =
      trace.values.try_emplace(value, ValueFacts{term, term->range});
  if (entry->second.term != term)
    entry->second = {nullptr, entry->second.range.unionWith(term->range)};
}

/// All that decides whether a product will be fused into `sum`. Two sums of the
/// same numbers may round otherwise if they differ in that.
static Attribute describeProducts(Operation *sum) {
  SmallVector<bool> facts;
  for (Value term : sum->getOperands()) {
    bool isProduct = term.getDefiningOp<arith::MulFOp>() != nullptr;
    facts.append({isProduct, isProduct && term.hasOneUse()});
  }
  return DenseBoolArrayAttr::get(sum->getContext(), facts);
}

TermRef TraceBuilder::getOpaque(Operation *op, Attribute which,
                                ValueRange operands, Lookup get) {
  Type type = op->getResult(0).getType();
  unsigned function =
      functions.try_emplace({op->getName(), which, type}, functions.size())
          .first->second;
  return terms.getOpaque(function, llvm::map_to_vector<3>(operands, get),
                         type.getIntOrFloatBitWidth());
}

TermRef TraceBuilder::computeLoad(LoadOp load, Lookup get) {
  auto parameter = dyn_cast<BlockArgument>(Value(load.getRoot()));
  if (!parameter || !isRoot(parameter) ||
      written.contains(getMemory(parameter)))
    return nullptr;
  if (std::optional<uint64_t> fact = getLaunchFact(options.launch, parameter);
      fact && load.getIndices().empty() && load.getType().isInteger())
    return terms.getConstant(*fact, load.getType().getIntOrFloatBitWidth());
  return getOpaque(load,
                   Builder(load).getI32IntegerAttr(parameter.getArgNumber()),
                   load.getIndices(), get);
}

/// Two ops of one name are one function only if this is equal.
static Attribute describeFunction(Operation *op) {
  if (isa<arith::AddFOp, arith::SubFOp>(op))
    return describeProducts(op);
  return op->getAttrDictionary();
}

TermRef TraceBuilder::compute(Operation *op, Lookup get) {
  if (op->getNumResults() != 1 || op->getNumRegions() != 0 ||
      !isNumber(op->getResult(0).getType()))
    return nullptr;
  unsigned width = op->getResult(0).getType().getIntOrFloatBitWidth();
  if (std::optional<uint64_t> bits = getConstantBits(op))
    return terms.getConstant(*bits, width);
  if (auto id = dyn_cast<IdOp>(op))
    return getId(id);
  if (auto length = dyn_cast<LengthOp>(op))
    return isRoot(length.getRoot())
               ? getLength(
                     length.getRoot(),
                     static_cast<unsigned>(length.getAxis().value_or(Axis::X)))
               : nullptr;
  if (auto load = dyn_cast<LoadOp>(op))
    return computeLoad(load, get);
  if (!llvm::all_of(op->getOperandTypes(), isNumber))
    return nullptr;
  if (std::optional<Application> application = getApplication(op))
    return terms.get(application->which,
                     llvm::map_to_vector<3>(application->operands, get), width);
  if (!isMemoryEffectFree(op) || !isUniformIn(op, Scope::Device))
    return nullptr;
  return getOpaque(op, describeFunction(op), op->getOperands(), get);
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

void TraceBuilder::assume(TermRef test) {
  here.reach = terms.both(here.reach, test);
  here.ownReach = terms.both(here.ownReach, test);
}

Step &TraceBuilder::addStep(Step::Kind kind, Operation *op) {
  Step &step = trace.steps.emplace_back(
      Step{kind, op, here.sequence,
           static_cast<unsigned>(here.sequence->steps.size()), here.reach,
           here.ownReach});
  step.repeats = here.repeats;
  step.parts[0].owner = step.parts[1].owner = &step;
  here.sequence->steps.push_back(&step);
  return step;
}

Step &TraceBuilder::addAccess(const Touch &touch) {
  Step &step = addStep(Step::Kind::Access, touch.op);
  step.root = touch.root;
  step.memory = getMemory(touch.root);
  step.writes = touch.writes;
  step.inRange = terms.getBool(true);
  step.guard = step.reach;
  return step;
}

void TraceBuilder::visitOpaque(Operation *op) {
  addStep(Step::Kind::Fence, op).isOpaque = true;
  for (const Touch &touch : getTouches(op))
    if (isTraced(touch.root))
      addAccess(touch).isOpaque = true;
}

void TraceBuilder::visitAccess(AccessOpInterface access) {
  Step &step = addAccess({access, access.getRoot(), access.writes()});
  for (auto [axis, index, type] :
       llvm::enumerate(access.getIndices(),
                       getIndexedTypes(access.getRoot().getType().getElement(),
                                       access.getIndices()))) {
    bool isOpen =
        isa<ImageType>(type) || ShapedType::isDynamic(getPartCount(type));
    TermRef length = isOpen ? getLength(access.getRoot(), axis)
                            : terms.getConstant(getPartCount(type));
    step.indices.push_back(values[index]);
    TermRef fits = terms.apply(LessU, step.indices.back(), length);
    step.inRange = terms.both(step.inRange, fits);
    if (length->isConstant())
      step.guard = terms.both(step.guard, fits);
  }
  if (auto store = dyn_cast<StoreOp>(*access))
    step.stored = values[store.getValue()];
}

void TraceBuilder::visitPlain(Operation *op) {
  if (isOpaque(op))
    visitOpaque(op);
  else if (auto access = dyn_cast<AccessOpInterface>(op);
           access && isTraced(access.getRoot()))
    visitAccess(access);
  else if (auto barrier = dyn_cast<BarrierOp>(op);
           barrier && barrier.getScope() == Scope::Workgroup)
    addStep(Step::Kind::Barrier, op);
  else if (isa<FenceOp>(op))
    addStep(Step::Kind::Fence, op);

  if (TermRef term = compute(op, [&](Value value) { return values[value]; }))
    return bind(op->getResult(0), term);
  for (Value result : op->getResults())
    if (isNumber(result.getType()))
      bind(result, createUnknown(result));
}

/// Whether the trace keeps `op` as a branch or a loop.
bool TraceBuilder::isStructured(Operation *op) const {
  Contents inside = contents.lookup(op);
  return inside.hasBarrier ||
         (options.places && here.takesPlaces && inside.hasAccess &&
          uniformity.isUniform(&op->getRegion(0).front()));
}

void TraceBuilder::visitIf(scf::IfOp op) {
  TermRef test = values[op.getCondition()];
  Step *step = nullptr;
  if (!test->isConstant() && isStructured(op)) {
    step = &addStep(Step::Kind::Branch, op);
    step->test = test;
  }
  SmallVector<TermRef> yields[2];
  for (unsigned side : {0, 1}) {
    TermRef taken = side == 0 ? test : terms.negate(test);
    if (taken->is(0) || op->getRegion(side).empty())
      continue;
    llvm::SaveAndRestore saved(here);
    assume(taken);
    here.takesPlaces &= isStructured(op);
    if (step) {
      here.sequence = &step->parts[side];
      here.ownReach = terms.getBool(true);
    }
    Block &arm = op->getRegion(side).front();
    visit(arm);
    for (Value value : arm.back().getOperands())
      yields[side].push_back(values[value]);
  }
  for (OpResult result : op.getResults()) {
    unsigned index = result.getResultNumber();
    TermRef term = test->isConstant()
                       ? yields[1 - test->value][index]
                       : terms.select(test, yields[0][index], yields[1][index]);
    bind(result, term);
  }
}

void TraceBuilder::visit(Block &block) {
  unsigned placesInRow = 0;
  for (Operation &op : block) {
    ++visitedOps;
    Contents inside = op.getNumRegions() ? contents.lookup(&op) : Contents();
    bool touchesMemory =
        options.places && (inside.hasAccess || hasTracedTouch(&op));
    bool isEnd = &op == &block.back() && !isa<ReturnOp>(op);
    if (isa<BarrierOp>(op) || inside.hasBarrier || isEnd)
      placesInRow = 0;
    placesInRow += touchesMemory;
    llvm::SaveAndRestore saved(here.takesPlaces,
                               here.takesPlaces &&
                                   placesInRow <= options.maxPlacesInRow);
    if (options.places && here.takesPlaces && (touchesMemory || isEnd))
      addStep(Step::Kind::Place, &op);
    if (op.getNumRegions() == 0 || isOpaque(&op))
      visitPlain(&op);
    else if (auto branch = dyn_cast<scf::IfOp>(op))
      visitIf(branch);
    else
      visitLoop(LoopView(&op));
  }
}

static void count(const Sequence &sequence, double passes, Scenario scenario,
                  DenseMap<Operation *, double> &counts) {
  for (const Step *step : sequence.steps) {
    if (step->kind == Step::Kind::Branch) {
      count(step->parts[0], passes * scenario.firstArm, scenario, counts);
      count(step->parts[1], passes * (1 - scenario.firstArm), scenario, counts);
    } else if (step->kind == Step::Kind::Loop) {
      double trips = step->trips ? *step->trips : scenario.trips;
      count(step->parts[0], passes * (trips + 1), scenario, counts);
      count(step->parts[1], passes * trips, scenario, counts);
    } else if (step->kind != Step::Kind::Access) {
      counts[step->op] += passes;
    }
  }
}

DenseMap<Operation *, double> kernel::countPasses(const Trace &trace,
                                                  Scenario scenario) {
  DenseMap<Operation *, double> counts;
  count(trace.body, 1, scenario, counts);
  return counts;
}
