//===- Workgroup.cpp - Start a workgroup, and take it in turns ------------===//

#include "Workgroup.h"

#include <cstring>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;

LogicalResult Workgroup::allocate() {
  registers = Pages<Bits>(uint64_t{program.registerCount} * grid.invocations);
  privateBytes = Pages<char>(program.privateBytes * grid.invocations);
  sharedBytes = Pages<char>(program.sharedBytes);
  if (!registers || !privateBytes || !sharedBytes)
    return failure();
  for (uint32_t local : llvm::seq(grid.invocations)) {
    invocations.push_back({&registers[uint64_t{local} * program.registerCount],
                           &privateBytes[local * program.privateBytes], local,
                           grid.getLocalId(local)});
    llvm::copy(program.constants, invocations.back().registers);
    order.push_back(local);
  }

  bindings = launch.bindings;
  for (const Memory &memory :
       llvm::drop_begin(program.memories, bindings.size())) {
    BoundMemory &binding = bindings.emplace_back();
    if (memory.space == Space::Shared)
      binding.data = &sharedBytes[memory.offset];
    if (failed(launch.addShadow(memory, memory.size >> memory.scalarShift,
                                binding)))
      return failure();
  }
  if (launch.options.countsBankConflicts)
    bankConflicts.emplace(grid.invocations, grid.subgroupSize,
                          program.accesses.size());
  return success();
}

void Workgroup::clearSharedMemory() {
  // Memory that a device would leave as it was must not happen to be zero.
  constexpr int litter = 0xcd;
  for (const Memory &memory : program.memories)
    if (auto shared = memory.root.getDefiningOp<SharedOp>())
      std::memset(&sharedBytes[memory.offset],
                  shared.getUninitialized() ? litter : 0, memory.size);
}

void Workgroup::start(uint32_t number) {
  ++findings.workgroups;
  id = grid.getWorkgroupId(number);
  ordering.start(number);
  clearSharedMemory();
  definedBytes = llvm::BitVector(program.sharedBytes);
  shares.assign(1, {});
  const std::optional<Triple> &traced = launch.options.traced;
  for (Invocation &invocation : invocations) {
    invocation.address = 0;
    invocation.state = State::Ready;
    invocation.fuel = fullFuel;
    invocation.isTraced =
        traced && llvm::all_of(llvm::seq(3U), [&](unsigned axis) {
          return getId(invocation, IdKind::Global, axis) == (*traced)[axis];
        });
  }
}

void Workgroup::countBankConflicts() {
  if (bankConflicts)
    findings.bankConflicts += bankConflicts->take();
}

LogicalResult Workgroup::runRound() {
  launch.shuffle(order);
  for (uint32_t local : order) {
    Invocation &invocation = invocations[local];
    if (invocation.state != State::Ready)
      continue;
    if (invocation.isTraced)
      execute<true>(invocation);
    else
      execute<false>(invocation);
    if (invocation.state == State::Ready)
      looping = &invocation;
  }
  if (program.meetings.empty())
    return success();
  for (uint32_t subgroup : llvm::seq(grid.getSubgroupCount()))
    if (failed(meetInSubgroup(subgroup)))
      return failure();
  return meetInWorkgroup();
}

Workgroup::Outcome Workgroup::run() {
  // A loop that changes memory as it waits looks like work, so even one that
  // does not seem to poll gives way in the end.
  constexpr unsigned maxLongRounds = 256;
  pollsDevice = false;
  for (unsigned longRounds = 0; longRounds < maxLongRounds;
       longRounds += looping != nullptr) {
    looping = nullptr;
    if (failed(runRound()))
      return Outcome::Diverged;
    if (llvm::all_of(invocations, [](const Invocation &each) {
          return each.state == State::Finished;
        })) {
      countBankConflicts();
      return Outcome::Finished;
    }
    if (looping && findings.operations > launch.deadline) {
      launch.reporter.reportEndlessLoop(looping->loop,
                                        ordering.getInvocation(looping->local),
                                        launch.options.stepLimit);
      return Outcome::Endless;
    }
    if (looping && pollsDevice)
      break;
  }
  return Outcome::Spinning;
}
