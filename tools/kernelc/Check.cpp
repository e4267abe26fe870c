//===- Check.cpp - kernelc check ------------------------------------------===//

#include "Verbs.h"
#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"
#include "kernel/Target/SPIRV/Layout.h"

using namespace kernelc;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;

static Status describeLaunch(const CommandLine &line, FuncOp kernel) {
  runtime::Layout layout;
  KERNEL_TRY(runtime::parseLayout(
      writeLayout({{kernel, {VariantLayout("portable", kernel)}}}), layout));
  std::vector<runtime::ArgumentFacts> facts;
  KERNEL_TRY(runtime::describeArguments(layout.kernels[0], line.launch, facts));

  mlir::Builder builder(kernel);
  mlir::NamedAttrList values;
  for (auto [index, fact] : llvm::enumerate(facts)) {
    auto type = llvm::cast<RefType>(kernel.getArgumentTypes()[index]);
    auto array = llvm::dyn_cast<ArrayType>(type.getElement());
    StringRef name = kernel.getParameterName(index);
    if (fact.isGiven && array && array.hasRunTimeLength())
      values.set(name, builder.getI64IntegerAttr(fact.length));
    else if (fact.scalars.size() == 1 && type.getElement().isInteger())
      values.set(name, builder.getI64IntegerAttr(fact.scalars[0]));
  }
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

static void noteUndecided(FuncOp kernel, const Verdict &verdict) {
  constexpr size_t maxShown = 3;

  if (hasOpenSize(kernel))
    mlir::emitRemark(kernel.getLoc())
        << "a verdict needs the workgroup size; give it with --threads";
  else if (verdict.conflicts.empty())
    mlir::emitRemark(kernel.getLoc())
        << "this kernel is too large to be searched for races";
  for (const Conflict &conflict :
       llvm::ArrayRef(verdict.conflicts).take_front(maxShown))
    mlir::emitRemark(conflict.ops[1]->getLoc())
        << "could not decide whether " << describeAccess(conflict.ops[0])
        << " and " << describeAccess(conflict.ops[1]) << " meet, from two "
        << (conflict.isBetweenWorkgroups ? "workgroups"
                                         : "invocations of a workgroup")
        << "; --groups and --arg may settle it, or run with --interpret";
}

/// Gives whether the kernel races.
static bool printVerdict(FuncOp kernel) {
  Verdict verdict = judgeRaces(kernel);
  llvm::outs() << kernel.getName() << ": " << verdict.getName() << '\n';
  llvm::outs().flush();
  if (verdict.kind == Verdict::Kind::Unknown)
    noteUndecided(kernel, verdict);
  if (!verdict.witness)
    return false;
  reportRace(*verdict.witness, mlir::DiagnosticSeverity::Warning)
          .attachNote(kernel.getLoc())
      << "to see it, run with -O0 --interpret "
      << getFlags(kernel, verdict.witness->inputs);
  return true;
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
  bool races = llvm::count_if(kernels, printVerdict) != 0;
  return races && line.compile.warningsAreErrors ? refused : 0;
}
