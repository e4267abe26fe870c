//===- HostToLLVM.cpp - Lower a host program to LLVM ----------------------===//
//
// Control flow becomes branches first, since an exit may cross any number of
// regions. One dialect conversion then does the rest.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "kernel/Conversion/HostToLLVM/Passes.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::host {
#define GEN_PASS_DEF_CONVERTHOSTTOLLVMPASS
#include "kernel/Conversion/HostToLLVM/Passes.h.inc"
} // namespace mlir::host

using namespace mlir;
using namespace mlir::host;

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

/// Puts the blocks of a scope or a loop in its place.
static void flatten(IRRewriter &rewriter, Operation *op) {
  Location location = op->getLoc();
  Region &region = op->getRegion(0);
  Block *before = op->getBlock(), *first = &region.front();
  Block *after = before->splitBlock(op);
  rewriter.setInsertionPointToEnd(before);
  cf::BranchOp::create(rewriter, location, first);
  rewriter.setInsertionPointToEnd(&region.back());
  cf::BranchOp::create(rewriter, location,
                       isa<kernel::LoopOp>(op) ? first : after);
  for (Value label : first->getArguments())
    for (Operation *exit : llvm::to_vector(label.getUsers())) {
      exit->getBlock()->splitBlock(exit->getNextNode());
      rewriter.setInsertionPoint(exit);
      rewriter.replaceOpWithNewOp<cf::BranchOp>(exit, after);
    }
  first->eraseArguments(0, first->getNumArguments());
  rewriter.inlineRegionBefore(region, after);
  rewriter.eraseOp(op);
}

static void flattenIf(IRRewriter &rewriter, scf::IfOp op) {
  Location location = op.getLoc();
  Block *before = op->getBlock(), *after = before->splitBlock(op);
  for (Value result : op.getResults())
    result.replaceAllUsesWith(after->addArgument(result.getType(), location));
  SmallVector<Block *, 2> sides;
  for (Region &region : op->getRegions()) {
    sides.push_back(region.empty() ? after : &region.front());
    if (region.empty())
      continue;
    Operation *yield = region.back().getTerminator();
    rewriter.setInsertionPoint(yield);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, after,
                                              yield->getOperands());
    rewriter.inlineRegionBefore(region, after);
  }
  rewriter.setInsertionPointToEnd(before);
  cf::CondBranchOp::create(rewriter, location, op.getCondition(), sides[0],
                           sides[1]);
  rewriter.eraseOp(op);
}

static LogicalResult lowerControlFlow(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  populateSCFToControlFlowConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.addIllegalDialect<scf::SCFDialect>();
  target.addLegalOp<scf::IfOp, scf::YieldOp>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  if (failed(applyPartialConversion(function, target, std::move(patterns))))
    return failure();

  // Inner ops go first, so that every exit is in its own scope's region. Later
  // ones go first, so that no op is moved by more than one split; upstream's
  // pattern for `scf.if` works forwards, and is quadratic in a long function.
  SmallVector<Operation *> structured;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<scf::IfOp, kernel::ScopeOp, kernel::LoopOp>(op))
      structured.push_back(op);
  });
  IRRewriter rewriter(context);
  for (Operation *op : llvm::reverse(structured)) {
    if (auto branch = dyn_cast<scf::IfOp>(op))
      flattenIf(rewriter, branch);
    else
      flatten(rewriter, op);
  }
  (void)eraseUnreachableBlocks(rewriter, function.getBody());
  return success();
}

//===----------------------------------------------------------------------===//
// The program
//===----------------------------------------------------------------------===//

static SetVector<Operation *> findReachable(ProgramOp program) {
  SymbolTable table(program);
  SetVector<Operation *> functions;
  functions.insert(program.getEntry());
  for (size_t next = 0; next < functions.size(); ++next)
    functions[next]->walk([&](func::CallOp call) {
      functions.insert(table.lookup(call.getCallee()));
    });
  return functions;
}

/// Only a function that calls another can use the stack up.
static void guardStack(func::FuncOp function, Symbols &symbols) {
  if (function.getOps<func::CallOp>().empty())
    return;
  auto builder = OpBuilder::atBlockBegin(&function.front());
  Lowering lowering(function.getLoc(), builder, symbols);
  lowering.call("kernelHostCheckStack", {}, lowering.createWhere());
}

