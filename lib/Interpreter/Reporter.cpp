//===- Reporter.cpp - Say what the interpreter found ----------------------===//

#include "Reporter.h"

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;
using llvm::formatv;

std::vector<::kernel::runtime::Counter>
InterpreterFindings::getCounters() const {
  constexpr unsigned shared = llvm::to_underlying(Space::Shared),
                     storage = llvm::to_underlying(Space::Storage),
                     image = llvm::to_underlying(Space::Image);
  return {{"workgroup-barriers", workgroupBarriers},
          {"subgroup-barriers", subgroupBarriers},
          {"fences", fences},
          {"shared-loads", loads[shared]},
          {"shared-stores", stores[shared]},
          {"shared-atomics", atomics[shared]},
          {"storage-loads", loads[storage]},
          {"storage-stores", stores[storage]},
          {"storage-atomics", atomics[storage]},
          {"image-loads", loads[image]},
          {"image-stores", stores[image]},
          {"bank-conflicts", bankConflicts},
          {"out-of-range", outOfRange},
          {"launches", launches},
          {"workgroups", workgroups},
          {"operations", operations}};
}

void InterpreterFindings::printCounters(raw_ostream &stream) const {
  for (auto [name, count] : getCounters())
    stream << name << ": " << count << '\n';
}

void Reporter::beginLaunch(const Grid &launchGrid) {
  grid = launchGrid;
  racingAccesses.clear();
  racingLines.clear();
}

/// Leaves out the axes that have only one position.
static std::string describeId(Triple id, Triple sizes) {
  if (sizes[2] > 1)
    return formatv("({0}, {1}, {2})", id[0], id[1], id[2]);
  return sizes[1] > 1 ? formatv("({0}, {1})", id[0], id[1]).str()
                      : std::to_string(id[0]);
}

std::string Reporter::describeInvocation(uint32_t invocation,
                                         bool withWorkgroup) const {
  std::string text =
      "invocation " + describeId(grid.getLocalId(invocation % grid.invocations),
                                 grid.workgroupSize);
  if (withWorkgroup)
    text += " of workgroup " +
            describeId(grid.getWorkgroupId(invocation / grid.invocations),
                       grid.dispatched);
  return text;
}

static std::string describeElement(const Memory &memory, Element element) {
  if (memory.space == Space::Image)
    return formatv("[{0}, {1}]", element.offset, element.y);
  std::string path;
  for (Type type = memory.getType(); isComposite(type);) {
    TypeLayout layout(type, memory.space);
    uint64_t position = 0;
    if (auto record = dyn_cast<StructType>(type)) {
      position = llvm::upper_bound(layout.offsets, element.offset) -
                 layout.offsets.begin() - 1;
      element.offset -= layout.offsets[position];
      path += "." + record.getMemberNames()[position].str();
    } else {
      path += formatv("[{0}]", element.offset / layout.stride);
      element.offset %= layout.stride;
    }
    type = getPartType(type, position);
  }
  return path;
}

RacingAccess Reporter::describe(Event event) const {
  const Access &access = program.accesses[event.access];
  return {access.op->getLoc(), isWrite(access.kind), isAtomic(access.kind),
          grid.getWorkgroupId(event.invocation / grid.invocations),
          grid.getLocalId(event.invocation % grid.invocations)};
}

static StringRef getVerb(const RacingAccess &access) {
  if (access.isAtomic)
    return access.writes ? "atomically changes" : "atomically reads";
  return access.writes ? "writes" : "reads";
}

static std::string getAdvice(const ObservedRace &race, Space space) {
  if (race.first.workgroup != race.second.workgroup)
    return "no barrier orders two workgroups: use atomics for both accesses, "
           "or a second launch";
  std::string barrier =
      space == Space::Shared
          ? "a barrier"
          : formatv("a memory barrier for {0} and then a barrier",
                    space == Space::Image ? "images" : "buffers")
                .str();
  unsigned first = getLine(race.first.location),
           second = getLine(race.second.location);
  if (race.first.location == race.second.location)
    return "give each invocation its own element, or use an atomic; if they "
           "are on "
           "different trips of a loop, end each trip with " +
           barrier;
  if (first == second)
    return formatv("split line {0} in two, and put {1} between the halves",
                   first, barrier);
  return formatv(
      "put {0} between lines {1} and {2}, where every invocation reaches it; "
      "in a loop, each trip may also need to end with one",
      barrier, std::min(first, second), std::max(first, second));
}

void Reporter::reportRace(Event first, Event second, Element element) {
  if (!racingAccesses.insert(std::minmax(first.access, second.access)).second)
    return;
  const Memory &memory =
      program.memories[program.accesses[first.access].memory];
  ObservedRace race = {
      FuncOp(program.kernel).getName().str(), getMemoryName(memory.root).str(),
      describeElement(memory, element), describe(first), describe(second)};
  unsigned firstLine = getLine(race.first.location),
           secondLine = getLine(race.second.location);
  if (!racingLines.insert(std::minmax(firstLine, secondLine)).second)
    return;
  findings.races.push_back(race);

  std::string other = describeInvocation(
      first.invocation, race.first.workgroup != race.second.workgroup);
  InFlightDiagnostic error =
      emitError(race.second.location)
      << formatv("race on {0}{1}: {2} {3} it here, and {4} {5} it at line {6}, "
                 "with nothing to order them; {7}",
                 race.memory, race.element,
                 describeInvocation(second.invocation), getVerb(race.second),
                 other, getVerb(race.first), firstLine,
                 getAdvice(race, memory.space))
             .str();
  error.attachNote(race.first.location)
      << other << " " << getVerb(race.first) << " it here";
}

