//===- Kernels.cpp - From a gpu.func or a gpu.launch to a kernel ----------===//

#include "Upstream.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::upstream;

InFlightDiagnostic upstream::refuse(Operation *op) {
  return emitError(op->getLoc())
         << "'" << op->getName() << "' cannot be read into a kernel";
}

namespace {
/// What the host says of one launch. A size that is not constant is -1.
struct Launch {
  template <typename Op>
  explicit Launch(Op op)
      : groups(getSizes(op.getGridSizeOperandValues())),
        threads(getSizes(op.getBlockSizeOperandValues())),
        sharedBytes(op.getDynamicSharedMemorySize()
                        ? getConstantIntValue(op.getDynamicSharedMemorySize())
                        : std::nullopt) {}

  static SmallVector<int64_t> getSizes(gpu::KernelDim3 sizes) {
    return llvm::map_to_vector(
        std::array{sizes.x, sizes.y, sizes.z}, [](Value size) {
          int64_t number = getConstantIntValue(size).value_or(-1);
          return number > 0 && number <= INT32_MAX ? number : -1;
        });
  }

  SmallVector<int64_t> groups, threads;
  std::optional<int64_t> sharedBytes;
};

class KernelReader {
public:
  KernelReader(Operation *source, FuncOp kernel)
      : source(source), kernel(kernel),
        builder(source->getLoc(), kernel.front().getTerminator()),
        memRefs(kernel, source) {}

  LogicalResult read(ArrayRef<int32_t> threads);

private:
  SmallVector<Launch> findLaunches();
  void applyLaunches(ArrayRef<int32_t> threads);
  Value createPlaceholder(Value original);
  LogicalResult addParameters(FunctionOpInterface function);
  LogicalResult capture(Value value, unsigned depth);
  LogicalResult addLaunchArguments(gpu::LaunchOp launch);
  template <typename Op>
  LogicalResult addAttributions(Op op);
  FailureOr<ValueRange> copy(Region &body, IRMapping &values);
  LogicalResult inlineCalls();

  Operation *source;
  FuncOp kernel;
  ImplicitLocOpBuilder builder;
  MemRefs memRefs;
  IRMapping mapping;
  unsigned parameters = 0;
};
} // namespace

// The launch

SmallVector<Launch> KernelReader::findLaunches() {
  if (auto launch = dyn_cast<gpu::LaunchOp>(source))
    return {Launch(launch)};
  SmallVector<Launch> launches;
  source->getParentOfType<ModuleOp>().walk([&](gpu::LaunchFuncOp launch) {
    if (SymbolTable::lookupNearestSymbolFrom(launch, launch.getKernel()) ==
        source)
      launches.emplace_back(launch);
  });
  return launches;
}

void KernelReader::applyLaunches(ArrayRef<int32_t> threads) {
  SmallVector<Launch> launches = findLaunches();
  auto function = dyn_cast<gpu::GPUFuncOp>(source);
  SmallVector<int32_t> size(threads);
  if (function && function.getKnownBlockSize())
    size = llvm::to_vector(*function.getKnownBlockSize());
  else if (!launches.empty() &&
           !llvm::is_contained(launches.front().threads, -1) &&
           llvm::all_equal(
               llvm::map_range(launches, std::mem_fn(&Launch::threads))))
    size = llvm::to_vector_of<int32_t>(launches.front().threads);
  if (size.empty()) {
    emitWarning(kernel.getLoc())
        << "'" << kernel.getName()
        << "' has no constant workgroup size, so it gets one invocation; give "
           "it known_block_size, or --threads";
    kernel->setAttr(openSizeAttrName, builder.getUnitAttr());
    kernel->setAttr(asWrittenAttrName, builder.getUnitAttr());
  }
  size.resize(3, 1);
  kernel.setWorkgroupSize(size);

  SmallVector<Attribute> grids;
  auto addGrid = [&](ArrayRef<int64_t> groups) {
    grids.push_back(
        builder.getAttr<LaunchAttr>(groups, builder.getDictionaryAttr({})));
  };
  if (function && function.getKnownGridSize() &&
      *llvm::min_element(*function.getKnownGridSize()) > 0)
    addGrid(llvm::to_vector_of<int64_t>(*function.getKnownGridSize()));
  else
    for (const Launch &launch : launches)
      addGrid(launch.groups);
  if (!grids.empty())
    kernel.setLaunchesAttr(builder.getArrayAttr(grids));
  if (!launches.empty() && llvm::all_equal(llvm::map_range(
                               launches, std::mem_fn(&Launch::sharedBytes))))
    memRefs.dynamicSharedBytes = launches.front().sharedBytes;
}