static void createMain(ModuleOp module, Symbols &symbols) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  Lowering lowering(module.getLoc(), builder, symbols);
  Type integer = builder.getI32Type(), pointer = lowering.getPointerType();
  auto main = LLVM::LLVMFuncOp::create(
      lowering, "main",
      LLVM::LLVMFunctionType::get(integer, {integer, pointer}));
  lowering.setInsertionPointToStart(main.addEntryBlock(builder));
  Value entry = LLVM::AddressOfOp::create(lowering, pointer, entrySymbol);
  LLVM::ReturnOp::create(lowering, lowering.call("kernelHostMain", integer,
                                                 {entry, main.getArgument(0),
                                                  main.getArgument(1)}));
}

static LogicalResult convertOps(ModuleOp module, Symbols &symbols) {
  MLIRContext *context = module.getContext();
  LLVMTypeConverter converter(context);
  converter.addConversion([](Type type) -> std::optional<Type> {
    if (auto vector = dyn_cast<VectorType>(type))
      return LLVM::LLVMArrayType::get(
          vector.getElementType(), llvm::PowerOf2Ceil(vector.getNumElements()));
    if (isa<HostDialect>(type.getDialect()))
      return LLVM::LLVMPointerType::get(type.getContext());
    return std::nullopt;
  });
  RewritePatternSet patterns(context);
  populateObjectPatterns(patterns, converter, symbols);
  populateDevicePatterns(patterns, converter, symbols);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  ConversionConfig config;
  config.allowPatternRollback = false;
  return applyFullConversion(module, target, std::move(patterns), config);
}

namespace {
struct ConvertHostToLLVMPass
    : host::impl::ConvertHostToLLVMPassBase<ConvertHostToLLVMPass> {
  explicit ConvertHostToLLVMPass(BundleCompiler compileBundle = {})
      : compileBundle(std::move(compileBundle)) {}

  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }

  LogicalResult convert(ModuleOp module);
  /// Refuses what cannot run, and compiles each kernel that is launched.
  LogicalResult prepare(Operation *function, SymbolTable &kernels,
                        Symbols &symbols);

  BundleCompiler compileBundle;
};
} // namespace

LogicalResult ConvertHostToLLVMPass::prepare(Operation *function,
                                             SymbolTable &kernels,
                                             Symbols &symbols) {
  WalkResult result = function->walk([&](Operation *op) -> WalkResult {
    if (auto unsupported = dyn_cast<UnsupportedOp>(op))
      return emitError(op->getLoc())
             << "running code that uses " << unsupported.getWhat()
             << " is not supported; such a program can only be checked";
    auto launch = dyn_cast<LaunchOp>(op);
    if (!launch || symbols.bundles.contains(launch.getKernel()))
      return success();
    if (!compileBundle)
      return op->emitOpError("needs its kernel compiled; use --host-to-llvm");
    FailureOr<std::string> bundle =
        compileBundle(kernels.lookup<kernel::FuncOp>(launch.getKernel()));
    if (succeeded(bundle))
      symbols.bundles[launch.getKernel()] = std::move(*bundle);
    return LogicalResult(bundle);
  });
  return failure(result.wasInterrupted());
}

LogicalResult ConvertHostToLLVMPass::convert(ModuleOp module) {
  ProgramOp program = findRunnableProgram(module);
  if (!program)
    return emitError(module.getLoc(), "there is no host program to lower");
  Symbols symbols(module);
  SymbolTable kernels(module);
  SetVector<Operation *> functions = findReachable(program);
  for (Operation *function : functions)
    if (failed(prepare(function, kernels, symbols)))
      return failure();

  func::FuncOp entry = program.getEntry();
  if (failed(SymbolTable(program).rename(entry, entrySymbol)))
    return failure();
  for (Operation *function : functions)
    function->remove();
  module.getBody()->clear();
  for (Operation *function : functions)
    module.push_back(function);

  auto internal =
      LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal);
  for (Operation *op : functions) {
    auto function = cast<func::FuncOp>(op);
    if (failed(lowerControlFlow(function)))
      return failure();
    if (function == entry)
      continue;
    function->setAttr("llvm.linkage", internal);
    guardStack(function, symbols);
  }
  createMain(module, symbols);
  return convertOps(module, symbols);
}

std::unique_ptr<Pass>
host::createConvertHostToLLVMPass(BundleCompiler compileBundle) {
  return std::make_unique<ConvertHostToLLVMPass>(std::move(compileBundle));
}
