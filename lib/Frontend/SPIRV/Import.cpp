//===- Import.cpp - From a SPIR-V module to kernels -----------------------===//

#include "Import.h"
#include "Emitter.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Frontend/SPIRV.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using spv::ExecutionMode;

namespace {
struct WorkgroupSize {
  std::array<uint64_t, 3> sides = {};
  bool isDefault = false;
};

class KernelReader {
public:
  KernelReader(const Module &module, Locator &locator, const EntryPoint &entry,
               OpListener &listener)
      : module(module), locator(locator), entry(entry), listener(listener) {}

  LogicalResult read(ModuleOp into);

private:
  WorkgroupSize getSize() const;
  /// Gives the views that need another try.
  FailureOr<MixedViews> emit(FuncOp kernel, const MixedViews &mixed);
  void applyModes(FuncOp kernel);

  const Module &module;
  Locator &locator;
  const EntryPoint &entry;
  OpListener &listener;
};
} // namespace

static bool is(const Instruction &mode, ExecutionMode wanted) {
  return mode[1] == llvm::to_underlying(wanted);
}

WorkgroupSize KernelReader::getSize() const {
  WorkgroupSize size;
  if (const Constant *all = module.findConstant(module.workgroupSize);
      all && all->type->scalarCount == 3)
    return {{all->getBits(0), all->getBits(1), all->getBits(2)},
            all->isDefault};
  for (const Instruction &mode : entry.modes)
    for (auto [axis, side] : llvm::enumerate(size.sides)) {
      if (is(mode, ExecutionMode::LocalSize))
        side = mode[2 + axis];
      if (std::optional<uint64_t> named = module.findInteger(mode[2 + axis]);
          named && is(mode, ExecutionMode::LocalSizeId)) {
        side = *named;
        size.isDefault |= module.findConstant(mode[2 + axis])->isDefault;
      }
    }
  return size;
}

/// The name under which `kernel.native_floats` keeps `mode`; or nothing.
static StringRef getFloatMode(const Instruction &mode) {
  return is(mode, ExecutionMode::DenormPreserve) ? "DenormPreserve"
         : is(mode, ExecutionMode::SignedZeroInfNanPreserve)
             ? "SignedZeroInfNanPreserve"
         : is(mode, ExecutionMode::RoundingModeRTE) ? "RoundingModeRTE"
                                                    : "";
}

/// Whether our code meets it without saying so. Its control flow reconverges
/// wherever the source's must.
static bool isMet(const Instruction &mode) {
  constexpr auto maximallyReconverges = static_cast<ExecutionMode>(6023);
  return llvm::any_of(std::array{ExecutionMode::LocalSize,
                                 ExecutionMode::LocalSizeId,
                                 ExecutionMode::SubgroupUniformControlFlowKHR,
                                 maximallyReconverges},
                      [&](ExecutionMode each) { return is(mode, each); });
}

void KernelReader::applyModes(FuncOp kernel) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &kernel.front());
  std::map<StringRef, llvm::SmallSetVector<int32_t, 3>> widths;
  for (const Instruction &mode : entry.modes) {
    if (StringRef name = getFloatMode(mode);
        !name.empty() && !module.hasStrictConversion)
      widths[name].insert(static_cast<int32_t>(mode[2]));
    else if (!isMet(mode) && name.empty())
      UnmodelledOp::create(
          builder, TypeRange(),
          is(mode, ExecutionMode::DenormFlushToZero) ? "DenormFlushToZero"
          : is(mode, ExecutionMode::RoundingModeRTZ)
              ? "RoundingModeRTZ"
              : "the execution mode " + std::to_string(mode[1]),
          false, ValueRange());
  }
  NamedAttrList modes;
  for (const auto &[name, own] : widths)
    modes.set(name, builder.getDenseI32ArrayAttr(own.getArrayRef()));
  // No flag on a conversion can say that it is strict, so then all are.
  if (!module.hasStrictConversion)
    kernel->setAttr(nativeFloatsAttrName,
                    modes.getDictionary(builder.getContext()));
  for (StringRef name : {foreignAttrName, uncheckedAttrName, fusedAttrName})
    kernel->setAttr(name, builder.getUnitAttr());
}

FailureOr<MixedViews> KernelReader::emit(FuncOp kernel,
                                         const MixedViews &mixed) {
  Interface interface(module, locator, kernel, mixed);
  if (failed(Emitter(module, locator, kernel, interface, listener)
                 .emit(*module.findFunction(entry.function))))
    return failure();
  MixedViews found = mixed.empty() ? interface.findMixedViews() : MixedViews();
  if (found.empty())
    interface.finish();
  return found;
}

