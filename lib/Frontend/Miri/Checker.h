//===- Checker.h - Check a Miri program, and build its typed tree ---------===//
//
// A function's types depend on the side that it runs on, and its `forall`s on
// which of its arguments are resident, so it is checked once for each way that
// it is called. What has been reported has the invalid type, and nothing is
// said of anything that uses it.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_CHECKER_H
#define KERNEL_LIB_FRONTEND_MIRI_CHECKER_H

#include "Reporter.h"
#include "Tree.h"

namespace mlir::kernel::miri {

class Indexer;
using Nodes = SmallVector<Node *>;

class Checker {
public:
  /// `overrides` gives new initialisers to top-level constants.
  Checker(const File &file, Program &program, Reporter &reporter,
          llvm::StringMap<const Expression *> overrides)
      : file(file), program(program), types(program.types), reporter(reporter),
        overrides(std::move(overrides)) {}

  void checkProgram();

private:
  friend class Indexer;

  /// Bounds the recursion through expressions, constants, types and calls.
  static constexpr unsigned maxDepth = 900;

  /// Bounds a constant, and a struct, with all that they hold written out.
  static constexpr int64_t maxParts = 100000;

  /// These bound a whole program, in which each use of a constant and of a
  /// default argument is a copy.
  static constexpr uint64_t maxNodes = 2'000'000;
  static constexpr uint64_t maxStringBytes = 64 << 20;

  /// Where in a function the checker is.
  struct Context {
    Function *function = nullptr;
    Side side = Side::Host;
    /// The struct or class whose type parameters are in scope.
    TypeRef owner = nullptr;
    SmallVector<llvm::StringMap<Variable *>, 0> blocks;
    SmallVector<const Node *> loops;
    /// The enclosing `forall`: its body on the device, or else its inner loop.
    Function *deviceForall = nullptr;
    const Node *hostForall = nullptr;
    /// The deepest block outside the enclosing `forall`, and the same for a
    /// lambda; 0 if there is none.
    size_t forallDepth = 0;
    size_t lambdaDepth = 0;
    bool isInPass = false;
    bool isInResidentValue = false;
    bool isInConstant = false;
    llvm::MapVector<const Variable *, StringRef> moves;
  };

  struct Signature {
    SmallVector<TypeRef> parameters;
    TypeRef result = nullptr;
  };

  /// A number that may take the type that its place asks for.
  struct Literal {
    bool isDecimal = false;
    Wide integer = 0;
    double decimal = 0;
  };

  /// A parameter or a field, to the call that gives it a value.
  struct Slot {
    StringRef name;
    const Expression *defaultValue = nullptr;
  };

  struct Arguments {
    /// In the order of the slots.
    Nodes values;
    /// The slots in the order that their values were written.
    SmallVector<size_t> order;
  };

  struct GlobalConstant {
    const Statement *statement = nullptr;
    Variable *variable = nullptr;
    bool isStarted = false;
  };

  bool isOnDevice() const { return context.side == Side::Device; }
  bool isInGpuFunction() const;

  // Checker.cpp: nodes, errors and names.
  Node *make(Node::Kind kind, TypeRef type, StringRef text,
             ArrayRef<Node *> operands = {});
  Node *makeInvalid() { return make(Node::Invalid, types.invalid, {}); }
  Node *makeInteger(TypeRef type, Wide value, StringRef text);
  Node *makeRead(Variable *variable, StringRef text);
  Node *makeLet(Variable *variable, Node *value, StringRef text);
  Node *makeBinary(Operator op, Node *left, Node *right, StringRef text);
  Node *fold(Node *node);
  Variable *makeVariable(StringRef name, TypeRef type, Variable::Role role);
  /// Appends a statement that evaluates `value`, and gives a read of it.
  Node *hold(Node *value, Nodes &statements);
  Node *report(StringRef where, const std::string &message,
               ArrayRef<Note> notes = {});
  template <typename... Parts>
  Node *refuse(StringRef where, StringRef pattern, const Parts &...parts) {
    return report(where, phrase(pattern, parts...));
  }
  /// Whether the program is too deep or too large. It is refused once, and
  /// nothing more is checked.
  bool mustGiveUp(StringRef where);
  /// Counts a copy of the constant `value` against the program's limits.
  void countCopy(const Node &value);
  Variable *findLocal(StringRef name) const;
  Variable *findVariable(StringRef name);
  bool isDeclared(StringRef name);
  void declare(Variable *variable);
  Node *refuseName(StringRef name);
  static std::string suggest(StringRef name, ArrayRef<StringRef> candidates);

