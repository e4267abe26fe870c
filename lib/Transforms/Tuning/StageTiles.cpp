//===- StageTiles.cpp - Run a contraction in large blocks -----------------===//
//
// The source's own tiles are taken away first, so that every way to write a
// contraction comes to one loop over the buffers. RemoveTiles.cpp and
// BlockEmitter.cpp say why the result is the same; this file chooses the block.
//
//===----------------------------------------------------------------------===//

#include "BlockEmitter.h"
#include "RemoveTiles.h"
#include "Reshaping.h"
#include "Speculation.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_STAGETILESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral passName = "stage-tiles";
/// A block that fills the registers has this many subgroups.
constexpr uint32_t subgroupsInBlock = 8;
/// A shorter loop does not repay its tiles.
constexpr uint64_t leastSteps = 16;
/// Of the code for one stage.
constexpr uint64_t maxOps = 4096;

namespace {
struct StageTilesPass : kernel::impl::StageTilesPassBase<StageTilesPass> {
  using Base::Base;
  LogicalResult initialize(MLIRContext *context) override {
    simplifications = getSimplifications(context);
    return success();
  }
  void runOnOperation() override;

private:
  StringRef find(FuncOp source, Contraction &contraction);
  bool takesMatrices(const Contraction &contraction);
  BlockShape chooseShape(const Contraction &contraction, bool isOnMatrices);
  StringRef stage(FuncOp source);

  FrozenRewritePatternSet simplifications;
  Profile profile;
};
} // namespace

StringRef StageTilesPass::find(FuncOp source, Contraction &contraction) {
  if (StringRef obstacle = removeTiles(source); !obstacle.empty())
    return obstacle;
  simplify(source, simplifications);
  speculateLoops(source);
  simplify(source, simplifications);
  if (StringRef obstacle = findContraction(source, contraction);
      !obstacle.empty())
    return obstacle;
  if (forced.empty() &&
      contraction.outerTrips * contraction.innerTrips < leastSteps)
    return "its loop is too short to repay a tile";
  return "";
}

bool StageTilesPass::takesMatrices(const Contraction &contraction) {
  const std::optional<Contraction::Product> &product = contraction.product;
  if (!product || !usesMatrices ||
      getMatrixShape(product->element, profile)[0] == 0)
    return false;
  if (!product->mayReorder)
    remarkMissed(
        contraction.outer->getLoc(), "matrices",
        "cooperative matrices would run this product of halves several times "
        "as fast, and round it otherwise; --fast-math allows them");
  return product->mayReorder;
}

/// The largest that the registers hold, and that leaves enough workgroups.
BlockShape StageTilesPass::chooseShape(const Contraction &contraction,
                                       bool isOnMatrices) {
  if (forced.size() == 3)
    return {{forced[0], forced[1]}, forced[2]};
  uint32_t area =
      std::min<uint32_t>(countOutputsInRegisters(contraction, profile),
                         llvm::bit_floor(uint32_t{limit})) *
      subgroupsInBlock * profile.subgroupSize;
  // Narrow reads take registers for their addresses, which half as many
  // invocations have to spare.
  if (!isOnMatrices && llvm::any_of(contraction.operands,
                                    [](const Contraction::Operand &operand) {
                                      return operand.runLength == 1;
                                    }))
    area = std::min(area, countOutputsInRegisters(contraction, profile) *
                              subgroupsInBlock / 2 * profile.subgroupSize);
  BlockShape shape{contraction.choosePatch(std::max(area, 1U)), 16};
  if (isOnMatrices) {
    shape.depth = 2 * getMatrixShape(contraction.product->element, profile)[2];
    return shape;
  }
  uint64_t ops =
      contraction.mixedOps * area / (subgroupsInBlock * profile.subgroupSize);
  uint64_t lineBytes = 0;
  for (const Contraction::Operand &operand : contraction.operands)
    lineBytes += shape.sides[operand.axis] *
                 TypeLayout(operand.value.getType(), Space::Shared).size;
  // A processor should hold two workgroups.
  while (shape.depth > 2 &&
         (shape.depth * ops > maxOps ||
          shape.depth * lineBytes > profile.maxSharedBytes / 2))
    shape.depth /= 2;
  if (!contraction.isPerfect)
    shape.depth = std::max<uint64_t>(
        shape.depth,
        std::min<uint64_t>(llvm::PowerOf2Ceil(contraction.innerTrips), 32));
  return shape;
}

StringRef StageTilesPass::stage(FuncOp source) {
  Contraction contraction;
  if (StringRef obstacle = find(source, contraction); !obstacle.empty())
    return obstacle;
  bool isOnMatrices = takesMatrices(contraction);
  if (isOnMatrices) {
    // Under a branch, the reads of a run could not become one.
    contraction.outer.walk(
        [](scf::IfOp branch) { speculate(branch, Speculated::Reads); });
    simplify(source, simplifications);
    if (!findContraction(source, contraction = {}).empty() ||
        !contraction.product)
      return "its factors are more than numbers that it reads";
  }
  BlockShape shape = chooseShape(contraction, isOnMatrices);
  for (auto [side, extent] : llvm::zip(shape.sides, source.getWorkgroupSize()))
    if (!llvm::isPowerOf2_32(side) || side % extent != 0 ||
        !llvm::isPowerOf2_32(shape.depth))
      return "no block that suits the launch is a whole number of its "
             "workgroups";
  if (StringRef obstacle = BlockEmitter::findObstacle(contraction, shape.depth);
      !obstacle.empty())
    return obstacle;
  OwningOpRef<FuncOp> target =
      (isOnMatrices ? emitOnMatrices : emitInRegisters)(source, contraction,
                                                        shape, profile);
  if (!target || getSharedBytes(*target) > profile.maxSharedBytes)
    return "no block suits both the launch and the target's shared memory, "
           "registers and matrices";

  FuncOp kernel = getOperation();
  remarkApplied(
      contraction.outer.getLoc(), passName,
      "a workgroup computes " + Twine(shape.sides[0]) + " by " +
          Twine(shape.sides[1]) + " outputs " +
          (isOnMatrices ? "on cooperative matrices" : "in registers") +
          ", from tiles " + Twine(shape.depth) + " deep");
  remarkOnBarriers(kernel, "larger tiles have barriers of their own");
  uint64_t work = llvm::divideCeil(shape.getArea(),
                                   subgroupsInBlock * profile.subgroupSize);
  target->setLeastWorkgroups(work * countBusyWorkgroups(kernel, profile));
  replaceKernel(kernel, *target);
  return "";
}

void StageTilesPass::runOnOperation() {
  FuncOp kernel = getOperation();
  FailureOr<Profile> chosen = chooseProfile(kernel, profileName);
  if (failed(chosen))
    return signalPassFailure();
  profile = *chosen;
  ArrayRef<int32_t> extents = kernel.getWorkgroupSize();
  if (kernel.getMerge() || getHighestAxis(kernel) == 0 ||
      !holdsOp<scf::ForOp>(kernel))
    return markAllAnalysesPreserved();
  StringRef obstacle = findObstacleToReshaping(kernel);
  if (obstacle.empty() && !forced.empty() && forced.size() != 3)
    obstacle = "a block needs its columns, its rows and its depth";
  if (obstacle.empty() && (usesSubgroups(kernel) || extents[2] != 1))
    obstacle = "it uses subgroups, or its workgroup is not flat";
  if (obstacle.empty())
    obstacle = stage(*createSource(kernel));
  if (!obstacle.empty())
    return remarkMissed(kernel.getLoc(), passName, obstacle);
  simplify(kernel, simplifications);
}
