//===- Launch.cpp - Run the workgroups of one launch ----------------------===//
//
// One workgroup runs at a time, to its end. Only when all that have started are
// spinning does another start, as a GPU's other cores would let it.
//
//===----------------------------------------------------------------------===//

#include "Launch.h"

#include "Workgroup.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;
namespace runtime = ::kernel::runtime;

static Status outOfMemory() {
  return runtime::runError("the interpreter is out of memory");
}

LogicalResult Launch::addShadow(const Memory &memory, uint64_t cellCount,
                                BoundMemory &binding) {
  if (!Shadow::isNeeded(memory))
    return success();
  shadows.push_back(std::make_unique<Shadow>(
      program, memory, grid, reporter,
      memory.space == Space::Image ? binding.lengths[0] : 0));
  binding.shadow = shadows.back().get();
  return binding.shadow->allocate(cellCount);
}

static uint64_t countCells(const Memory &memory, const BoundMemory &binding) {
  return memory.space == Space::Image
             ? uint64_t{binding.lengths[0]} * binding.lengths[1]
             : binding.size >> memory.scalarShift;
}

/// `overlapping` are parameters by rising address, which cover all up to `end`.
LogicalResult Launch::addJointShadow(ArrayRef<uint32_t> overlapping,
                                     const char *end) {
  Memory joint = program.memories[overlapping.front()];
  for (uint32_t index : overlapping) {
    const Memory &memory = program.memories[index];
    joint.scalarShift = std::min(joint.scalarShift, memory.scalarShift);
    joint.hasNarrowAtomics |= memory.hasNarrowAtomics;
    for (auto [isUsed, isUsedHere] :
         llvm::zip_equal(joint.isUsed, memory.isUsed))
      isUsed |= isUsedHere;
  }
  BoundMemory span = bindings[overlapping.front()];
  span.size = end - span.data;
  if (failed(addShadow(joint, countCells(joint, span), span)))
    return failure();
  for (uint32_t index : overlapping) {
    BoundMemory &binding = bindings[index];
    binding.shadow = span.shadow;
    if (!span.shadow || overlapping.size() == 1)
      continue;
    binding.firstCell = span.data;
    binding.cellShift = joint.scalarShift;
    span.shadow->setStart(index, binding.data - span.data);
  }
  return success();
}

LogicalResult Launch::addShadowsOfParameters() {
  auto order = llvm::filter_to_vector(
      llvm::seq<uint32_t>(bindings.size()),
      [&](uint32_t index) { return bindings[index].size != 0; });
  llvm::sort(order, [&](uint32_t left, uint32_t right) {
    return std::pair(bindings[left].data, left) <
           std::pair(bindings[right].data, right);
  });
  for (ArrayRef<uint32_t> rest = order; !rest.empty();) {
    const char *end = bindings[rest[0]].data + bindings[rest[0]].size;
    size_t count = 1;
    for (; count < rest.size() && bindings[rest[count]].data < end; ++count)
      end = std::max<const char *>(end, bindings[rest[count]].data +
                                            bindings[rest[count]].size);
    if (failed(addJointShadow(rest.take_front(count), end)))
      return failure();
    rest = rest.drop_front(count);
  }
  return success();
}

Status Launch::bind(const runtime::Dispatch &dispatch) {
  if (auto *buffer = static_cast<HostBuffer *>(dispatch.output))
    output = {reinterpret_cast<uint32_t *>(buffer->bytes.data()),
              buffer->size / sizeof(uint32_t)};
  else if (!program.prints.empty())
    return runtime::usageError("it prints, and its layout does not say so");
  for (const Memory &memory :
       ArrayRef(program.memories)
           .take_front(FuncOp(program.kernel).getNumArguments())) {
    const KernelArgument &argument = dispatch.arguments[memory.argument];
    BoundMemory &binding = bindings.emplace_back();
    if (memory.space == Space::Uniform) {
      // No instruction writes a uniform.
      binding.data =
          static_cast<char *>(const_cast<void *>(argument.value.data));
    } else if (memory.space == Space::Image) {
      auto &image = static_cast<HostImage &>(*argument.image);
      binding = {
          image.texels.data(), {image.width, image.height}, image.format};
      binding.size = image.getByteSize();
    } else {
      runtime::Buffer &buffer = *argument.buffer;
      binding.data = static_cast<HostBuffer &>(buffer.getWhole()).bytes.data() +
                     buffer.start;
      binding.size = buffer.size;
      if (getOpenArray(memory.getType()))
        binding.lengths[0] =
            OpenLayout(memory.getType()).getLength(buffer.size);
      if (isView(memory.root) &&
          buffer.size < (getOpenArray(memory.getType())
                             ? OpenLayout(memory.getType()).start
                             : memory.size))
        return runtime::usageError("the buffer is too short for its view '",
                                   getMemoryName(memory.root).str(), "'");
    }
  }
  return failed(addShadowsOfParameters()) ? outOfMemory() : Status();
}

