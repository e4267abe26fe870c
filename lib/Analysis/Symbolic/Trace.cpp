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
//  4. A value becomes a constant only where the tests around it, or the
//     preconditions, leave it no other.
//  5. The step of a tile stands for each of its elements, in any lane.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// A deeper term becomes a symbol, which bounds the cost of every query.
constexpr unsigned maxTermDepth = 48;

Trace::Trace(FuncOp kernel, const TraceOptions &options)
    : kernel(kernel), options(options) {
  TraceBuilder(*this, options).run();
}

TermRef Trace::getOffset(const Step &access) {
  return getOffset(access.root, access.indices);
}

TermRef Trace::getOffset(Value root, ArrayRef<TermRef> indices) {
  TermRef offset = terms.getConstant(0);
  Type type = cast<RefType>(root.getType()).getElement();
  for (TermRef index : indices) {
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

std::optional<Source> Trace::findSource(TermRef unknown) const {
  if (auto found = sourcesBySymbol.find(unknown);
      found != sourcesBySymbol.end())
    return found->second;
  if (unknown->kind == Term::Kind::Opaque)
    if (Value root = rootsByFunction.lookup(unknown->value))
      return Source{root, unknown->operands};
  return std::nullopt;
}

TraceBuilder::TraceBuilder(Trace &trace, const TraceOptions &options)
    : trace(trace), terms(trace.terms), options(options),
      uniformity(trace.kernel, options.scope,
                 [&](AccessOpInterface load) {
                   return options.stableLoads &&
                          options.stableLoads->contains(load);
                 }),
      here{&trace.body, terms.getBool(true), terms.getBool(true),
           terms.getBool(true), std::make_shared<Ranges>()} {}

void TraceBuilder::run() {
  survey();
  createIds();
  createSubgroupIds();
  createLengths();
  trace.firstDataSymbol = terms.getSymbolCount();
  assumePreconditions();
  launchFacts = here.facts;
  visit(trace.kernel.front());
  findTickets();
}

//===----------------------------------------------------------------------===//
// What the kernel holds
//===----------------------------------------------------------------------===//

bool TraceBuilder::isStep(BarrierOp barrier) const {
  return barrier && (barrier.getScope() == Scope::Workgroup ||
                     barrier.getScope() == options.scope);
}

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
    Contents &parent = contents[op->getParentOp()];
    parent.size += own.size + 1;
    parent.hasBarrier |=
        (own.hasBarrier && !isOpaque(op)) || isStep(dyn_cast<BarrierOp>(op));
    parent.hasAccess |= own.hasAccess || hasTracedTouch(op);
  });
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

TermRef TraceBuilder::createUnknown(Value value) {
  bool isCommon = !here.repeats && uniformity.isUniform(value) &&
                  uniformity.isUniform(value.getParentBlock());
  // Nothing is known of a fragment, so any width will do.
  Type type = value.getType();
  return terms.createSymbol(
      -1, isNumber(type) ? type.getIntOrFloatBitWidth() : 1,
      isCommon ? Variance::Workgroup : Variance::Invocation);
}

TermRef TraceBuilder::settle(TermRef term) {
  if (!term || term->variance != Variance::Launch || term->isConstant())
    return term;
  llvm::ConstantRange range = here.ranges->get(term);
  return range.isSingleElement()
             ? terms.getConstant(range.getLower().getZExtValue(),
                                 term->getWidth())
             : term;
}