// What the body is given

/// Stands for `original` in the copy, until its uses are replaced.
Value KernelReader::createPlaceholder(Value original) {
  Value placeholder =
      UnrealizedConversionCastOp::create(builder, original.getLoc(),
                                         original.getType(), ValueRange())
          .getResult(0);
  mapping.map(original, placeholder);
  return placeholder;
}

LogicalResult KernelReader::addParameters(FunctionOpInterface function) {
  for (unsigned index : llvm::seq(function.getNumArguments()))
    if (failed(memRefs.addParameter(
            createPlaceholder(function.getArgument(index)),
            "arg" + Twine(parameters++),
            /*mayOverlap=*/!function.getArgAttr(index, "llvm.noalias"))))
      return failure();
  return success();
}

/// What the host computes with no effect, the kernel computes again. Anything
/// else is a further parameter.
LogicalResult KernelReader::capture(Value value, unsigned depth) {
  constexpr unsigned maxDepth = 1000;
  Operation *op = value.getDefiningOp();
  if (mapping.contains(value))
    return success();
  if (!op || !isMemoryEffectFree(op) || op->getNumRegions() != 0 ||
      depth == maxDepth)
    return memRefs.addParameter(createPlaceholder(value),
                                "arg" + Twine(parameters++),
                                /*mayOverlap=*/true);
  for (Value operand : op->getOperands())
    if (failed(capture(operand, depth + 1)))
      return failure();
  builder.clone(*op, mapping);
  return success();
}

LogicalResult KernelReader::addLaunchArguments(gpu::LaunchOp launch) {
  if (launch.hasClusterSize())
    return refuse(launch) << ", since it has clusters";
  auto function = launch->getParentOfType<FunctionOpInterface>();
  if (function && failed(addParameters(function)))
    return failure();
  for (auto [kind, ids] : {std::pair(IdKind::Workgroup, launch.getBlockIds()),
                           {IdKind::Local, launch.getThreadIds()},
                           {IdKind::WorkgroupCount, launch.getGridSize()},
                           {IdKind::WorkgroupSize, launch.getBlockSize()}})
    for (auto [axis, id] : llvm::enumerate(std::array{ids.x, ids.y, ids.z}))
      mapping.map(id, toIndex(builder, builder.createOrFold<IdOp>(kind, axis)));
  llvm::SetVector<Value> captured;
  getUsedValuesDefinedAbove(launch.getBody(), captured);
  return success(llvm::all_of(
      captured, [&](Value value) { return succeeded(capture(value, 0)); }));
}

template <typename Op>
LogicalResult KernelReader::addAttributions(Op op) {
  for (auto [space, memories] :
       {std::pair(Space::Shared, op.getWorkgroupAttributions()),
        {Space::Private, op.getPrivateAttributions()}})
    for (auto [position, memory] : llvm::enumerate(memories))
      if (failed(memRefs.allocate(
              createPlaceholder(memory), space,
              (space == Space::Shared ? "workgroup" : "private") +
                  Twine(position))))
        return failure();
  return success();
}

// The body

/// Copies a region whose blocks simply follow each other, and gives what it
/// returns, in the region's own values.
FailureOr<ValueRange> KernelReader::copy(Region &body, IRMapping &values) {
  llvm::SmallPtrSet<Block *, 4> seen;
  for (Block *block = &body.front();; block = block->getSuccessor(0)) {
    for (Operation &op : block->without_terminator())
      builder.clone(op, values);
    Operation *end = block->getTerminator();
    if (end->getNumSuccessors() == 0)
      return ValueRange(end->getOperands());
    if (!isa<cf::BranchOp>(end) || !seen.insert(block).second)
      return refuse(end) << "; structure it with --lift-cf-to-scf";
    for (auto [argument, value] : llvm::zip_equal(
             end->getSuccessor(0)->getArguments(), end->getOperands()))
      values.map(argument, values.lookupOrDefault(value));
  }
}

