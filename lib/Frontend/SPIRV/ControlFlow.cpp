//===- ControlFlow.cpp - From structured blocks to scopes -----------------===//
//
// Vulkan's control flow is structured: a branch goes on within its construct,
// or to the merge or continue block of one around it. So each of those blocks
// ends a `kernel.scope`, and each block is emitted once, where it is first
// reached:
//
//   header: loop merge=M continue=C       scope M { loop {
//     ...  if (c) goto M                    scope C { ...  if (c) exit M
//     ...  goto C                                     ... }
//   C: ...  goto header                     ...  } }
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

/// Moves out of `scope` what comes before its first exit, and erases it if it
/// has none. Loops then have their tests where later passes look for them.
static void tighten(ScopeOp scope) {
  Block &body = *scope.getBody();
  llvm::SmallPtrSet<Operation *, 8> leaving;
  for (Operation *exit : scope.getLabel().getUsers())
    leaving.insert(body.findAncestorOpInBlock(*exit));
  auto first =
      llvm::find_if(body, [&](Operation &op) { return leaving.contains(&op); });
  scope->getBlock()->getOperations().splice(
      scope->getIterator(), body.getOperations(), body.begin(), first);
  if (leaving.empty())
    scope.erase();
}

/// Runs `body` in a scope that a branch to `label` leaves. Gives where control
/// goes on: at `label`, or nowhere if nothing leads there.
Id Emitter::within(Id label, Body body) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (nesting > maxNesting)
    fail("branches, loops and calls nest too deep here, or a function calls "
         "itself");
  if (isOver(nesting))
    return nowhere;
  auto scope = ScopeOp::create(builder);
  frame->targets.push_back({label, scope});
  {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(scope.getBody());
    body();
  }
  tighten(scope);
  return frame->targets.pop_back_val().isReached ? label : nowhere;
}

/// An arm that specialisation rules out is never read, so it may hold anything.
void Emitter::emitIf(Value condition, Body whenTrue, Body whenFalse) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (nesting > maxNesting)
    return fail("branches, loops and calls nest too deep here");
  if (matchPattern(condition, m_Constant()))
    return matchPattern(condition, m_One()) ? whenTrue() : whenFalse();
  auto branch =
      scf::IfOp::create(builder, use(condition), /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  for (auto [region, arm] :
       llvm::zip_equal(branch->getRegions(), std::array{whenTrue, whenFalse})) {
    builder.setInsertionPoint(region.front().getTerminator());
    builder.setLoc(branch.getLoc());
    arm();
  }
}

Emitter::Target *Emitter::findTarget(Id label) {
  isOver(frame->targets.size());
  for (Target &target : llvm::reverse(frame->targets))
    if (target.label == label)
      return &target;
  return nullptr;
}

/// Emits the blocks from `label` on, until one leaves the construct. It needs
/// no exit if it goes to `end`, which is what comes next.
void Emitter::follow(Id label, Id end) {
  while (label != nowhere && !isOver()) {
    if (Target *target = findTarget(label)) {
      target->isReached = true;
      if (label != end)
        ExitOp::create(builder, target->scope.getLabel());
      return;
    }
    auto block = frame->function.blocks.find(label);
    if (block == frame->function.blocks.end())
      return fail("%" + Twine(label) + " is not a block of this function");
    if (!frame->emitted.insert(label).second)
      return fail("this branch is not structured, as Vulkan demands; run "
                  "spirv-val on the module");
    label = block->second.continuation ? emitLoop(block->second)
                                       : emitBlock(block->second, end);
  }
}

Id Emitter::emitLoop(const BasicBlock &header) {
  setInstruction(header.getTerminator(), "the loop");
  return within(header.merge, [&] {
    builder.setInsertionPointToEnd(LoopOp::create(builder).getBody());
    within(header.label, [&] {
      auto emitBody = [&] {
        follow(emitBlock(header, header.continuation), header.continuation);
      };
      if (header.continuation == header.label)
        return emitBody();
      follow(within(header.continuation, emitBody), header.label);
    });
  });
}

// Phis

const Place &Emitter::getPhi(const Instruction &phi) {
  if (!frame->phis.contains(phi[1])) {
    const TypeInfo *type = module.findType(phi[0]);
    frame->phis[phi[1]] =
        createVariable(type ? *type : interface.getPlaceholder());
  }
  return frame->phis[phi[1]];
}

/// A block loads its phis first of all, so it does no harm to store those of a
/// successor that is not taken.
void Emitter::storePhis(const BasicBlock &from) {
  DenseSet<Id> seen;
  for (Id label : module.getSuccessors(from)) {
    auto block = frame->function.blocks.find(label);
    if (block == frame->function.blocks.end() || !seen.insert(label).second)
      continue;
    for (const Instruction &phi : block->second.instructions) {
      if (isOver(phi.size()) ||
          (phi.opcode != OpPhi && !module.isDebugInfo(phi)))
        break;
      for (size_t pair = 2; phi.opcode == OpPhi && pair < phi.size(); pair += 2)
        if (phi[pair + 1] == from.label) {
          Item value = get(phi[pair]);
          store(value, getPhi(phi));
        }
    }
  }
}

// Blocks

