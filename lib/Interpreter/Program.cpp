//===- Program.cpp - Compile a kernel to instructions ---------------------===//

#include "Program.h"

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;

namespace {

class Compiler {
public:
  explicit Compiler(Program &program)
      : program(program), output(program.kernel) {}

  LogicalResult compileKernel();

private:
  using Registers = SmallVector<uint32_t>;

  uint32_t addRegister() { return program.registerCount++; }
  uint32_t getRegister(Value value);
  /// Values that have none yet get consecutive ones.
  Registers getRegisters(ValueRange values);
  /// Gives its address.
  uint32_t add(Operation *origin, Instruction instruction);
  uint32_t getNextAddress() const { return program.code.size(); }
  /// Moves as if all at once.
  void addMoves(Operation *origin, ArrayRef<uint32_t> targets,
                Registers sources);
  void addConstants();
  void addMemory(Value root);

  /// Leaves out the terminator.
  LogicalResult compile(Block &block);
  LogicalResult compile(Operation *op);
  /// Moves what `block` yields into `targets`.
  LogicalResult compileYielding(Block &block, ValueRange targets);
  LogicalResult compileIf(scf::IfOp branch);
  LogicalResult compileFor(scf::ForOp loop);
  LogicalResult compileWhile(scf::WhileOp loop);
  /// Gives the address of the loop's head.
  uint32_t beginLoop(Operation *loop);
  void endLoop(Operation *loop, uint32_t head, uint32_t exit);
  void compileAccess(AccessOpInterface op);
  void describePath(Access &access);
  void compileMeeting(Operation *op);
  void compilePrint(PrintOp op);
  void compileLookup(LookupOp op);

  Program &program;
  OutputLayout output;
  DenseMap<Value, uint32_t> registers;
  DenseMap<Value, uint32_t> memories;
  Registers tripCounters;
  DenseMap<Attribute, uint32_t> tables;
};

} // namespace

uint32_t Compiler::getRegister(Value value) {
  auto [entry, isNew] = registers.try_emplace(value, program.registerCount);
  program.registerCount += isNew;
  return entry->second;
}

Compiler::Registers Compiler::getRegisters(ValueRange values) {
  Registers list;
  for (Value value : values)
    list.push_back(getRegister(value));
  return list;
}

uint32_t Compiler::add(Operation *origin, Instruction instruction) {
  program.code.push_back(instruction);
  program.origins.push_back(origin);
  return getNextAddress() - 1;
}

void Compiler::addMoves(Operation *origin, ArrayRef<uint32_t> targets,
                        Registers sources) {
  for (auto [position, source] : llvm::enumerate(sources)) {
    if (llvm::is_contained(targets.take_front(position), source)) {
      uint32_t saved = addRegister();
      add(origin, {Opcode::Move, 0, saved, std::exchange(source, saved)});
    }
  }
  for (auto [target, source] : llvm::zip_equal(targets, sources))
    if (target != source)
      add(origin, {Opcode::Move, 0, target, source});
}

void Compiler::addConstants() {
  // Register 0 holds zero, and serves as the operands that an op lacks.
  DenseMap<APInt, uint32_t> known;
  program.constants = {0};
  program.kernel.walk([&](arith::ConstantOp constant) {
    APInt bits;
    if (auto integer = dyn_cast<IntegerAttr>(constant.getValue()))
      bits = integer.getValue();
    else if (auto real = dyn_cast<FloatAttr>(constant.getValue()))
      bits = real.getValue().bitcastToAPInt();
    auto [entry, isNew] = known.try_emplace(bits, program.constants.size());
    if (isNew)
      program.constants.push_back(bits.getLimitedValue());
    registers[constant] = entry->second;
  });
  program.registerCount = program.constants.size();
}