void Reporter::reportOutOfRange(uint32_t access, uint32_t invocation,
                                uint32_t index, uint32_t length) {
  AccessOpInterface op = program.accesses[access].op;
  ++findings.outOfRange;
  findings.brokenPromises += op.getInBounds();
  // A merged workgroup reads ahead, and past the edge of the launch.
  bool isSpeculative =
      !op.writes() && !op.getInBounds() && FuncOp(program.kernel).getMerge();
  if (hasWarned[access] || isSpeculative)
    return;
  hasWarned[access] = true;
  if (!warnedLines.insert(getLine(op.getLoc())).second && !op.getInBounds())
    return;
  emitWarning(op.getLoc())
      << formatv("index {0} of {1} is out of range for a length of {2}, in "
                 "{3}; {4}",
                 static_cast<int32_t>(index), getMemoryName(op.getRoot()),
                 length, describeInvocation(invocation),
                 op.getInBounds()
                     ? "the access is unchecked, so a device may do anything"
                 : op.writes() ? "nothing is written"
                               : "it reads as 0")
             .str();
}

void Reporter::reportUndefined(uint32_t access, uint32_t invocation,
                               uint64_t offset) {
  const Access &site = program.accesses[access];
  if (!undefinedMemories.insert(site.memory).second)
    return;
  const Memory &memory = program.memories[site.memory];
  emitWarning(site.op->getLoc())
      << describeInvocation(invocation) << " reads "
      << getMemoryName(memory.root) << describeElement(memory, {offset})
      << " before any write; shared memory starts undefined, so write it "
         "first, and pass a barrier";
}

void Reporter::reportDivergence(Operation *barrier, uint32_t present,
                                uint32_t absent, Operation *instead) {
  ++findings.divergentBarriers;
  std::string other = describeInvocation(absent, /*withWorkgroup=*/false);
  InFlightDiagnostic error =
      emitError(barrier->getLoc())
      << "divergent barrier: " << describeInvocation(present)
      << " waits here, but " << other
      << (!instead             ? " has finished"
          : instead == barrier ? " is on another trip of the loop"
                               : " waits elsewhere")
      << "; move the barrier where every invocation reaches it";
  if (instead && instead != barrier)
    error.attachNote(instead->getLoc()) << other << " waits here";
}

void Reporter::reportEndlessLoop(Operation *loop, uint32_t invocation,
                                 uint64_t limit) {
  emitError(loop->getLoc())
      << describeInvocation(invocation) << " is still in this loop after "
      << limit << " steps; if it does end, raise --step-limit";
}

void Reporter::trace(Operation *op, const Instruction &instruction,
                     const Bits *registers) {
  if (instruction.weight == 0 || instruction.opcode == Opcode::Clear)
    return;
  raw_ostream &stream = llvm::errs();
  stream << "line " << getLine(op->getLoc()) << ": ";
  Type shown = op->getNumResults() != 0 ? op->getResult(0).getType() : Type();
  if (auto access = dyn_cast<AccessOpInterface>(op)) {
    stream << op->getName().stripDialect() << ' '
           << getMemoryName(access.getRoot());
    for (const Index &index : program.accesses[instruction.c].indices)
      stream << '[' << static_cast<int32_t>(registers[index.source]) << ']';
    Type data = access.getRoot().getType().getElement();
    auto image = dyn_cast<ImageType>(data);
    shown =
        image ? image.getComponentType() : getTypeAt(data, access.getIndices());
  } else {
    OriginAttr origin = getOrigin(op->getLoc());
    stream << (origin ? origin.getForm() : op->getName().stripDialect());
  }

  bool isStore = instruction.opcode == Opcode::Store ||
                 instruction.opcode == Opcode::ImageStore ||
                 (instruction.opcode == Opcode::Atomic &&
                  program.accesses[instruction.c].atomic == AtomicKind::Store);
  if (instruction.opcode == Opcode::JumpUnless) {
    stream << (registers[instruction.a] ? " is taken" : " is not taken");
  } else if (instruction.opcode == Opcode::Repeat) {
    stream << " ends trip " << registers[instruction.result];
  } else if (shown) {
    stream << (instruction.opcode == Opcode::Atomic && !isStore ? " was"
                                                                : " =");
    unsigned count = isa<ImageLoadOp, ImageStoreOp, BallotOp>(op) ? 4 : 1;
    for (Bits bits : ArrayRef(
             registers + (isStore ? instruction.a : instruction.result), count))
      stream << ' ' << formatScalar(shown, bits);
  }
  stream << '\n';
}