  // CheckDeclarations.cpp
  void collectDeclarations();
  void checkUse(const UseSyntax &use);
  void checkMain();
  void checkUnused(const FunctionSyntax &syntax);
  void checkPending();
  Variable *checkGlobal(GlobalConstant &constant);
  Variable *checkConstantDeclaration(const Statement &statement,
                                     const Expression &initializer);
  Node *checkConstant(const Expression &expression, TypeRef expected,
                      StringRef what);
  const Signature &getSignature(const FunctionSyntax &syntax,
                                TypeRef owner = nullptr);
  Function *createFunction(const FunctionSyntax &syntax, Side side,
                           TypeRef owner, uint64_t residents);
  /// Bit N of `residents` says that parameter N is given a resident value.
  Function *getInstance(const FunctionSyntax &syntax, Side side,
                        TypeRef owner = nullptr, uint64_t residents = 0,
                        StringRef callSite = {});
  void checkFunction(Function &function);
  void checkBody(Function &function, const Statements &body);
  Node *checkLambda(const Expression &lambda);

  // CheckTypes.cpp
  TypeRef resolve(const TypeSyntax &syntax);
  TypeRef resolveNamed(const TypeSyntax &syntax);
  TypeRef resolveLibrary(const TypeSyntax &syntax);
  TypeRef resolveData(const TypeSyntax &syntax);
  TypeRef resolveArray(const TypeSyntax &syntax);
  bool hasArgumentCount(const TypeSyntax &syntax, size_t count);
  TypeRef instantiate(const RecordSyntax &record, ArrayRef<TypeRef> arguments);
  void checkRecord(const RecordSyntax &record);
  bool admitOnDevice(TypeRef type, StringRef where);
  Node *fit(Node *value, TypeRef type, StringRef what);
  Node *convert(Node *value, TypeRef type);

  // CheckStatements.cpp
  Node *checkBlock(const Statements &body, bool givesResult = false);
  void checkStatement(const Statement &statement, Nodes &out, bool givesResult);
  void checkStatementByKind(const Statement &statement, Nodes &out,
                            bool givesResult);
  void checkBinding(const Statement &statement, Nodes &out);
  Node *checkAssignment(const Statement &statement);
  Node *checkPlace(const Expression &expression);
  Node *assign(Node *place, Operator op, const Expression &value,
               StringRef text);
  bool admitStore(const Node &place);
  Node *checkCondition(const Expression &expression, bool isNegated = false);
  Node *checkIf(const Statement &statement, bool givesResult);
  Node *checkReturn(const Statement &statement);
  Node *makeReturn(Node *value, StringRef text);
  Node *checkLoopExit(const Statement &statement);

  // CheckLoops.cpp
  Node *checkLoopBody(const Node *loop, function_ref<Node *()> check);
  Node *checkWhile(const Statement &statement);
  Node *checkRange(const Expression &expression);
  Node *checkFor(const Statement &statement, function_ref<Node *()> checkBody);
  /// `makeBody` takes the loop, and a read of the counter or the element.
  using BodyMaker = function_ref<Node *(const Node *, Node *)>;
  Node *makeCount(StringRef name, Node *range, StringRef text,
                  BodyMaker makeBody);
  Node *makeWalk(Node *sequence, StringRef text, BodyMaker makeBody);
  Node *makeRange(Node *end);

