//===- Emitter.cpp - From the typed tree to the kernel dialect ------------===//
//
// A reference's type names its memory space, so a function is emitted once for
// each list of argument types that it is called with.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

#include "Arithmetic.h"
#include "Problems.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Frontend/Limits.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

namespace {

class Emitter {
public:
  Emitter(llvm::SourceMgr &source, ModuleOp module)
      : source(source), builder(module.getContext(), &budget), symbols(module) {
  }

  LogicalResult emitAll(const std::deque<Routine> &shaders);

private:
  using Kind = Expr::Kind;

  struct Place {
    Value root;
    SmallVector<Value> path = {};
  };

  /// Where an exit goes, and where it leaves its value.
  struct Target {
    Value label;
    Value result;
  };

  Location locate(const Form &form);
  /// The same, with the user's words for passes to quote.
  Location describe(const Form &form);

  void emitShader(const Routine &shader, FuncOp kernel);
  void emitFunction(const Routine &routine, func::FuncOp function);
  func::FuncOp getFunction(const Routine &routine, TypeRange arguments);

  /// Gives null if `expr` gives no value.
  Value emit(const Expr &expr);
  SmallVector<Value> emitEach(ArrayRef<Expr *> exprs);
  SmallVector<Value> emitScalars(const Expr &expr);
  /// A value that is no place is first put in a variable.
  Place emitPlace(const Expr &expr);
  Value createVariable(const Form &form, ExprType type);
  Value load(const Expr &expr, const Place &place);
  void store(const Expr &expr, Value value, const Place &place);
  /// Puts the value of `expr` in a new variable.
  Value emitVariable(const Form &name, const Expr &expr);
  void fill(const Expr &expr, Value element, Place place);
  /// Evaluates `expr`, and stores its value in `result` if that is not null.
  void emitInto(const Expr &expr, Value result);

  Value emitLiteral(const Expr &expr);
  /// Of any integer type, as a word.
  Value emitIndex(const Expr &expr);
  Value emitZero(const Expr &expr);
  Value emitPart(const Expr &expr);
  Value emitIf(const Expr &expr);
  Value emitBlock(const Expr &expr);
  Value emitCall(const Expr &expr);
  Value emitSplice(const Expr &expr);
  Value emitLength(const Expr &expr);
  Value emitId(const Expr &expr);
  Value emitAtomic(const Expr &expr);
  Value emitUniformLoad(const Expr &expr);
  Value emitSubgroupOperation(const Expr &expr);
  Value emitTexelAccess(const Expr &expr);
  Value emitPrint(const Expr &expr);

  llvm::SourceMgr &source;
  OperationBudget budget;
  OpBuilder builder;
  SymbolTable symbols;
  StringRef owner;
  DenseMap<const Form *, LocationAttr> positions;
  /// A temporary's value, or any other variable's reference.
  DenseMap<const Variable *, Value> variables;
  DenseMap<const Label *, Target> targets;
  DenseMap<std::pair<const Routine *, Type>, func::FuncOp> functions;
  std::deque<std::pair<const Routine *, func::FuncOp>> pending;
};

} // namespace

static std::string getLowerName(const Form &form) {
  return form.isSymbol() ? StringRef(form.name).lower() : "temporary";
}

Location Emitter::locate(const Form &form) {
  LocationAttr &position = positions[&form];
  if (!position)
    position = kernel::locate(source, builder.getContext(), form.text);
  return position;
}

Location Emitter::describe(const Form &form) {
  return withOrigin(locate(form), phrase(form), owner);
}

//===----------------------------------------------------------------------===//
// Shaders and functions
//===----------------------------------------------------------------------===//

void Emitter::emitShader(const Routine &shader, FuncOp kernel) {
  owner = shader.name->name;
  builder.setInsertionPointToStart(&kernel.front());
  for (const Variable *parameter : shader.parameters) {
    std::string name = getLowerName(*parameter->form);
    Location location = describe(*parameter->form);
    if (parameter->kind == Variable::Kind::Shared) {
      variables[parameter] =
          SharedOp::create(builder, location, name, parameter->type.get());
      continue;
    }
    Space space = parameter->kind == Variable::Kind::Buffer  ? Space::Storage
                  : parameter->kind == Variable::Kind::Image ? Space::Image
                                                             : Space::Uniform;
    variables[parameter] = kernel.addParameter(
        name,
        RefType::get(parameter->type.get(), space, !parameter->isWritable),
        location, parameter->set);
  }
  for (PreconditionAttr stated : shader.preconditions)
    addPrecondition(kernel, stated.getClaim(), stated.getText());
  emit(*shader.body);
}

