//===- Emitter.h - From one entry point to a kernel -------------*- C++ -*-===//
//
// Calls are inlined as they are met, so that each pointer has a known variable.
// A composite is the list of its scalars. A construct becomes a scope that
// branches exit, and a phi becomes a variable; legalisation builds the SSA
// anew.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_SPIRV_EMITTER_H
#define KERNEL_LIB_FRONTEND_SPIRV_EMITTER_H

#include "Interface.h"
#include "kernel/Frontend/Limits.h"

namespace mlir::kernel::reader {

using Scalars = SmallVector<Value, 4>;

/// Where a pointer points: the indices of its access chains, as SPIR-V has
/// them.
struct Place {
  const Memory *memory = nullptr;
  const TypeInfo *type = nullptr;
  SmallVector<Value, 4> path = {};
};

/// What an id stands for. A pointer or an image has a place. So has a large
/// value, and nothing changes what is there. Any other has its scalars.
struct Item {
  const TypeInfo *type = nullptr;
  Scalars scalars = {};
  Place place = {};
};

/// What an operand or a result must be made of.
enum class Domain {
  Any,
  Bool,
  Integer,
  Word,
  BoolOrInteger,
  Float,
  Single,
  /// That of the first operand.
  Same
};

/// Counts the ops, and gives each float op the freedom of its instruction.
struct OpListener : OperationBudget {
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override;

  arith::FastMathFlags freedom = arith::FastMathFlags::none;
};

class Emitter {
public:
  Emitter(const Module &module, Locator &locator, FuncOp kernel,
          Interface &interface, OpListener &listener);

  LogicalResult emit(const Function &entry);

  /// An op that a flaw in the module keeps from being made gives zeros, and the
  /// first flaw ends the reading.
  void fail(const Twine &message) { locator.fail(builder.getLoc(), message); }
  ImplicitLocOpBuilder &getBuilder() { return builder; }
  /// `value` as a constant of the type of `like`.
  Value createFloat(Value like, double value);

private:
  /// A block that a branch may leave a construct for.
  struct Target {
    Id label;
    ScopeOp scope;
    bool isReached = false;
  };
  /// One call of a function.
  struct Frame {
    const Function &function;
    /// Null for the entry point.
    LocationAttr call;
    Place result;
    DenseMap<Id, Item> items{};
    DenseMap<Id, Place> phis{};
    DenseSet<Id> emitted{};
    SmallVector<Target> targets = {};
  };
  /// Labels that no block has: the end of a function, and nowhere.
  static constexpr Id returnLabel = Id{1} << 32, nowhere = returnLabel + 1;
  using Body = function_ref<void()>;
  using Formula = function_ref<Value(ArrayRef<Value>)>;

  // Emitter.cpp
  bool isOver(uint64_t steps = 1);
  void setInstruction(const Instruction &instruction, const Twine &form = "");
  void emit(const Instruction &instruction);
  void dispatch();
  Id getArgument(unsigned index) const {
    return current[firstArgument + index];
  }
  const TypeInfo &getResultType();
  /// Makes `value` one that the op being made can use.
  Value use(Value value);
  Item get(Id id);
  Item getConstant(const Constant &constant);
  Value getConstant(Type type, uint64_t bits);
  Value getWord(uint32_t value) {
    return getConstant(builder.getI32Type(), value);
  }
  /// The scalars of a number, a vector or a matrix; or of a fragment, itself.
  /// If `count` is given, there are that many.
  Scalars getScalars(Id id, Domain domain,
                     std::optional<uint64_t> count = std::nullopt);
  Scalars getScalars(Id id, Type type, uint64_t count);
  /// An integer of any width, as a 32-bit one.
  Value getIndex(Id id);
  void define(Item item);
  void define(ArrayRef<Value> scalars) {
    define(Item{&getResultType(), Scalars(scalars)});
  }
  static bool isLarge(const TypeInfo &type) { return type.scalarCount > 256; }
  static SmallVector<Type> getScalarTypes(const TypeInfo &type);

  // Unmodelled.cpp
  void emitUnmodelled(const Twine &feature = "");
  void addReachable(Id id, llvm::SetVector<Value> &inputs, bool &acts);
  void addRoots(std::optional<Space> space, llvm::SetVector<Value> &inputs);
  Item createUnknown(const TypeInfo &type, Value seed);
  bool usesUnmodelledType();

  // ControlFlow.cpp
  void emitFunction(Frame &callee);
  void emitCall();
  Id within(Id label, Body body);
  void emitIf(Value condition, Body whenTrue, Body whenFalse);
  Target *findTarget(Id label);
  void follow(Id label, Id end);
  Id emitLoop(const BasicBlock &header);
  Id emitBlock(const BasicBlock &block, Id end);
  Id emitBranch(const BasicBlock &block, Id end);
  void emitSwitch(const BasicBlock &block);
  Id findFallThrough(Id start, const DenseSet<Id> &cases);
  const Place &getPhi(const Instruction &phi);
  void storePhis(const BasicBlock &from);