void Launch::shuffle(MutableArrayRef<uint32_t> order) {
  // Unlike std::shuffle, this gives the same order with every library.
  if (options.seed != 0)
    llvm::shuffle(order.begin(), order.end(), random);
}

uint32_t Launch::takeWorkgroup() {
  // Kernels may count on earlier workgroups having started, or soon starting.
  constexpr uint32_t window = 64;
  if (upcoming.empty()) {
    llvm::append_range(
        upcoming, llvm::reverse(llvm::seq(
                      admitted, admitted + std::min(window, grid.workgroups -
                                                                admitted))));
    shuffle(upcoming);
  }
  ++admitted;
  return upcoming.pop_back_val();
}

Status Launch::schedule() {
  constexpr size_t maxResident = 1024;
  std::vector<std::unique_ptr<Workgroup>> resident, spare;
  for (bool isStuck = true; admitted < grid.workgroups || !resident.empty();) {
    if (admitted < grid.workgroups &&
        (resident.empty() || (isStuck && resident.size() < maxResident))) {
      if (spare.empty() &&
          failed(spare.emplace_back(std::make_unique<Workgroup>(*this))
                     ->allocate()))
        return outOfMemory();
      resident.push_back(std::move(spare.back()));
      spare.pop_back();
      resident.back()->start(takeWorkgroup());
    }
    isStuck = true;
    for (std::unique_ptr<Workgroup> &workgroup : resident) {
      Workgroup::Outcome outcome = workgroup->run();
      if (outcome == Workgroup::Outcome::Diverged)
        return {KERNEL_STATUS_RACE, "the interpreter met a divergent barrier"};
      if (outcome == Workgroup::Outcome::Endless)
        return runtime::runError("the interpreter reached its step limit");
      if (outcome == Workgroup::Outcome::Finished) {
        isStuck = false;
        deadline = llvm::SaturatingAdd(findings.operations, options.stepLimit);
        spare.push_back(std::move(workgroup));
      }
    }
    llvm::erase(resident, nullptr);
  }
  return {};
}

Status Launch::run(const runtime::Dispatch &dispatch) {
  FuncOp kernel = program.kernel;
  uint64_t total = kernel.getInvocationCount();
  for (uint64_t count : dispatch.count)
    total = llvm::SaturatingMultiply(total, count);
  if (total > UINT32_MAX)
    return runtime::runError("it has ", total,
                             " invocations, and the interpreter allows ",
                             UINT32_MAX);
  grid.invocations = kernel.getInvocationCount();
  grid.workgroups = total / grid.invocations;
  llvm::copy(kernel.getWorkgroupSize(), grid.workgroupSize.begin());
  grid.first = dispatch.first;
  grid.dispatched = dispatch.count;
  grid.sourceCount = dispatch.launchCount;
  grid.subgroupSize = options.subgroupSize;

  ++findings.launches;
  deadline = llvm::SaturatingAdd(findings.operations, options.stepLimit);
  reporter.beginLaunch(grid);
  KERNEL_TRY(bind(dispatch));
  Status status = schedule();
  for (const std::unique_ptr<Shadow> &shadow : shadows)
    shadow->finish();
  // A race may be why a loop never ended.
  if (size_t races = reporter.getRaceCount())
    return {KERNEL_STATUS_RACE,
            runtime::concat("the interpreter met ", races,
                            races == 1 ? " race" : " races")};
  return status;
}
