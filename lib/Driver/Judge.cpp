//===- Judge.cpp - The verdict that a request asks for --------------------===//

#include "kernel/Driver/Judge.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Target/SPIRV/Layout.h"

using namespace mlir;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;

/// As `LaunchAttr` holds it; or null.
static Attribute getFact(Builder &builder, RefType reference,
                         const runtime::ArgumentFacts &facts) {
  Type type = reference.getElement();

  if (!facts.isGiven)
    return nullptr;
  if (getOpenArray(type))
    return builder.getI64IntegerAttr(facts.length);
  if (isa<ImageType>(type))
    return builder.getDenseI64ArrayAttr({facts.width, facts.height});
  if (facts.scalars.empty() || isa<FloatType>(type))
    return nullptr;
  if (!isComposite(type))
    return builder.getI64IntegerAttr(facts.scalars[0]);
  return builder.getDenseI64ArrayAttr(
      llvm::to_vector_of<int64_t>(facts.scalars));
}

static bool hasDispatches(const Request &request) {
  return request.recording && !request.recording->dispatches.empty();
}

Status mlir::kernel::describeLaunch(const Request &request, FuncOp kernel) {
  if (!request.launch.groups && request.launch.arguments.empty())
    return {};
  runtime::Layout layout;
  KERNEL_TRY(runtime::parseLayout(
      writeLayout({{kernel, {VariantLayout("portable", kernel)}}}), layout));
  std::vector<runtime::ArgumentFacts> facts;
  KERNEL_TRY(
      runtime::describeArguments(layout.kernels[0], request.launch, facts));

  Builder builder(kernel);
  NamedAttrList values;
  for (auto [index, fact] : llvm::enumerate(facts))
    if (Attribute value = getFact(
            builder, cast<RefType>(kernel.getArgumentTypes()[index]), fact))
      values.set(kernel.getParameterName(index), value);
  SmallVector<int64_t> groups(3, -1);
  if (request.launch.groups)
    llvm::copy(*request.launch.groups, groups.begin());
  auto launch = LaunchAttr::get(kernel.getContext(), groups,
                                values.getDictionary(kernel.getContext()));
  // What the flags leave open, a recording may say.
  kernel.setLaunchesAttr(builder.getArrayAttr(
      hasDispatches(request) ? launch : assumeUsualAxes(kernel, launch)));
  return {};
}

static VerdictOptions getOptions(const Request &request) {
  return {request.compile.assumeNoWrap, request.subgroupSize};
}

static std::string getSourceFlags(const Request &request) {
  std::string flags;
  for (const auto &[name, value] : request.compile.import.definitions)
    flags += llvm::formatv(" -D {0}={1}", name, value);
  for (const auto &[key, value] : request.compile.import.specializations)
    flags += llvm::formatv(" --spec {0}={1}", key, value);
  for (const std::string &folder : request.compile.import.includeFolders)
    flags += " -I " + folder;
  // A witness names any other size itself.
  if (request.recording && request.subgroupSize == Inputs::usualSubgroupSize)
    flags += llvm::formatv(" --subgroup-size {0}", *request.subgroupSize);
  if (const auto &threads = request.launch.threads)
    flags += llvm::formatv(" --threads {0:$[,]}",
                           llvm::make_range(threads->begin(), threads->end()));
  return flags + (request.compile.assumeNoWrap ? " --assume-no-wrap" : "");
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

VerdictStory mlir::kernel::judge(const Request &request, FuncOp kernel) {
  bool isRecorded = hasDispatches(request);
  auto tell = [&](FuncOp judged) {
    return tellVerdict(judged, judgeRaces(judged, getOptions(request)),
                       {isRecorded || request.launch.groups,
                        isRecorded || !request.launch.arguments.empty(),
                        request.compile.assumeNoWrap, getSourceFlags(request)});
  };
  if (!isRecorded)
    return tell(kernel);
  auto copies =
      applyRecording(kernel, *request.recording, getLaunches(kernel).front());
  VerdictStory story = tell(*copies.front());
  for (const auto &copy : llvm::drop_begin(copies))
    join(story, tell(*copy));
  return story;
}

bool mlir::kernel::warnOfBrokenPrecondition(const Request &request,
                                            FuncOp kernel) {
  PreconditionAttr broken = findBrokenPrecondition(kernel, getOptions(request));
  if (broken)
    emitWarning(kernel.getLoc())
        << "this launch breaks " << spellAssume(kernel, broken.getClaim())
        << ", so it would be refused, and its verdict says nothing";
  return bool(broken);
}
