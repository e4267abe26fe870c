//===- Check.cpp - kernelc check ------------------------------------------===//

#include "Verbs.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Target/SPIRV/Layout.h"

using namespace kernelc;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;

/// As `LaunchAttr` holds it; or null.
static mlir::Attribute getFact(mlir::Builder &builder, RefType reference,
                               const runtime::ArgumentFacts &facts) {
  mlir::Type type = reference.getElement();
  auto array = llvm::dyn_cast<ArrayType>(type);
  if (!facts.isGiven)
    return nullptr;
  if (array && array.hasRunTimeLength())
    return builder.getI64IntegerAttr(facts.length);
  if (llvm::isa<ImageType>(type))
    return builder.getDenseI64ArrayAttr({facts.width, facts.height});
  if (facts.scalars.empty() || llvm::isa<mlir::FloatType>(type))
    return nullptr;
  if (!isComposite(type))
    return builder.getI64IntegerAttr(facts.scalars[0]);
  return builder.getDenseI64ArrayAttr(
      llvm::to_vector_of<int64_t>(facts.scalars));
}

static Status describeLaunch(const CommandLine &line, FuncOp kernel) {
  runtime::Layout layout;
  KERNEL_TRY(runtime::parseLayout(
      writeLayout({{kernel, {VariantLayout("portable", kernel)}}}), layout));
  std::vector<runtime::ArgumentFacts> facts;
  KERNEL_TRY(runtime::describeArguments(layout.kernels[0], line.launch, facts));

  mlir::Builder builder(kernel);
  mlir::NamedAttrList values;
  for (auto [index, fact] : llvm::enumerate(facts))
    if (mlir::Attribute value = getFact(
            builder, llvm::cast<RefType>(kernel.getArgumentTypes()[index]),
            fact))
      values.set(kernel.getParameterName(index), value);
  llvm::SmallVector<int64_t> groups(3, -1);
  if (line.launch.groups)
    llvm::copy(*line.launch.groups, groups.begin());
  auto launch = LaunchAttr::get(kernel.getContext(), groups,
                                values.getDictionary(kernel.getContext()));
  kernel.setLaunchesAttr(builder.getArrayAttr(assumeUsualAxes(kernel, launch)));
  return {};
}

Status kernelc::applyLaunchFacts(const CommandLine &line,
                                 Compilation &compilation) {
  llvm::SmallVector<FuncOp> kernels;
  KERNEL_TRY(selectKernels(line, compilation, kernels));
  if (!line.launch.groups && line.launch.arguments.empty())
    return {};
  for (FuncOp kernel : kernels)
    KERNEL_TRY(describeLaunch(line, kernel));
  return {};
}

static VerdictOptions getOptions(const CommandLine &line) {
  return {line.compile.assumeNoWrap, line.subgroupSize};
}

static std::string getSourceFlags(const CommandLine &line) {
  std::string flags;
  for (const auto &[name, value] : line.compile.import.definitions)
    flags += llvm::formatv(" -D {0}={1}", name, value);
  if (const auto &threads = line.launch.threads)
    flags += llvm::formatv(" --threads {0:$[,]}",
                           llvm::make_range(threads->begin(), threads->end()));
  return flags + (line.compile.assumeNoWrap ? " --assume-no-wrap" : "");
}

VerdictStory kernelc::judge(const CommandLine &line, FuncOp kernel) {
  return tellVerdict(kernel, judgeRaces(kernel, getOptions(line)),
                     {line.launch.groups.has_value(),
                      !line.launch.arguments.empty(), line.compile.assumeNoWrap,
                      getSourceFlags(line)});
}

/// Gives whether it warned.
static bool warnOfBrokenPrecondition(const CommandLine &line, FuncOp kernel) {
  PreconditionAttr broken = findBrokenPrecondition(kernel, getOptions(line));
  if (broken)
    mlir::emitWarning(kernel.getLoc())
        << "this launch breaks " << spellAssume(kernel, broken.getClaim())
        << ", so it would be refused, and its verdict says nothing";
  return bool(broken);
}

static int printVerdicts(const CommandLine &line,
                         llvm::ArrayRef<FuncOp> kernels) {
  std::vector<VerdictStory> stories;
  bool hasWarned = false, isProven = true;
  for (FuncOp kernel : kernels) {
    const VerdictStory &story = stories.emplace_back(judge(line, kernel));
    if (line.format == "text") {
      llvm::outs() << story.kernel << ": " << getName(story.kind) << '\n';
      llvm::outs().flush();
    }
    emitDiagnostics(story);
    hasWarned |= warnOfBrokenPrecondition(line, kernel) ||
                 story.kind == Verdict::Kind::Race;
    if (story.kind == Verdict::Kind::RaceFree || line.required.empty())
      continue;
    isProven = false;
    mlir::emitError(kernel.getLoc())
        << "'" << story.kernel
        << "' is not proven race-free, as --require asks";
  }
  if (line.format == "json")
    printJSON(stories, line.file, llvm::outs());
  return !isProven || (hasWarned && line.compile.warningsAreErrors) ? refused
                                                                    : 0;
}

int kernelc::check(const CommandLine &line, Compilation &compilation) {
  if (mlir::failed(compilation.check(/*warnsOfRaces=*/!line.races)))
    return refused;
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed() || !line.races)
    return report(std::move(status));
  if (Status status = applyLaunchFacts(line, compilation); status.failed())
    return report(std::move(status));
  return printVerdicts(line, kernels);
}