/// One invocation cannot race, and needs no barrier.
static void doubtDefaultSize(FuncOp kernel) {
  WalkResult cooperates = kernel.walk([](Operation *op) {
    return isa<SharedOp, BarrierOp>(op) ? WalkResult::interrupt()
                                        : WalkResult::advance();
  });
  if (!cooperates.wasInterrupted())
    return;
  emitWarning(kernel.getLoc())
      << "'" << kernel.getName()
      << "' has a workgroup of one invocation, which is only the default of a "
      << "specialisation constant. Give the application's value with --spec "
         "ID=VALUE, or find it with 'kernelc record'";
  kernel->setAttr(openSizeAttrName,
                  StringAttr::get(kernel.getContext(), "--spec"));
  kernel->setAttr(asWrittenAttrName, UnitAttr::get(kernel.getContext()));
}

LogicalResult KernelReader::read(ModuleOp into) {
  constexpr uint64_t maxSide = 1 << 16;
  const Function *function = module.findFunction(entry.function);
  const Instruction &start = function && locator.hasLine(function->declaration)
                                 ? function->declaration
                                 : entry.declaration;
  Location location = withOrigin(locator.locate(start), entry.name);
  if (!function || function->entry == 0 || !function->parameters.empty())
    return emitError(
        location,
        "an entry point must be a function with a body and no parameters");
  if (entry.name.empty() || into.lookupSymbol(entry.name))
    return emitError(location, "an entry point needs a name of its own");
  WorkgroupSize size = getSize();
  if (llvm::any_of(size.sides,
                   [](uint64_t side) { return side == 0 || side > maxSide; }))
    return emitError(location)
           << "a side of the workgroup is missing, or is not from 1 to "
           << maxSide
           << "; if it is a specialisation constant, set it with --spec";
  auto builder = OpBuilder::atBlockEnd(into.getBody());
  for (MixedViews mixed;;) {
    auto kernel = FuncOp::create(builder, location, entry.name,
                                 llvm::to_vector_of<int32_t>(size.sides));
    FailureOr<MixedViews> found = emit(kernel, mixed);
    if (failed(found))
      return failure();
    if (found->empty()) {
      applyModes(kernel);
      if (size.isDefault && size.sides == std::array<uint64_t, 3>{1, 1, 1})
        doubtDefaultSize(kernel);
      return success();
    }
    mixed = std::move(*found);
    kernel.erase();
  }
}

OwningOpRef<ModuleOp> reader::importBinary(StringRef bytes, StringRef fileName,
                                           StringRef mainName,
                                           llvm::SourceMgr &texts,
                                           MLIRContext *context,
                                           const ImportOptions &options) {
  context->loadDialect<KernelDialect, math::MathDialect>();
  Location file = FileLineColLoc::get(context, fileName, 1, 1);
  Binary binary;
  if (llvm::Error error = binary.read(bytes)) {
    emitError(file, llvm::toString(std::move(error)));
    return {};
  }
  Locator locator(binary, fileName, texts, context);
  locator.setMainName(mainName);
  Module module(binary, locator, context, options);
  if (failed(module.read()))
    return {};
  if (module.entryPoints.empty()) {
    emitError(file, "this module has no compute entry point; it is of another "
                    "stage, or is cut short");
    return {};
  }
  OwningOpRef<ModuleOp> result = ModuleOp::create(file);
  OpListener listener;
  for (const EntryPoint &entry : module.entryPoints)
    if (failed(KernelReader(module, locator, entry, listener).read(*result)))
      return {};
  // The reader checks only what would keep it from making an op at all.
  return succeeded(verify(*result)) ? std::move(result) : nullptr;
}

OwningOpRef<ModuleOp> kernel::importSPIRV(llvm::SourceMgr &source,
                                          MLIRContext *context,
                                          const ImportOptions &options) {
  llvm::SourceMgr original = std::exchange(source, {});
  const llvm::MemoryBuffer &file =
      *original.getMemoryBuffer(original.getMainFileID());
  OwningOpRef<ModuleOp> module;
  if (options.definitions.empty())
    module = importBinary(file.getBuffer(), file.getBufferIdentifier(), "",
                          source, context, options);
  else
    emitError(FileLineColLoc::get(context, file.getBufferIdentifier(), 1, 1),
              "SPIR-V has nothing for -D to override; --spec sets a "
              "specialisation constant");
  // No diagnostic may show the bytes, though a handler may still point into
  // them.
  source.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer("", file.getBufferIdentifier()),
      SMLoc());
  source.takeSourceBuffersFrom(original);
  return module;
}
