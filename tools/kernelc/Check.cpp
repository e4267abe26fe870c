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

  if (!facts.isGiven)
    return nullptr;
  if (getOpenArray(type))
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

static bool hasDispatches(const CommandLine &line) {
  return line.recording && !line.recording->dispatches.empty();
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
  // What the flags leave open, a recording may say.
  kernel.setLaunchesAttr(builder.getArrayAttr(
      hasDispatches(line) ? launch : assumeUsualAxes(kernel, launch)));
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

void kernelc::hintAtLaunch(CommandLine line, Compilation &compilation) {
  llvm::erase_if(line.launch.arguments, [](const runtime::NamedText &argument) {
    return argument.text.starts_with('@');
  });
  // The launch itself says what is wrong with it.
  (void)applyLaunchFacts(line, compilation);
}

static VerdictOptions getOptions(const CommandLine &line) {
  return {line.compile.assumeNoWrap, line.subgroupSize};
}

static std::string getSourceFlags(const CommandLine &line) {
  std::string flags;
  for (const auto &[name, value] : line.compile.import.definitions)
    flags += llvm::formatv(" -D {0}={1}", name, value);
  for (const auto &[key, value] : line.compile.import.specializations)
    flags += llvm::formatv(" --spec {0}={1}", key, value);
  for (const std::string &folder : line.compile.import.includeFolders)
    flags += " -I " + folder;
  // A witness names any other size itself.
  if (line.recording && line.subgroupSize == Inputs::usualSubgroupSize)
    flags += llvm::formatv(" --subgroup-size {0}", *line.subgroupSize);
  if (const auto &threads = line.launch.threads)
    flags += llvm::formatv(" --threads {0:$[,]}",
                           llvm::make_range(threads->begin(), threads->end()));
  return flags + (line.compile.assumeNoWrap ? " --assume-no-wrap" : "");
}

/// Each memory gets the worse of its two verdicts.
static void join(VerdictStory &story, const VerdictStory &other) {
  for (auto [memory, alternative] :
       llvm::zip_equal(story.memories, other.memories))
    if (alternative.kind > memory.kind)
      memory = alternative;
  if (other.kind <= story.kind)
    return;
  story.kind = other.kind;
  story.notes = other.notes;
}

VerdictStory kernelc::judge(const CommandLine &line, FuncOp kernel) {
  bool isRecorded = hasDispatches(line);
  auto tell = [&](FuncOp judged) {
    return tellVerdict(judged, judgeRaces(judged, getOptions(line)),
                       {isRecorded || line.launch.groups,
                        isRecorded || !line.launch.arguments.empty(),
                        line.compile.assumeNoWrap, getSourceFlags(line)});
  };
  if (!isRecorded)
    return tell(kernel);
  auto copies =
      applyRecording(kernel, *line.recording, getLaunches(kernel).front());
  VerdictStory story = tell(*copies.front());
  for (const auto &copy : llvm::drop_begin(copies))
    join(story, tell(*copy));
  return story;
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
                         llvm::ArrayRef<FuncOp> kernels, Survey *survey) {
  std::vector<VerdictStory> stories;
  bool hasWarned = false, isProven = true;
  for (FuncOp kernel : kernels) {
    const VerdictStory &story = stories.emplace_back(judge(line, kernel));
    if (survey)
      survey->add(story);
    if (line.format == "text") {
      llvm::outs() << (survey ? line.file + ":" : "") << story.kernel << ": "
                   << getName(story.kind) << '\n';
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
  if (survey)
    survey->add(toJSON(stories, line.file), line.file);
  else if (line.format == "json")
    printJSON(stories, line.file, llvm::outs());
  return !isProven || (hasWarned && line.compile.warningsAreErrors) ? refused
                                                                    : 0;
}

int kernelc::check(const CommandLine &line, Compilation &compilation,
                   Survey *survey) {
  if (mlir::failed(compilation.check(/*warnsOfRaces=*/!line.races)))
    return refused;
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed() || !line.races)
    return report(std::move(status));
  if (Status status = applyLaunchFacts(line, compilation); status.failed())
    return report(std::move(status));
  return printVerdicts(line, kernels, survey);
}
