//===- Runner.cpp - Run one bundle in many launches -----------------------===//

#include "Runner.h"

#include "llvm/ADT/ScopeExit.h"

using namespace kernelfuzz;
using ::kernel::runtime::Status;

bool Outcome::isCutShort() const {
  if (status.code() != KERNEL_STATUS_FAILURE)
    return false;
  std::string message = status.message();
  return llvm::any_of(std::array{"step limit", "out of memory", "has no room"},
                      [&](const char *words) {
                        return llvm::StringRef(message).contains(words);
                      });
}

Runner::~Runner() {
  for (const Loaded &loaded : llvm::make_second_range(interpreters))
    kernelDeviceDestroy(loaded.device);
}

Status Runner::load(uint32_t subgroupSize, Loaded &loaded) {
  loaded.device = mlir::kernel::createInterpreter(
      context, {.subgroupSize = subgroupSize, .stepLimit = 50'000}, findings);
  KernelProgram program = nullptr;
  KERNEL_TRY(kernelProgramLoad(loaded.device, {bundle.data(), bundle.size()},
                               &program));
  return kernelProgramFind(program, nullptr, &loaded.function);
}

Status Runner::launch(const PuzzleLaunch &launch,
                      std::vector<uint32_t> &output) {
  constexpr uint32_t maxCompared = 4096;
  Loaded &loaded = interpreters[launch.subgroupSize];
  if (!loaded.device)
    KERNEL_TRY(load(launch.subgroupSize, loaded));
  llvm::SmallVector<KernelArgument> arguments;
  llvm::scope_exit release([&] {
    for (const KernelArgument &argument : arguments)
      kernelBufferDestroy(argument.buffer);
  });
  for (const uint32_t &uniform : launch.uniforms)
    arguments.push_back({.value = {&uniform, sizeof(uniform)}});
  std::array<uint32_t, Puzzle::counterCount> counters;
  counters.fill(launch.firstTicket);
  auto addBuffer = [&](uint64_t length, const uint32_t *words) {
    return kernelBufferCreate(loaded.device, 4 * length, words,
                              &arguments.emplace_back().buffer);
  };
  KERNEL_TRY(addBuffer(launch.input.size(), launch.input.data()));
  KERNEL_TRY(addBuffer(counters.size(), counters.data()));
  KERNEL_TRY(addBuffer(launch.length, nullptr));
  auto [x, y, z] = launch.groups;
  KERNEL_TRY(kernelLaunch(loaded.function, x, y, z, arguments.data(),
                          arguments.size()));
  output.resize(std::min(launch.length, maxCompared));
  return kernelBufferRead(arguments.back().buffer, 0, 4 * output.size(),
                          output.data());
}

Outcome Runner::run(const PuzzleLaunch &wanted) {
  findings = {};
  Outcome outcome;
  outcome.status = launch(wanted, outcome.output);
  outcome.breaksPromise = findings.brokenPromises != 0;
  return outcome;
}