/// Gives the block that comes next, or nowhere.
Id Emitter::emitBlock(const BasicBlock &block, Id end) {
  for (const Instruction &instruction : block.instructions.drop_back()) {
    if (isOver())
      return nowhere;
    if (instruction.opcode != OpPhi) {
      emit(instruction);
      continue;
    }
    setInstruction(instruction);
    define(load(getPhi(instruction)));
  }
  setInstruction(block.getTerminator(), "the branch");
  storePhis(block);
  switch (current.opcode) {
  case OpBranch:
    return current[0];
  case OpBranchConditional:
    return emitBranch(block, end);
  case OpSwitch:
    return within(block.merge, [&] { emitSwitch(block); });
  case OpReturnValue:
    if (frame->result.memory)
      store(get(current[0]), frame->result);
    return returnLabel;
  case OpReturn:
    return returnLabel;
  case OpUnreachable:
    return nowhere;
  default:
    emitUnmodelled();
    return returnLabel;
  }
}

Id Emitter::emitBranch(const BasicBlock &block, Id end) {
  Value condition = getScalars(current[0], Domain::Bool, 1).front();
  Id whenTrue = current[1], whenFalse = current[2];
  if (matchPattern(condition, m_Constant()))
    whenTrue = whenFalse =
        matchPattern(condition, m_One()) ? whenTrue : whenFalse;
  auto emitBoth = [&](Id armEnd) {
    if (whenTrue == whenFalse)
      return follow(whenTrue, armEnd);
    emitIf(
        condition, [&] { follow(whenTrue, armEnd); },
        [&] { follow(whenFalse, armEnd); });
  };
  if (block.merge && !block.continuation)
    return within(block.merge, [&] { emitBoth(block.merge); });
  if (whenTrue == whenFalse)
    return whenTrue;
  // A branch with no merge leaves a construct on one side, and goes on.
  if (whenTrue != end && findTarget(whenTrue)) {
    emitIf(condition, [&] { follow(whenTrue, nowhere); }, [] {});
    return whenFalse;
  }
  if (whenFalse != end && findTarget(whenFalse)) {
    emitIf(condition, [] {}, [&] { follow(whenFalse, nowhere); });
    return whenTrue;
  }
  emitBoth(end);
  return nowhere;
}

// Switches

/// The case that the one at `start` falls into, or nowhere.
Id Emitter::findFallThrough(Id start, const DenseSet<Id> &cases) {
  llvm::SetVector<Id> reached;
  reached.insert(start);
  for (size_t next = 0; next < reached.size() && !isOver(); ++next) {
    auto block = frame->function.blocks.find(reached[next]);
    if (findTarget(reached[next]) || block == frame->function.blocks.end())
      continue;
    if (next != 0 && cases.contains(reached[next]))
      return reached[next];
    isOver(block->second.getTerminator().size());
    reached.insert_range(module.getSuccessors(block->second));
  }
  return nowhere;
}

/// Each case is a branch of its own. One that others fall into comes after
/// them, and is entered by their values too; whoever breaks has left the scope.
void Emitter::emitSwitch(const BasicBlock &block) {
  Value selector = getScalars(current[0], Domain::Integer, 1).front();
  SmallVector<std::pair<Id, uint64_t>> cases = module.getCases(current);
  Value no = getConstant(builder.getI1Type(), 0), isListed = no;
  llvm::MapVector<Id, Value> entered;
  auto enter = [&](Id label, Value condition) {
    Value &either = entered.try_emplace(label, no).first->second;
    either = apply(Operator::Or, either, condition);
  };
  for (auto [label, value] : llvm::drop_begin(cases)) {
    Value matches = apply(Operator::Equal, selector, value);
    isListed = apply(Operator::Or, isListed, matches);
    enter(label, matches);
  }
  enter(cases.front().first, apply(Operator::Xor, isListed, 1));

  DenseSet<Id> labels(llvm::from_range, llvm::make_first_range(entered)),
      fallenInto;
  DenseMap<Id, Id> successors;
  for (Id label : llvm::make_first_range(entered))
    if (!fallenInto.insert(successors[label] = findFallThrough(label, labels))
             .second &&
        successors[label] != nowhere)
      return fail("two cases of this switch fall into the same one");
  Location location = builder.getLoc();
  size_t emitted = 0;
  for (Id first : llvm::make_first_range(entered)) {
    Value condition = no;
    for (Id label = first; !fallenInto.contains(first) && label != nowhere;
         label = successors[label], ++emitted) {
      builder.setLoc(location);
      condition = apply(Operator::Or, use(condition), use(entered[label]));
      Id next = successors[label];
      emitIf(
          condition,
          [&] {
            if (next == nowhere)
              follow(label, block.merge);
            else
              within(next, [&] { follow(label, next); });
          },
          [] {});
    }
  }
  if (emitted != entered.size())
    fail("the cases of this switch fall into each other in a circle");
}

// Functions

void Emitter::emitFunction(Frame &callee) {
  llvm::SaveAndRestore saved(frame, &callee);
  within(returnLabel, [&] { follow(callee.function.entry, returnLabel); });
}

void Emitter::emitCall() {
  Instruction call = current;
  const Function *function = module.findFunction(getArgument(0));
  if (!function || function->entry == 0 ||
      function->parameters.size() != call.from(3).size())
    return fail(
        "this calls no function of the module with that many parameters");
  const TypeInfo &type = getResultType();
  Frame callee{*function, builder.getLoc(),
               type.kind == TypeInfo::Void ? Place() : createVariable(type)};
  for (auto [parameter, argument] :
       llvm::zip_equal(function->parameters, call.from(3)))
    if ((callee.items[parameter] = get(argument)).type !=
        module.findTypeOf(parameter))
      return fail("%" + Twine(argument) +
                  " has the wrong type for its parameter");
  emitFunction(callee);
  setInstruction(call);
  if (callee.result.memory && !isOver())
    define(load(callee.result));
}