void TraceBuilder::bind(Value value, TermRef term) {
  if (term->depth > maxTermDepth)
    term = terms.createSymbol(term->range, term->variance);
  values[value] = term;
  if (!options.allValues)
    return;
  if (here.lacksLastTest)
    term = terms.createSymbol(-1, term->getWidth(), Variance::Invocation);
  llvm::ConstantRange range = here.ranges->get(term);
  auto [entry, isNew] =
      trace.values.try_emplace(value, ValueFacts{term, range});
  entry->second = {entry->second.term == term ? term : nullptr,
                   entry->second.range.unionWith(range)};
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

unsigned TraceBuilder::getFunction(OperationName name, Attribute which,
                                   Type type) {
  return functions.try_emplace({name, which, type}, functions.size())
      .first->second;
}

TermRef TraceBuilder::readConstant(BlockArgument parameter,
                                   ArrayRef<TermRef> indices, Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (options.launch && type.isInteger() &&
      cast<RefType>(parameter.getType()).getSpace() == Space::Uniform)
    if (TermRef offset = trace.getOffset(parameter, indices);
        offset->isConstant())
      if (auto fact = getLaunchFact(options.launch, parameter, offset->value))
        return terms.getConstant(*fact, width);
  Builder builder(trace.kernel);
  unsigned function = getFunction(
      OperationName(LoadOp::getOperationName(), builder.getContext()),
      builder.getI32IntegerAttr(parameter.getArgNumber()), type);
  trace.rootsByFunction[function] = parameter;
  return terms.getOpaque(function, indices, width);
}

TermRef TraceBuilder::computeLoad(LoadOp load, Lookup get) {
  auto parameter = dyn_cast<BlockArgument>(Value(load.getRoot()));
  if (!parameter || !isRoot(parameter) ||
      written.contains(getMemory(parameter)))
    return nullptr;
  return readConstant(parameter, llvm::map_to_vector<3>(load.getIndices(), get),
                      load.getType());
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
  if (auto election = dyn_cast<ElectOp>(op))
    return elect(election);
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
  if (auto high = dyn_cast<MulHighOp>(op); high && !high.getIsSigned()) {
    TermRef lhs = terms.get(ExtendU, get(high.getLhs()), 64),
            rhs = terms.get(ExtendU, get(high.getRhs()), 64);
    return terms.get(Truncate,
                     terms.apply(ShrU, terms.apply(Mul, lhs, rhs), 32), 32);
  }
  if (!isMemoryEffectFree(op) || !isUniformIn(op, Scope::Device))
    return nullptr;
  return terms.getOpaque(getFunction(op->getName(), describeFunction(op),
                                     op->getResult(0).getType()),
                         llvm::map_to_vector<3>(op->getOperands(), get), width);
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

void TraceBuilder::assume(TermRef test) {
  here.reach = terms.both(here.reach, test);
  here.ownReach = terms.both(here.ownReach, test);
  narrowRanges(test);
}

void TraceBuilder::addFact(TermRef fact) {
  here.facts = terms.both(here.facts, fact);
}

/// Only by what the whole launch agrees on. Sizes are of that kind, and the
/// solver knows the rest.
void TraceBuilder::narrowRanges(TermRef test) {
  SmallVector<TermRef> tests = getConjuncts(test);
  llvm::erase_if(
      tests, [](TermRef each) { return each->variance != Variance::Launch; });
  if (!tests.empty())
    here.ranges = std::make_shared<Ranges>(here.ranges->narrow(tests));
}

Step &TraceBuilder::addStep(Step::Kind kind, Operation *op) {
  Step &step = trace.steps.emplace_back(
      Step{kind, op, here.sequence,
           static_cast<unsigned>(here.sequence->steps.size()), here.reach,
           here.ownReach, here.facts});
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

/// Gives the last index of any one element of `tile`. The lane that stores an
/// element is some function of it, and another each time that the op runs.
TermRef TraceBuilder::pickFromTile(TileOpInterface tile, Step &step) {
  TermRef run =
      terms.createSymbol(tile.getRunCount() - 1, 32, Variance::Invocation);
  TermRef place =
      terms.createSymbol(tile.getRunLength() - 1, 32, Variance::Invocation);
  if (tile.writes()) {
    SmallVector<TermRef> element = {run, place, trace.subgroup};
    llvm::append_range(element, trace.workgroupIds);
    llvm::append_range(element, here.counters);
    Attribute instance =
        Builder(tile).getIndexAttr(static_cast<int64_t>(trace.steps.size()));
    TermRef owner = terms.getOpaque(getFunction(tile->getName(), instance, {}),
                                    element, 32);
    step.guard = terms.both(step.guard, terms.apply(Equal, trace.lane, owner));
  }
  TermRef start = terms.apply(Mul, run, values[tile.getStride()]);
  return terms.apply(Add, values[tile.getIndices().back()],
                     terms.apply(Add, start, place));
}

void TraceBuilder::visitAccess(AccessOpInterface access) {
  Step &step = addAccess({access, access.getRoot(), access.writes()});
  for (auto [axis, index, type] :
       llvm::enumerate(access.getIndices(),
                       getIndexedTypes(access.getRoot().getType().getElement(),
                                       access.getIndices()))) {
    bool isOpen =
        isa<ImageType>(type) || ShapedType::isDynamic(getPartCount(type));
    TermRef length =
        isOpen ? getLength(access.getRoot(), isa<ImageType>(type) ? axis : 0)
               : terms.getConstant(getPartCount(type));
    auto tile = dyn_cast<TileOpInterface>(*access);
    step.indices.push_back(tile && axis + 1 == access.getIndices().size()
                               ? pickFromTile(tile, step)
                               : values[index]);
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
  else if (isStep(dyn_cast<BarrierOp>(op)))
    addStep(Step::Kind::Barrier, op);
  else if (isa<FenceOp>(op))
    addStep(Step::Kind::Fence, op);

  if (TermRef term = compute(op, [&](Value value) { return values[value]; }))
    return bind(op->getResult(0), settle(term));
  for (Value result : op->getResults())
    if (isLegalValue(result.getType()))
      bind(result, createUnknown(result));
  if (options.assumeUsualLaunch && isa<LoadOp, AtomicOp>(op) && !isOpaque(op))
    noteRead(cast<AccessOpInterface>(op));
}

/// For a verdict, which asks where an unknown came from.
void TraceBuilder::noteRead(AccessOpInterface read) {
  TermRef symbol = values[read->getResult(0)];
  if (isa<BlockArgument>(Value(read.getRoot())))
    trace.sourcesBySymbol[symbol] = {
        read.getRoot(),
        llvm::map_to_vector<2>(read.getIndices(),
                               [&](Value index) { return values[index]; })};
  if (isTraced(read.getRoot()))
    noteDraw(trace.steps.back(), symbol);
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
  // A negation may fold where the test did not.
  if (TermRef opposite = terms.negate(test); opposite->isConstant())
    test = terms.getBool(opposite->is(0));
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