void Compiler::addMemory(Value root) {
  memories[root] = program.memories.size();
  Memory &memory = program.memories.emplace_back(
      Memory{root, cast<RefType>(root.getType()).getSpace()});
  if (auto parameter = dyn_cast<BlockArgument>(root))
    memory.argument = getBoundParameter(parameter).getArgNumber();
  if (memory.space == Space::Image)
    return;
  memory.size = TypeLayout(memory.getType(), memory.space).size;
  // Our own passes clear nothing that could be read, though tuning reads ahead.
  auto shared = root.getDefiningOp<SharedOp>();
  memory.startsUndefined = shared && shared.getUninitialized() &&
                           isForeign(program.kernel) &&
                           !program.kernel.getMerge();
  if (memory.space == Space::Shared || memory.space == Space::Private) {
    uint64_t &total = memory.space == Space::Shared ? program.sharedBytes
                                                    : program.privateBytes;
    memory.offset = std::exchange(total, total + llvm::alignTo(memory.size, 8));
  }
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

LogicalResult Compiler::compile(Block &block) {
  for (Operation &op : block.without_terminator())
    if (failed(compile(&op)))
      return failure();
  return success();
}

LogicalResult Compiler::compileYielding(Block &block, ValueRange targets) {
  if (failed(compile(block)))
    return failure();
  Operation *yield = block.getTerminator();
  addMoves(yield, getRegisters(targets), getRegisters(yield->getOperands()));
  return success();
}

LogicalResult Compiler::compileIf(scf::IfOp branch) {
  uint32_t jump = add(
      branch, {Opcode::JumpUnless, 1, 0, getRegister(branch.getCondition())});
  if (failed(compileYielding(*branch.thenBlock(), branch.getResults())))
    return failure();
  if (branch.elseBlock()) {
    uint32_t skip = add(branch, {Opcode::Jump});
    program.code[std::exchange(jump, skip)].c = getNextAddress();
    if (failed(compileYielding(*branch.elseBlock(), branch.getResults())))
      return failure();
  }
  program.code[jump].c = getNextAddress();
  return success();
}

uint32_t Compiler::beginLoop(Operation *loop) {
  tripCounters.push_back(addRegister());
  add(loop, {Opcode::Move, 0, tripCounters.back(), 0});
  return getNextAddress();
}

void Compiler::endLoop(Operation *loop, uint32_t head, uint32_t exit) {
  add(loop, {Opcode::Repeat, 1, tripCounters.pop_back_val(), 0, 0, head});
  program.code[exit].c = getNextAddress();
}

LogicalResult Compiler::compileFor(scf::ForOp loop) {
  uint32_t counter = getRegister(loop.getInductionVar()),
           isWithin = addRegister();
  Type type = loop.getInductionVar().getType();
  add(loop, {Opcode::Move, 0, counter, getRegister(loop.getLowerBound())});
  addMoves(loop, getRegisters(loop.getRegionIterArgs()),
           getRegisters(loop.getInitArgs()));
  uint32_t head = beginLoop(loop);
  add(loop, {Opcode::Compute, 0, isWithin, counter,
             getRegister(loop.getUpperBound()), 0,
             getIntegerTest(type, loop.getUnsignedCmp()
                                      ? arith::CmpIPredicate::ult
                                      : arith::CmpIPredicate::slt)});
  uint32_t exit = add(loop, {Opcode::JumpUnless, 0, 0, isWithin});
  if (failed(compileYielding(*loop.getBody(), loop.getRegionIterArgs())))
    return failure();
  add(loop, {Opcode::Compute, 0, counter, counter, getRegister(loop.getStep()),
             0, getIntegerSum(type)});
  endLoop(loop, head, exit);
  addMoves(loop, getRegisters(loop.getResults()),
           getRegisters(loop.getRegionIterArgs()));
  return success();
}

LogicalResult Compiler::compileWhile(scf::WhileOp loop) {
  addMoves(loop, getRegisters(loop.getBeforeArguments()),
           getRegisters(loop.getInits()));
  uint32_t head = beginLoop(loop);
  if (failed(compile(*loop.getBeforeBody())))
    return failure();
  scf::ConditionOp condition = loop.getConditionOp();
  uint32_t exit = add(
      loop, {Opcode::JumpUnless, 0, 0, getRegister(condition.getCondition())});
  addMoves(loop, getRegisters(loop.getAfterArguments()),
           getRegisters(condition.getArgs()));
  if (failed(compileYielding(*loop.getAfterBody(), loop.getBeforeArguments())))
    return failure();
  endLoop(loop, head, exit);
  addMoves(loop, getRegisters(loop.getResults()),
           getRegisters(condition.getArgs()));
  return success();
}

//===----------------------------------------------------------------------===//
// Other ops
//===----------------------------------------------------------------------===//

void Compiler::describePath(Access &access) {
  Memory &memory = program.memories[access.memory];
  Type type = memory.getType();
  for (Value index : access.op.getIndices()) {
    if (access.space == Space::Image) {
      access.indices.push_back({getRegister(index), 0, 0});
      continue;
    }
    TypeLayout layout(type, access.space);
    int64_t member = 0;
    if (isa<StructType>(type)) {
      member = getConstantIntValue(index).value_or(0);
      access.offset += layout.offsets[member];
    } else {
      auto length = static_cast<uint32_t>(
          std::clamp<int64_t>(getPartCount(type), 0, UINT32_MAX));
      access.indices.push_back({getRegister(index), length, layout.stride});
    }
    type = getPartType(type, member);
  }
  type = getElementTypeOrSelf(type);
  access.isBool = type.isInteger(1);
  if (type.isIntOrFloat() && !access.isBool)
    access.bytes = type.getIntOrFloatBitWidth() / 8;
  memory.scalarShift =
      std::min(memory.scalarShift, llvm::Log2_32(access.bytes));
}

void Compiler::compileAccess(AccessOpInterface op) {
  Instruction instruction = {Opcode::Load, 1};
  instruction.c = program.accesses.size();
  Access &access = program.accesses.emplace_back(
      Access{op, memories.lookup(op.getRoot()), op.getSpace(),
             op.writes() ? AccessKind::Write : AccessKind::Read});
  Memory &memory = program.memories[access.memory];
  describePath(access);
  if (isa<TileOpInterface>(*op)) {
    memory.isUsed[llvm::to_underlying(access.kind)] = true;
    compileMeeting(op);
    program.meetings.back().access = instruction.c;
    return;
  }
  if (op->getNumResults() != 0)
    instruction.result = getRegisters(op->getResults()).front();

  if (auto store = dyn_cast<StoreOp>(*op)) {
    instruction.opcode = Opcode::Store;
    instruction.a = getRegister(store.getValue());
  } else if (auto atomic = dyn_cast<AtomicOp>(*op)) {
    Registers values = getRegisters(atomic.getValues());
    values.resize(2);
    instruction = {Opcode::Atomic, 1,         instruction.result,
                   values[0],      values[1], instruction.c};
    access.atomic = atomic.getKind();
    access.change = getChange(atomic);
    access.kind =
        op.writes() ? AccessKind::AtomicWrite : AccessKind::AtomicRead;
    access.isNarrow =
        access.space == Space::Storage && atomic.getScope() != Scope::Device;
    memory.hasNarrowAtomics |= access.isNarrow;
    program.hasAtomics = true;
  } else if (auto texelStore = dyn_cast<ImageStoreOp>(*op)) {
    Registers texel = {addRegister(), addRegister(), addRegister(),
                       addRegister()};
    addMoves(op, texel, getRegisters(texelStore.getTexel()));
    instruction.opcode = Opcode::ImageStore;
    instruction.a = texel.front();
  } else if (isa<ImageLoadOp>(*op)) {
    instruction.opcode = Opcode::ImageLoad;
  }
  memory.isUsed[llvm::to_underlying(access.kind)] = true;
  add(op, instruction);
}

void Compiler::compileMeeting(Operation *op) {
  Registers operands = getRegisters(op->getOperands()),
            results = getRegisters(op->getResults());
  operands.resize(std::max<size_t>(operands.size(), 2));
  results.resize(1);
  add(op, {Opcode::Meet, 1, results[0], operands[0], operands[1],
           static_cast<uint32_t>(program.meetings.size())});
  auto barrier = dyn_cast<BarrierOp>(op);
  auto combine = dyn_cast<CombineOp>(op);
  bool isWide = barrier && barrier.getScope() == Scope::Workgroup;
  program.meetings.push_back({op, isWide, tripCounters,
                              combine ? getCombiner(combine) : nullptr,
                              operands});
  program.hasSubgroupBarriers |= barrier && !isWide;
}

void Compiler::compilePrint(PrintOp op) {
  add(op, {.opcode = Opcode::Print,
           .weight = 1,
           .c = static_cast<uint32_t>(program.prints.size())});
  Print &print =
      program.prints.emplace_back(Print{output.numbers.lookup(op.getParts())});
  for (Value value : op.getValues())
    print.values.emplace_back(getRegister(value),
                              value.getType().getIntOrFloatBitWidth() == 64);
}

void Compiler::compileLookup(LookupOp op) {
  auto [table, isNew] = tables.try_emplace(op.getTable(), tables.size());
  if (isNew) {
    std::vector<Bits> &bits = program.tables.emplace_back();
    for (int64_t position : llvm::seq(op.getTable().size()))
      bits.push_back(op.getBits(position));
  }
  add(op, {Opcode::Lookup, 1, getRegister(op), getRegister(op.getIndex()), 0,
           table->second});
}

static bool isLegalType(Type type) {
  return isa<RefType>(type) || (isValueType(type) && !isComposite(type));
}

LogicalResult Compiler::compile(Operation *op) {
  auto refuse = [&] {
    return op->emitOpError("cannot be interpreted: it is not of the legal "
                           "form, or has no meaning in the interpreter");
  };
  if (!llvm::all_of(op->getResultTypes(), isLegalType))
    return refuse();
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return compileIf(branch);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return compileFor(loop);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return compileWhile(loop);

  if (Function function = getFunction(op)) {
    Registers operands = getRegisters(op->getOperands());
    operands.resize(3);
    add(op, {Opcode::Compute, 1, getRegister(op->getResult(0)), operands[0],
             operands[1], operands[2], function});
  } else if (auto access = dyn_cast<AccessOpInterface>(op)) {
    compileAccess(access);
  } else if (isa<BarrierOp, CombineOp, ShuffleOp, BallotOp, ElectOp>(op) ||
             isFragmentOp(op)) {
    compileMeeting(op);
  } else if (auto lookup = dyn_cast<LookupOp>(op)) {
    compileLookup(lookup);
  } else if (auto print = dyn_cast<PrintOp>(op)) {
    compilePrint(print);
  } else if (auto id = dyn_cast<IdOp>(op)) {
    add(op, {Opcode::Id, 1, getRegister(id), llvm::to_underlying(id.getKind()),
             id.getDimension()});
  } else if (auto length = dyn_cast<LengthOp>(op)) {
    add(op, {Opcode::Length, 1, getRegister(length),
             memories.lookup(length.getRoot()), length.getAxis() == Axis::Y});
  } else if (auto fence = dyn_cast<FenceOp>(op)) {
    add(op, {Opcode::Fence, 1, 0, llvm::to_underlying(fence.getScope()),
             llvm::to_underlying(fence.getSpaces())});
    program.hasFences = true;
  } else if (isa<SharedOp, VariableOp>(op)) {
    addMemory(op->getResult(0));
    if (isa<VariableOp>(op))
      add(op, {Opcode::Clear, 1, 0, memories.lookup(op->getResult(0))});
  } else if (!isa<arith::ConstantOp>(op)) {
    return refuse();
  }
  return success();
}

LogicalResult Compiler::compileKernel() {
  addConstants();
  for (Value parameter : program.kernel.getArguments())
    addMemory(parameter);
  if (failed(compile(program.kernel.front())))
    return failure();
  add(program.kernel.front().getTerminator(), {Opcode::Return});
  return success();
}

FailureOr<Program> Program::compile(FuncOp kernel) {
  narrowAccesses(kernel);
  Program program;
  program.kernel = kernel;
  if (failed(Compiler(program).compileKernel()))
    return failure();
  return program;
}