  // CheckExpressions.cpp
  /// `expected` only guides literals. The result may be void.
  Node *check(const Expression &expression, TypeRef expected = nullptr);
  Node *checkByKind(const Expression &expression, TypeRef expected);
  Node *requireData(Node *value);
  Node *checkData(const Expression &expression, TypeRef expected = nullptr);
  Node *checkAs(const Expression &expression, TypeRef type, StringRef what);
  /// As `check`, but a name gives its variable even if that is resident.
  Node *checkBase(const Expression &expression, TypeRef expected = nullptr);
  Node *checkName(const Expression &expression);
  std::optional<Literal> getLiteral(const Expression &expression);
  Node *checkLiteral(const Literal &literal, TypeRef expected, StringRef text);
  Node *checkFormat(const Expression &expression);
  Node *checkIndex(const Expression &base, const Expression &index,
                   StringRef text);
  Node *makeElement(Node *sequence, const Expression &index, StringRef text);
  static SmallVector<StringRef> getFieldNames(TypeRef type);
  Node *checkMember(const Expression &expression);
  Node *checkArray(const Expression &expression, TypeRef expected);
  Node *checkCollection(const Expression &expression, TypeRef expected);
  Node *checkConditional(const Expression &expression, TypeRef expected);
  Node *checkMatch(const Expression &expression, TypeRef expected);
  Node *checkArm(const MatchArm &arm, TypeRef expected);
  Node *checkPatterns(const MatchArm &arm, Node *subject);

  // CheckOperators.cpp
  Node *checkUnary(const Expression &expression, TypeRef expected);
  Node *checkCast(const Expression &expression);
  std::pair<Node *, Node *> checkOperands(const Expression &left,
                                          const Expression &right);
  Node *checkRightOperand(const Expression &right, const Node &left);
  Node *checkBinary(const Expression &expression);
  Node *checkLogic(const Expression &expression);
  Node *combine(Operator op, Node *left, Node *right, StringRef text);
  Node *combineVectors(Operator op, Node *left, Node *right, StringRef text);
  Node *compare(Operator op, Node *left, Node *right, StringRef text);
  bool admitDivisor(Operator op, const Expression &divisor);
  bool admitOperands(const Node &left, const Node &right, StringRef text);

  // CheckCalls.cpp
  Node *checkCall(const Expression &call, TypeRef expected);
  bool hasArgumentCount(const Expression &call, size_t count);
  using ArgumentChecker = function_ref<Node *(size_t, const Expression &)>;
  std::optional<Arguments> checkArguments(const Expression &call,
                                          ArrayRef<Slot> slots,
                                          ArgumentChecker checkArgument);
  std::optional<Arguments> checkArguments(const Expression &call,
                                          const FunctionSyntax &callee,
                                          ArgumentChecker checkArgument);
  Node *finishCall(Arguments arguments, Node *call);
  Node *checkFunctionCall(const Expression &call, const Node &callee,
                          Node *self = nullptr);
  Node *checkArgument(const Expression &argument,
                      const ParameterSyntax &parameter, TypeRef type);
  bool admitDeviceCall(const FunctionSyntax &callee, StringRef text);
  bool admitOutArguments(const FunctionSyntax &callee, ArrayRef<Node *> values);
  Node *checkConstruction(const Expression &call, TypeRef type);
  Node *checkRecordConstruction(const Expression &call, TypeRef type);
  Node *checkListConstruction(const Expression &call, TypeRef type);

  // CheckMethods.cpp
  Node *checkMethodCall(const Expression &call);
  Node *checkSequenceMethod(const Expression &call, Node *sequence);
  Node *checkSlice(const Expression &call, Node *sequence);
  Node *checkSearch(const Expression &call, Node *sequence);
  Node *checkReduce(const Expression &call, Node *sequence);
  Node *checkDeviceReduce(const Expression &call, Node *buffer,
                          const FunctionSyntax &fold);

  // CheckLibrary.cpp
  static SmallVector<StringRef> getMathNames();
  static SmallVector<StringRef> getLibraryNames();
  std::optional<Literal> findMathConstant(StringRef name);
  bool isImported(StringRef name) const;
  /// Null if the library has no such function.
  Node *checkLibraryCall(const Expression &call);
  Node *checkOutput(const Expression &call);
  Node *checkMath(const Expression &call, MathFunction function);
  Node *checkOrdering(const Expression &call, MathFunction function);
  Node *checkGeometry(const Expression &call, MathFunction function,
                      Node *first);
  Node *checkAtomic(const Expression &call, AtomicKind kind);