func::FuncOp Emitter::getFunction(const Routine &routine, TypeRange arguments) {
  SmallVector<Type, 1> results;
  if (routine.body->type.isData())
    results.push_back(getValueType(routine.body->type.get()));
  FunctionType type = builder.getFunctionType(arguments, results);
  func::FuncOp &function = functions[{&routine, type}];
  if (!function) {
    function = func::FuncOp::create(locate(*routine.name),
                                    getLowerName(*routine.name), type);
    function.setPrivate();
    symbols.insert(function);
    pending.emplace_back(&routine, function);
  }
  return function;
}

void Emitter::emitFunction(const Routine &routine, func::FuncOp function) {
  owner = routine.name->name;
  builder.setInsertionPointToStart(function.addEntryBlock());
  for (auto [parameter, argument] :
       llvm::zip_equal(routine.parameters, function.getArguments())) {
    Value place = argument;
    if (parameter->kind != Variable::Kind::Reference) {
      place = createVariable(*parameter->form, parameter->type);
      StoreOp::create(builder, describe(*parameter->form), argument, place,
                      ValueRange());
    }
    variables[parameter] = place;
  }
  Value result = emit(*routine.body);
  func::ReturnOp::create(builder, locate(*routine.name),
                         function.getNumResults() ? ValueRange(result)
                                                  : ValueRange());
}

LogicalResult Emitter::emitAll(const std::deque<Routine> &shaders) {
  // Kernels take their names first, so that a function of the same name yields.
  SmallVector<FuncOp> kernels;
  for (const Routine &shader : shaders) {
    owner = shader.name->name;
    Location location =
        withOrigin(withNotation(locate(*shader.name), Notation::Lisp),
                   phrase(*shader.name), owner);
    kernels.push_back(FuncOp::create(
        builder, location, getLowerName(*shader.name), shader.workgroupSize,
        shader.stage.value_or(Stage::Compute)));
    symbols.insert(kernels.back());
  }
  for (auto [shader, kernel] : llvm::zip_equal(shaders, kernels))
    emitShader(shader, kernel);
  for (; !pending.empty(); pending.pop_front())
    emitFunction(*pending.front().first, pending.front().second);
  return failure(budget.isSpent());
}