  // Memory.cpp
  bool emitMemoryOp();
  Place createVariable(const TypeInfo &type, StringRef name = "");
  Place declare(const Instruction &variable);
  Place getPlace(Id pointer);
  Place getPart(Place place, Value index);
  void emitLoad();
  void emitStore();
  void emitAccessChain();
  void emitArrayLength();
  void noteAccess(const Place &place, unsigned maskOperand);
  void forEachScalar(const Place &place,
                     function_ref<void(const Place &)> visit);
  void copy(const Place &from, const Place &to);
  Item load(const Place &place);
  void store(const Item &value, const Place &place);

  // Accesses.cpp
  struct Address {
    Value root;
    SmallVector<Value> indices;
  };
  Address getAddress(const Place &place);
  Address getFlatAddress(const Place &place);
  Value loadScalar(const Place &place);
  void storeScalar(Value value, const Place &place);
  Value loadBuiltIn(const Place &place);
  Value getLaneMask(spv::BuiltIn mask, unsigned position);
  Value loadFromTable(const Place &place);

  // Composites.cpp
  bool emitCompositeOp();
  void emitConstruct();
  void emitExtractOrInsert();
  void emitShuffle();
  void emitSelect();
  void emitDynamicComponent();
  Value selectAmong(ArrayRef<Value> values, Value index);

  // Arithmetic.cpp
  bool emitArithmetic();
  bool emitIntegerOp();
  bool emitFloatOp();
  bool emitConversion();
  void emitBitField();
  void emitExtended();
  void emitIntegerDot();
  void emitBitcast();
  /// Gives each scalar of the result from those of the operands. One scalar
  /// serves for all.
  void map(Domain result, ArrayRef<Domain> operands, Formula formula);
  Type getResultScalar();
  Value apply(Operator which, Value lhs, Value rhs);
  Value apply(Operator which, Value lhs, uint64_t rhs) {
    return apply(which, lhs, getConstant(lhs.getType(), rhs));
  }
  Value choose(Value condition, Value whenTrue, Value whenFalse) {
    return builder.createOrFold<arith::SelectOp>(condition, whenTrue,
                                                 whenFalse);
  }
  Value resize(Value integer, Type type, bool isSigned = false);
  /// The same bits, low ones first, as scalars of `type`.
  Scalars reinterpret(ArrayRef<Value> scalars, Type type);

  // Matrices.cpp
  bool emitMatrixOp();
  void emitProduct();
  void emitInverse(bool onlyDeterminant);

  // Library.cpp
  void emitLibraryCall();
  bool emitElementary(unsigned function);
  bool emitIntegerFunction(unsigned function);
  bool emitGeometry(unsigned function);
  bool emitPacking(unsigned function);
  void emitNormalized(bool packs, bool isSigned, unsigned count);
  bool emitSplitting(unsigned function);
  std::pair<Value, Value> splitExponent(Value number);
  Value scaleByExponent(Value number, Value exponent);

  // Synchronization.cpp
  bool emitSynchronization();
  void emitControlBarrier();
  void emitMemoryBarrier();
  void emitAtomic(AtomicKind kind);

  // Subgroups.cpp
  bool emitSubgroupOp();
  bool emitVote();
  void emitAllEqual();
  bool emitExchange();
  void emitCombine(Combiner combiner);
  Value getFirstLane();
  Value findBit(ValueRange words, bool isHighest);

  // Images.cpp
  bool emitImageOp();
  Scalars getTexelPlace(const Memory &image);

  // Fragments.cpp
  bool emitFragmentOp();
  Value getFragment(Id id);
  void emitTile();
  void emitFragmentProduct();
  void mapFragments(ArrayRef<Scalars> operands, Formula formula);

  const Module &module;
  Locator &locator;
  FuncOp kernel;
  Interface &interface;
  OpListener &listener;
  ImplicitLocOpBuilder builder;
  Instruction current;
  /// Where the operands start that are neither the result nor a choice of op.
  unsigned firstArgument = 0;
  Frame *frame = nullptr;
  DenseMap<Id, Item> globals;
  std::deque<Memory> memories;
  std::deque<Constant> ownConstants;
  DenseMap<Attribute, Value> constants;
  DenseMap<std::pair<const Constant *, Type>, DenseElementsAttr> tables;
  /// The variable that holds a value, for those who cannot see it.
  DenseMap<Value, Value> spills;
  static constexpr unsigned maxNesting = 900;
  unsigned nesting = 0;
  uint64_t stepsLeft = 20'000'000;
};

} // namespace mlir::kernel::reader

#endif // KERNEL_LIB_FRONTEND_SPIRV_EMITTER_H