/// The region whose body takes the place of `op`; or null.
static Region *getCalledBody(Operation *op, Operation *source) {
  if (isa<scf::ExecuteRegionOp, memref::AllocaScopeOp>(op))
    return &op->getRegion(0);
  auto call = dyn_cast<func::CallOp>(op);
  auto callee = call ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                           source, call.getCalleeAttr())
                     : nullptr;
  return callee ? callee.getCallableRegion() : nullptr;
}

/// Before the memrefs go, so that each has a known root.
LogicalResult KernelReader::inlineCalls() {
  constexpr uint64_t maxOperations = 500'000;
  constexpr unsigned maxRounds = 256;
  uint64_t copied = 0;
  for (unsigned round = 0;; ++round) {
    SmallVector<Operation *> calls;
    kernel.walk([&](Operation *op) {
      if (getCalledBody(op, source) || isa<func::CallOp>(op))
        calls.push_back(op);
    });
    if (calls.empty())
      return success();
    for (Operation *call : calls) {
      Region *body = getCalledBody(call, source);
      if (!body)
        return refuse(call) << ", since its function has no body";
      body->walk([&](Operation *) { ++copied; });
      if (copied > maxOperations || round == maxRounds)
        return refuse(call) << ": it recurses, or makes more than "
                            << maxOperations << " operations";
      IRMapping values;
      values.map(body->getArguments(), call->getOperands());
      builder.setInsertionPoint(call);
      FailureOr<ValueRange> results = copy(*body, values);
      if (failed(results))
        return failure();
      call->replaceAllUsesWith(llvm::map_to_vector(*results, [&](Value result) {
        return values.lookupOrDefault(result);
      }));
      call->erase();
    }
  }
}

static void applyOnce(FuncOp kernel, void (*populate)(RewritePatternSet &)) {
  RewritePatternSet patterns(kernel.getContext());
  populate(patterns);
  walkAndApplyPatterns(kernel, std::move(patterns));
}

static LogicalResult expandCopy(memref::CopyOp copy,
                                PatternRewriter &rewriter) {
  auto type = dyn_cast<MemRefType>(copy.getSource().getType());
  if (!type || !isa<MemRefType>(copy.getTarget().getType()))
    return failure();
  ImplicitLocOpBuilder builder(copy.getLoc(), rewriter);
  SmallVector<Value> starts(type.getRank(),
                            arith::ConstantIndexOp::create(builder, 0)),
      steps(type.getRank(), arith::ConstantIndexOp::create(builder, 1));
  auto ends =
      llvm::map_to_vector(llvm::seq(type.getRank()), [&](int64_t dimension) {
        return builder.createOrFold<memref::DimOp>(copy.getSource(), dimension);
      });
  scf::buildLoopNest(
      builder, copy.getLoc(), starts, ends, steps,
      [&](OpBuilder &body, Location location, ValueRange place) {
        memref::StoreOp::create(
            body, location,
            memref::LoadOp::create(body, location, copy.getSource(), place),
            copy.getTarget(), place);
      });
  rewriter.eraseOp(copy);
  return success();
}

/// For the functions that Vulkan lacks.
static void populateMathPatterns(RewritePatternSet &patterns) {
  math::populateExpansionPatterns(
      patterns, {"acosh", "asinh", "atanh", "clampf", "fpowi"});
  populateMathPolynomialApproximationPatterns(patterns, [](StringRef name) {
    return llvm::is_contained(
        {"math.cbrt", "math.erf", "math.erfc", "math.expm1", "math.log1p"},
        name);
  });
}