Value Emitter::emitCall(const Expr &expr) {
  const Routine &callee = *expr.get<Routine *>();
  SmallVector<Value> arguments;
  for (auto [parameter, operand] :
       llvm::zip_equal(callee.parameters, expr.operands)) {
    if (parameter->kind != Variable::Kind::Reference) {
      arguments.push_back(emit(*operand));
      continue;
    }
    auto [root, path] = emitPlace(*operand);
    arguments.push_back(
        path.empty()
            ? root
            : ViewOp::create(builder, describe(*operand->form), root, path));
  }
  auto call = func::CallOp::create(builder, describe(*expr.form),
                                   getFunction(callee, ValueRange(arguments)),
                                   arguments);
  return call.getNumResults() ? call.getResult(0) : Value();
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

Value Emitter::createVariable(const Form &form, ExprType type) {
  if (!type.isData())
    return {};
  return VariableOp::create(builder, describe(form), getLowerName(form),
                            type.get());
}

Value Emitter::load(const Expr &expr, const Place &place) {
  if (!place.root || !expr.type.isData())
    return {};
  return LoadOp::create(builder, describe(*expr.form), place.root, place.path,
                        expr.isUnchecked);
}

void Emitter::store(const Expr &expr, Value value, const Place &place) {
  StoreOp::create(builder, describe(*expr.form), value, place.root, place.path,
                  expr.isUnchecked);
}

void Emitter::fill(const Expr &expr, Value element, Place place) {
  if (expr.kind != Kind::Fill)
    return store(expr, element, place);
  OpBuilder::InsertionGuard guard(builder);
  Location location = describe(*expr.form);
  int64_t length = getPartCount(expr.type.get());
  place.path.emplace_back();
  // Constant indices let a short array live in registers.
  if (constexpr int64_t fewScalars = 32;
      getScalarCount(expr.type.get()) <= fewScalars) {
    for (int64_t index : llvm::seq(length)) {
      place.path.back() = createI32(builder, location, index);
      fill(*expr.operands.front(), element, place);
    }
    return;
  }
  auto bounds = llvm::map_to_vector(
      std::array<int64_t, 3>{0, length, 1},
      [&](int64_t bound) { return createI32(builder, location, bound); });
  auto loop =
      scf::ForOp::create(builder, location, bounds[0], bounds[1], bounds[2]);
  builder.setInsertionPointToStart(loop.getBody());
  place.path.back() = loop.getInductionVar();
  fill(*expr.operands.front(), element, place);
}

Value Emitter::emitVariable(const Form &name, const Expr &expr) {
  if (expr.kind == Kind::Zero)
    return createVariable(name, expr.type);
  const Expr *element = &expr;
  while (element->kind == Kind::Fill)
    element = element->operands.front();
  Value value = emit(*element);
  Value variable = createVariable(name, expr.type);
  if (element == &expr)
    StoreOp::create(builder, describe(name), value, variable, ValueRange());
  else
    fill(expr, value, {variable});
  return variable;
}

Emitter::Place Emitter::emitPlace(const Expr &expr) {
  if (expr.kind == Kind::Part) {
    Place place = emitPlace(*expr.operands[0]);
    place.path.push_back(emitIndex(*expr.operands[1]));
    return place;
  }
  if (expr.getRoot())
    return {variables.lookup(expr.get<Variable *>())};
  return {emitVariable(*expr.form, expr)};
}

Value Emitter::emitPart(const Expr &expr) {
  const Expr &composite = *expr.operands[0], &index = *expr.operands[1];
  int64_t position = index.kind == Kind::Integer
                         ? std::clamp<Exact>(index.get<Exact>(), -1, INT32_MAX)
                         : -1;
  if (expr.getRoot() || position < 0 ||
      position >= getPartCount(composite.type.get()))
    return load(expr, emitPlace(expr));
  if (composite.kind == Kind::Id)
    return IdOp::create(builder, describe(*composite.form),
                        composite.get<IdKind>(), position);
  return ExtractOp::create(builder, locate(*expr.form), emit(composite),
                           position);
}

Value Emitter::emitLength(const Expr &expr) {
  const Expr &operand = *expr.operands.front();
  Place place = emitPlace(operand);
  Location location = describe(*expr.form);
  if (operand.type.isData())
    return createI32(builder, location, getPartCount(operand.type.get()));
  if (operand.type.as<ArrayType>())
    return builder.createOrFold<LengthOp>(location, place.root);
  return createFromScalars(
      builder, location, expr.type.get(),
      {LengthOp::create(builder, location, place.root, 0U),
       LengthOp::create(builder, location, place.root, 1U)});
}

//===----------------------------------------------------------------------===//
// Control
//===----------------------------------------------------------------------===//

void Emitter::emitInto(const Expr &expr, Value result) {
  Value value = emit(expr);
  if (result && !expr.type.isNever())
    store(expr, value, {result});
}

Value Emitter::emitIf(const Expr &expr) {
  Value test = emit(*expr.operands[0]);
  Value result = createVariable(*expr.form, expr.type);
  const Expr &otherwise = *expr.operands[2];
  bool hasElse =
      otherwise.kind != Kind::Sequence || !otherwise.operands.empty();
  auto branch = scf::IfOp::create(builder, describe(*expr.form), test, hasElse);
  builder.setInsertionPointToStart(branch.thenBlock());
  emitInto(*expr.operands[1], result);
  if (hasElse) {
    builder.setInsertionPointToStart(branch.elseBlock());
    emitInto(otherwise, result);
  }
  builder.setInsertionPointAfter(branch);
  return load(expr, {result});
}

Value Emitter::emitBlock(const Expr &expr) {
  Value result = createVariable(*expr.form, expr.type);
  auto scope = ScopeOp::create(builder, describe(*expr.form));
  targets[expr.get<Label *>()] = {scope.getLabel(), result};
  builder.setInsertionPointToStart(scope.getBody());
  emitInto(*expr.operands.front(), result);
  builder.setInsertionPointAfter(scope);
  return load(expr, {result});
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

SmallVector<Value> Emitter::emitEach(ArrayRef<Expr *> exprs) {
  SmallVector<Value> values;
  for (const Expr *expr : exprs)
    values.push_back(emit(*expr));
  return values;
}

SmallVector<Value> Emitter::emitScalars(const Expr &expr) {
  return createScalars(builder, locate(*expr.form), emit(expr));
}

Value Emitter::emitLiteral(const Expr &expr) {
  Type type = getValueType(expr.type.get());
  TypedAttr value;
  if (expr.kind == Kind::Integer)
    value = builder.getIntegerAttr(
        type, APInt(64, static_cast<uint64_t>(expr.get<Exact>()))
                  .trunc(expr.type.getWidth()));
  else
    value = builder.getFloatAttr(type, type.isF32() ? expr.get<Real>().single
                                                    : expr.get<Real>().wide);
  return arith::ConstantOp::create(builder, locate(*expr.form), value);
}

Value Emitter::emitIndex(const Expr &expr) {
  Value index = emit(expr);
  return createSaturated(builder, locate(*expr.form), index,
                         expr.type.hasUnsigned(), builder.getI32Type());
}

Value Emitter::emitZero(const Expr &expr) {
  if (expr.type.isScalar())
    return createZero(builder, locate(*expr.form),
                      getValueType(expr.type.get()));
  return load(expr, emitPlace(expr));
}

Value Emitter::emitSplice(const Expr &expr) {
  Location location = locate(*expr.form);
  Type type = expr.type.get();
  SmallVector<Value> scalars;
  for (const Expr *part : expr.operands)
    scalars.append(emitScalars(*part));
  if (scalars.size() == 1) {
    // One scalar fills a vector, and a matrix's diagonal.
    Value scalar = scalars.front();
    size_t stride = isa<MatrixType>(type) ? getPartCount(type) + 1 : 1;
    scalars.assign(
        getScalarCount(type),
        stride == 1 ? scalar : createZero(builder, location, scalar.getType()));
    for (size_t index = 0; index < scalars.size(); index += stride)
      scalars[index] = scalar;
  }
  return createFromScalars(builder, location, type, scalars);
}

Value Emitter::emitId(const Expr &expr) {
  Location location = describe(*expr.form);
  if (expr.type.isScalar())
    return IdOp::create(builder, location, expr.get<IdKind>());
  SmallVector<Value> components;
  for (unsigned axis : llvm::seq<unsigned>(getPartCount(expr.type.get())))
    components.push_back(
        expr.kind == Kind::Id
            ? IdOp::create(builder, location, expr.get<IdKind>(), axis)
                  .getResult()
            : Value(FragCoordOp::create(builder, location,
                                        static_cast<Axis>(axis))));
  return createFromScalars(builder, location, expr.type.get(), components);
}

Value Emitter::emitAtomic(const Expr &expr) {
  auto [root, path] = emitPlace(*expr.operands.front());
  SmallVector<Value> values = emitEach(ArrayRef(expr.operands).drop_front());
  auto kind = expr.get<AtomicKind>();
  if (expr.operands.front()->type.hasUnsigned() &&
      (kind == AtomicKind::MinS || kind == AtomicKind::MaxS))
    kind = kind == AtomicKind::MinS ? AtomicKind::MinU : AtomicKind::MaxU;
  return AtomicOp::create(builder, describe(*expr.form), kind, root, path,
                          values, expr.isUnchecked);
}

Value Emitter::emitUniformLoad(const Expr &expr) {
  auto [root, path] = emitPlace(*expr.operands.front());
  Location location = describe(*expr.form);
  BarrierOp::create(builder, location);
  Value value = LoadOp::create(builder, location, root, path, expr.isUnchecked,
                               /*uniform=*/true);
  BarrierOp::create(builder, location);
  return value;
}

Value Emitter::emitSubgroupOperation(const Expr &expr) {
  Location location = describe(*expr.form);
  SmallVector<Value> scalars = emitScalars(*expr.operands.front());
  if (expr.kind == Kind::Ballot) {
    scalars = BallotOp::create(builder, location, scalars.front()).getResults();
  } else if (expr.kind == Kind::Shuffle) {
    Value selector = emitIndex(*expr.operands.back());
    for (Value &scalar : scalars)
      scalar = ShuffleOp::create(builder, location, expr.get<ShuffleKind>(),
                                 scalar, selector);
  } else {
    auto [range, combiner] = expr.get<Combination>();
    if (expr.type.hasUnsigned() && combiner != Combiner::Add)
      combiner = combiner == Combiner::MinS ? Combiner::MinU : Combiner::MaxU;
    for (Value &scalar : scalars)
      scalar = CombineOp::create(builder, location, range, combiner, scalar);
  }
  return createFromScalars(builder, location, expr.type.get(), scalars);
}

Value Emitter::emitTexelAccess(const Expr &expr) {
  Location location = describe(*expr.form);
  Value image = emitPlace(*expr.operands[0]).root;
  SmallVector<Value> position = emitScalars(*expr.operands[1]);
  if (expr.kind == Kind::ImageLoad)
    return createFromScalars(builder, location, expr.type.get(),
                             ImageLoadOp::create(builder, location, image,
                                                 position, expr.isUnchecked)
                                 .getTexel());
  ImageStoreOp::create(builder, location, image, position,
                       emitScalars(*expr.operands[2]), expr.isUnchecked);
  return {};
}

Value Emitter::emitPrint(const Expr &expr) {
  SmallVector<Attribute> parts;
  SmallVector<Value> values;
  auto addText = [&](StringRef text) {
    if (!text.empty())
      parts.push_back(builder.getStringAttr(text));
  };
  const Texts &texts = *expr.get<Texts *>();
  for (auto [text, operand] : llvm::zip(texts, expr.operands)) {
    SmallVector<Value> scalars = emitScalars(*operand);
    for (size_t position : llvm::seq(scalars.size())) {
      addText(position == 0 ? StringRef(text) : " ");
      parts.push_back(
          TypeAttr::get(getScalarType(operand->type.get(), position)));
    }
    values.append(scalars);
  }
  addText(texts.back());
  PrintOp::create(builder, describe(*expr.form), builder.getArrayAttr(parts),
                  values);
  return {};
}

Value Emitter::emit(const Expr &expr) {
  const Form &form = *expr.form;
  if (budget.isSpent())
    return load(expr, {createVariable(form, expr.type)});
  switch (expr.kind) {
  case Kind::Integer:
  case Kind::Float:
    return emitLiteral(expr);
  case Kind::Zero:
    return emitZero(expr);
  case Kind::Variable:
    return expr.getRoot() ? load(expr, emitPlace(expr))
                          : variables.lookup(expr.get<Variable *>());
  case Kind::Fill:
    return load(expr, emitPlace(expr));
  case Kind::Part:
    return emitPart(expr);
  case Kind::Bind: {
    const auto *variable = expr.get<Variable *>();
    Value value = variable->kind == Variable::Kind::Temporary
                      ? emit(*expr.operands.front())
                      : emitVariable(form, *expr.operands.front());
    variables[variable] = value;
    return {};
  }
  case Kind::Assign: {
    Place place = emitPlace(*expr.operands[0]);
    Value value = emit(*expr.operands[1]);
    store(expr, value, place);
    return value;
  }
  case Kind::Sequence: {
    SmallVector<Value> values = emitEach(expr.operands);
    return expr.type.isData() ? values.back() : Value();
  }
  case Kind::If:
    return emitIf(expr);
  case Kind::Block:
    return emitBlock(expr);
  case Kind::Exit: {
    Target target = targets.lookup(expr.get<Label *>());
    emitInto(*expr.operands.front(), target.result);
    ExitOp::create(builder, describe(form), target.label);
    return {};
  }
  case Kind::Loop: {
    auto loop = LoopOp::create(builder, describe(form));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    emitEach(expr.operands);
    return {};
  }
  case Kind::Call:
    return emitCall(expr);
  case Kind::Primitive:
    return createPrimitive(builder, locate(form), expr,
                           emitEach(expr.operands));
  case Kind::Splice:
    return emitSplice(expr);
  case Kind::Compose:
    return ComposeOp::create(builder, locate(form), expr.type.get(),
                             emitEach(expr.operands));
  case Kind::Length:
    return emitLength(expr);
  case Kind::Id:
  case Kind::FragCoord:
    return emitId(expr);
  case Kind::Barrier:
    BarrierOp::create(builder, describe(form), expr.get<Ordering>().scope,
                      expr.get<Ordering>().spaces);
    return {};
  case Kind::Fence:
    FenceOp::create(builder, describe(form), expr.get<Ordering>().scope,
                    expr.get<Ordering>().spaces);
    return {};
  case Kind::Atomic:
    return emitAtomic(expr);
  case Kind::UniformLoad:
    return emitUniformLoad(expr);
  case Kind::Combine:
  case Kind::Shuffle:
  case Kind::Ballot:
    return emitSubgroupOperation(expr);
  case Kind::Elect:
    return ElectOp::create(builder, describe(form));
  case Kind::ImageLoad:
  case Kind::ImageStore:
    return emitTexelAccess(expr);
  case Kind::Print:
    return emitPrint(expr);
  }
  llvm_unreachable("every kind of node is handled");
}

OwningOpRef<ModuleOp> clsl::emitShaders(const std::deque<Routine> &shaders,
                                        llvm::SourceMgr &source,
                                        MLIRContext *context) {
  StringRef text = source.getMemoryBuffer(source.getMainFileID())->getBuffer();
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(locate(source, context, text.take_front(0)));
  if (failed(Emitter(source, *module).emitAll(shaders)))
    return {};
  return module;
}