  // CheckPreconditions.cpp. A null claim has been reported.
  Node *checkAssume(const Expression &call);
  ClaimAttr refuseClaim(const Expression &expression);
  ClaimAttr checkClaim(const Expression &expression);
  ClaimAttr checkClaimAs(const Expression &expression, bool isTest);
  ClaimAttr checkClaimByKind(const Expression &expression);
  ClaimAttr checkClaimLeaf(const Expression &expression);
  ClaimAttr getClaimLeaf(const Node &node);
  ClaimAttr checkUnaryClaim(const Expression &expression);
  ClaimAttr checkBinaryClaim(const Expression &expression);
  ClaimAttr checkBitsClaim(const Expression &expression, bool asksIfZero);
  ClaimAttr checkCallClaim(const Expression &call);

  // CheckResidency.cpp
  Node *use(Variable *variable, StringRef text);
  Node *capture(Variable *variable, StringRef text);
  Variable *findResident(const Expression &expression) const;
  Node *readValue(Node *base);
  Node *copyBack(Node *resident);
  /// As `check`, where a resident array may be copied back.
  Node *checkCopy(const Expression &expression, TypeRef expected);
  void checkResidentBinding(const Statement &statement, TypeRef type,
                            Nodes &out);
  Node *makeResident(Node *value, TypeRef type, StringRef name);
  Node *checkResidentValue(const Expression &expression, TypeRef type,
                           StringRef name);
  Node *checkUpload(Node *target, const Statement &statement);
  std::optional<Mention> findHostTouch(const FunctionSyntax &function);
  bool admitBuffer(const FunctionSyntax &callee, const Node &argument,
                   StringRef call);

  // CheckKernels.cpp
  bool mentionsResident(const Statement &forall) const;
  Node *checkForall(const Statement &statement);
  Node *checkHostForall(const Statement &statement, ArrayRef<Node *> ranges,
                        size_t axis);
  Node *checkDeviceForall(const Statement &statement, ArrayRef<Node *> ranges);
  Node *checkPasses(const Statement &parent);
  Node *checkPass(const Statement &statement);
  bool namesFrame(const Expression &expression) const;
  SmallVector<std::pair<StringRef, TypeRef>> getFrameInputs() const;
  Node *checkFrameInput(const Expression &member);
  void checkKernelSignature(Function &kernel);
  Node *checkShared(const Statement &statement);
  bool namesKernelContext(const Expression &expression);
  bool namesWarp(const Expression &expression);
  Node *checkKernelMember(const Expression &member);
  Node *checkWarpMember(const Expression &member);
  Node *checkShuffle(const Expression &call);
  Node *checkBind(const Expression &call, const FunctionSyntax &callee);
  Node *checkLaunch(const Expression &call, Node *bound);
  Node *checkBlockShape(const Expression &expression);
  bool admitLaunchBuffer(const Node &argument, const Variable &parameter,
                         StringRef kernel);

  const File &file;
  Program &program;
  TypeTable &types;
  Reporter &reporter;
  llvm::StringMap<const Expression *> overrides;
  /// Null unless the checker runs for an editor.
  Indexer *indexer = nullptr;

  llvm::StringMap<const FunctionSyntax *> functions;
  llvm::StringMap<const RecordSyntax *> records;
  llvm::StringMap<GlobalConstant> constants;
  SmallVector<StringRef> importedMath;

  std::map<std::pair<const FunctionSyntax *, TypeRef>, Signature> signatures;
  std::map<std::tuple<const FunctionSyntax *, Side, TypeRef, uint64_t>,
           Function *>
      instances;
  SmallPtrSet<const FunctionSyntax *, 16> usedFunctions;
  /// Host functions wait here, so that their recursion is not the checker's.
  std::deque<Function *> pending;
  SmallPtrSet<TypeRef, 8> knownRecords;
  SmallVector<TypeRef> openRecords;

  Context context;
  unsigned depth = 0;
  uint64_t nodeCount = 0, stringBytes = 0;
  bool hasGivenUp = false;
};

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_CHECKER_H