static void expandSwitch(scf::IndexSwitchOp op) {
  IRRewriter rewriter(op);
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Block *rest = &op.getDefaultBlock();
  for (auto [value, region] :
       llvm::reverse(llvm::zip_equal(op.getCases(), op.getCaseRegions()))) {
    auto *chosen = new Block;
    builder.setInsertionPointToEnd(chosen);
    Value matches =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, op.getArg(),
                              arith::ConstantIndexOp::create(builder, value));
    auto branch =
        scf::IfOp::create(builder, op.getResultTypes(), matches, false, false);
    scf::YieldOp::create(builder, branch.getResults());
    branch.getThenRegion().takeBody(region);
    branch.getElseRegion().takeBody(op.getDefaultRegion());
    op.getDefaultRegion().push_back(rest = chosen);
  }
  Operation *end = rest->getTerminator();
  rewriter.inlineBlockBefore(rest, op);
  rewriter.replaceOp(op, end->getOperands());
  end->erase();
}

static LogicalResult raise(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  // Our passes take it that integers wrap.
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flags.getIntegerOverflowAttrName(),
                builder.getAttr<arith::IntegerOverflowFlagsAttr>(
                    arith::IntegerOverflowFlags::none));
  if (isa<gpu::BarrierOp>(op)) {
    BarrierOp::create(builder, Scope::Workgroup,
                      Spaces::Shared | Spaces::Storage);
    op->erase();
  } else if (auto poison = dyn_cast<ub::PoisonOp>(op);
             poison && builder.getZeroAttr(poison.getType())) {
    poison.replaceAllUsesWith(
        createZero(builder, op->getLoc(), poison.getType()));
    op->erase();
  } else if (auto choice = dyn_cast<scf::IndexSwitchOp>(op)) {
    expandSwitch(choice);
  } else if (isa_and_present<vector::VectorDialect>(op->getDialect())) {
    expandVectorOp(op);
  } else if (!raiseId(op)) {
    return raiseCollective(op);
  }
  return success();
}

LogicalResult KernelReader::read(ArrayRef<int32_t> threads) {
  applyLaunches(threads);
  auto launch = dyn_cast<gpu::LaunchOp>(source);
  auto function = dyn_cast<gpu::GPUFuncOp>(source);
  if (failed(launch ? addLaunchArguments(launch) : addParameters(function)) ||
      failed(launch ? addAttributions(launch) : addAttributions(function)) ||
      failed(copy(source->getRegion(0), mapping)) || failed(inlineCalls()))
    return failure();
  kernel.walk(expandIndexOp);
  // Each of these may make what a later one takes.
  applyOnce(kernel,
            [](RewritePatternSet &patterns) { patterns.add(expandCopy); });
  applyOnce(kernel, populateMathPatterns);
  applyOnce(kernel, memref::populateExpandStridedMetadataPatterns);
  applyOnce(kernel, affine::populateAffineExpandIndexOpsPatterns);
  applyOnce(kernel, populateAffineToVectorConversionPatterns);
  applyOnce(kernel, populateAffineToStdConversionPatterns);
  if (failed(memRefs.raise()) ||
      kernel.walk([](Operation *op) { return WalkResult(raise(op)); })
          .wasInterrupted())
    return failure();
  for (StringRef name : {foreignAttrName, uncheckedAttrName})
    kernel->setAttr(name, builder.getUnitAttr());
  presumeApart(kernel);
  allowOverlap(kernel);
  return success();
}

FailureOr<FuncOp> upstream::readKernel(Operation *source, ModuleOp into,
                                       ArrayRef<int32_t> threads) {
  auto named = isa<gpu::GPUFuncOp>(source)
                   ? cast<FunctionOpInterface>(source)
                   : source->getParentOfType<FunctionOpInterface>();
  std::string stem = named ? named.getName().str() : "kernel", name = stem;
  auto isTaken = [&](FuncOp other) { return other.getName() == name; };
  for (unsigned number = 1; llvm::any_of(into.getOps<FuncOp>(), isTaken);
       ++number)
    name = stem + "_" + std::to_string(number);
  auto builder = OpBuilder::atBlockEnd(into.getBody());
  // With an origin, no note advises a precondition, which it has no place for.
  auto kernel = FuncOp::create(builder, withOrigin(source->getLoc(), name),
                               name, ArrayRef<int32_t>{1, 1, 1});
  if (failed(KernelReader(source, kernel).read(threads)))
    return failure();
  return kernel;
}
