//===- CheckLibrary.cpp - Check calls of Miri's library -------------------===//

#include "Checker.h"

#include <numbers>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

namespace {
template <typename Meaning>
struct Entry {
  StringLiteral name;
  Meaning meaning;
  unsigned arity = 0;
};
} // namespace

static constexpr Entry<MathFunction> mathFunctions[] = {
    {"abs", MathFunction::Abs, 1},
    {"min", MathFunction::Min, 2},
    {"max", MathFunction::Max, 2},
    {"sqrt", MathFunction::Sqrt, 1},
    {"pow", MathFunction::Pow, 2},
    {"exp", MathFunction::Exp, 1},
    {"exp2", MathFunction::Exp2, 1},
    {"log", MathFunction::Log, 1},
    {"log2", MathFunction::Log2, 1},
    {"sin", MathFunction::Sin, 1},
    {"cos", MathFunction::Cos, 1},
    {"tan", MathFunction::Tan, 1},
    {"tanh", MathFunction::Tanh, 1},
    {"atan2", MathFunction::Atan2, 2},
    {"floor", MathFunction::Floor, 1},
    {"ceil", MathFunction::Ceil, 1},
    {"round", MathFunction::Round, 1},
    {"sign", MathFunction::Sign, 1},
    {"fract", MathFunction::Fract, 1},
    {"step", MathFunction::Step, 2},
    {"clamp", MathFunction::Clamp, 3},
    {"mix", MathFunction::Mix, 3},
    {"sigmoid", MathFunction::Sigmoid, 1},
    {"smoothstep", MathFunction::Smoothstep, 3},
    {"hash_u32", MathFunction::Hash, 1},
    {"value_noise", MathFunction::ValueNoise, 2},
    {"fbm", MathFunction::Fbm, 2},
    {"curl_noise_x", MathFunction::CurlNoiseX, 2},
    {"curl_noise_y", MathFunction::CurlNoiseY, 2}};

static constexpr Entry<double> mathConstants[] = {
    {"PI", std::numbers::pi},
    {"E", std::numbers::e},
    {"INF", std::numeric_limits<double>::infinity()}};

static constexpr Entry<MathFunction> vectorFunctions[] = {
    {"dot", MathFunction::Dot, 2},
    {"length", MathFunction::Length, 1},
    {"normalize", MathFunction::Normalize, 1},
    {"reflect", MathFunction::Reflect, 2},
    {"cross", MathFunction::Cross, 2}};

/// `min` and `max` become unsigned with their array.
static constexpr Entry<AtomicKind> atomicFunctions[] = {
    {"atomic_add", AtomicKind::Add, 3},
    {"atomic_sub", AtomicKind::Sub, 3},
    {"atomic_min", AtomicKind::MinS, 3},
    {"atomic_max", AtomicKind::MaxS, 3},
    {"atomic_and", AtomicKind::And, 3},
    {"atomic_or", AtomicKind::Or, 3},
    {"atomic_xor", AtomicKind::Xor, 3},
    {"atomic_exchange", AtomicKind::Exchange, 3},
    {"atomic_compare_exchange", AtomicKind::CompareExchange, 4}};

static constexpr Entry<Question> questions[] = {
    {"gpu_uploads", Question::Uploads},
    {"gpu_launches", Question::Launches},
    {"gpu_readbacks", Question::Readbacks},
    {"gpu_fences", Question::Fences},
    {"gpu_releases", Question::Releases},
    {"is_gpu_available", Question::Available}};

static constexpr Entry<Node::Kind> commands[] = {
    {"print", Node::Print, 1},       {"println", Node::Print, 1},
    {"eprint", Node::PrintError, 1}, {"eprintln", Node::PrintError, 1},
    {"panic", Node::Panic, 1},       {"gpu_reset_telemetry", Node::Reset, 0}};

template <typename Meaning, size_t Size>
static const Entry<Meaning> *find(const Entry<Meaning> (&table)[Size],
                                  StringRef name) {
  const auto *entry = llvm::find_if(
      table, [&](const auto &candidate) { return candidate.name == name; });
  return entry == std::end(table) ? nullptr : entry;
}

template <typename... Tables>
static SmallVector<StringRef> getNames(const Tables &...tables) {
  SmallVector<StringRef> names;
  auto add = [&](const auto &entry) { names.push_back(entry.name); };
  (llvm::for_each(tables, add), ...);
  return names;
}

SmallVector<StringRef> Checker::getMathNames() {
  return getNames(mathFunctions, mathConstants);
}

SmallVector<StringRef> Checker::getLibraryNames() {
  return getNames(vectorFunctions, atomicFunctions, questions, commands);
}

bool Checker::isImported(StringRef name) const {
  return llvm::is_contained(importedMath, name);
}

std::optional<Checker::Literal> Checker::findMathConstant(StringRef name) {
  const auto *constant = find(mathConstants, name);
  if (!constant || !isImported(name))
    return std::nullopt;
  return Literal{.isDecimal = true, .decimal = constant->meaning};
}

Node *Checker::checkLibraryCall(const Expression &call) {
  StringRef name = call.operands.front()->name;
  if (name == "assume")
    return checkAssume(call);
  // The `mix` of vectors needs no `use`.
  if (const auto *math = find(mathFunctions, name);
      math && (isImported(name) || name == "mix"))
    return hasArgumentCount(call, math->arity) ? checkMath(call, math->meaning)
                                               : makeInvalid();
  if (const auto *geometry = find(vectorFunctions, name))
    return hasArgumentCount(call, geometry->arity)
               ? checkGeometry(call, geometry->meaning,
                               checkData(*call.operands[1]))
               : makeInvalid();
  if (const auto *atomic = find(atomicFunctions, name))
    return hasArgumentCount(call, atomic->arity)
               ? checkAtomic(call, atomic->meaning)
               : makeInvalid();

  const auto *question = find(questions, name);
  if (!question && !find(commands, name))
    return nullptr;
  if (isOnDevice())
    return refuse(call.text,
                  "device code cannot call '{}'; store to a buffer, and let "
                  "the host do it",
                  name);
  if (!question)
    return checkOutput(call);
  Node *query = make(Node::Query,
                     question->meaning == Question::Available ? types.boolean
                                                              : types.integer,
                     call.text);
  query->question = question->meaning;
  return hasArgumentCount(call, 0) ? query : makeInvalid();
}

Node *Checker::checkOutput(const Expression &call) {
  StringRef name = call.operands.front()->name;
  const Entry<Node::Kind> &command = *find(commands, name);
  bool endsLine = name.ends_with("ln");
  if (!(endsLine && call.getArguments().empty()) &&
      !hasArgumentCount(call, command.arity))
    return makeInvalid();
  Node *output = make(command.meaning, types.none, call.text);
  for (const Expression *argument : call.getArguments()) {
    Node *text = checkData(*argument);
    if (!text->isInvalid() && text->type != types.string)
      return refuse(text->text,
                    "'{}' takes a String, and '{}' is {}; write f\"{{}}\"",
                    name, text->text, text->type, text->text);
    output->operands.push_back(text);
  }
  if (endsLine) {
    output->operands.push_back(make(Node::Constant, types.string, call.text));
    output->operands.back()->string = "\n";
    output->operands = {
        make(Node::Format, types.string, call.text, output->operands)};
  }
  return output;
}

//===----------------------------------------------------------------------===//
// Mathematics
//===----------------------------------------------------------------------===//

Node *Checker::checkOrdering(const Expression &call, MathFunction function) {
  Nodes arguments;
  if (function == MathFunction::Abs) {
    arguments = {checkData(*call.operands[1])};
  } else {
    auto [first, second] = checkOperands(*call.operands[1], *call.operands[2]);
    arguments = {first, second};
  }
  for (Node *argument : arguments) {
    if (argument->isInvalid())
      return argument;
    if (!argument->type->isNumber())
      return refuse(argument->text, "'{}' takes numbers, and '{}' is {}",
                    call.operands.front()->name, argument->text,
                    argument->type);
  }
  if (!admitOperands(*arguments.front(), *arguments.back(), call.text))
    return makeInvalid();
  TypeRef type = arguments.front()->type;
  TypeRef working = getWorkingType(type, arguments.back()->type, context.side);
  Node *result = make(Node::Math, working, call.text);
  result->math = function;
  for (Node *argument : arguments)
    result->operands.push_back(convert(argument, working));
  return convert(fold(result), type);
}

/// Vulkan has these for 16 and 32 bits alone.
static bool lacksDoubleForm(MathFunction function) {
  return (function >= MathFunction::Pow && function <= MathFunction::Atan2) ||
         function == MathFunction::Sigmoid;
}

Node *Checker::checkMath(const Expression &call, MathFunction function) {
  if (function <= MathFunction::Max)
    return checkOrdering(call, function);
  StringRef name = call.operands.front()->name;
  TypeRef type = function == MathFunction::Hash ? types.u32
                 : isOnDevice()                 ? nullptr
                                                : types.real;
  // Literals wait for the type of the other arguments.
  Nodes arguments;
  for (const Expression *argument : call.getArguments()) {
    Node *value = getLiteral(*argument) ? nullptr : checkData(*argument, type);
    if (value && value->isInvalid())
      return value;
    if (value && function == MathFunction::Mix && arguments.empty() &&
        value->type->is(DataType::Vector))
      return checkGeometry(call, function, value);
    if (value && !type && value->type->is(DataType::Float))
      type = value->type;
    arguments.push_back(value);
  }
  if (!isImported(name))
    return refuseName(name);
  if (!type)
    type = types.f32;
  for (auto [value, argument] : llvm::zip(arguments, call.getArguments())) {
    value = fit(value ? value : checkData(*argument, type), type,
                phrase("each argument of '{}'", name));
    if (value->isInvalid())
      return value;
  }
  if (isOnDevice() && type->getWidth(Side::Device) == 64 &&
      lacksDoubleForm(function))
    return refuse(call.text,
                  "'{}' of an f64 is not supported in device code, as Vulkan "
                  "has none; convert it with 'as f32'",
                  name);
  Node *result = make(Node::Math, type, call.text, arguments);
  result->math = function;
  return fold(result);
}

Node *Checker::checkGeometry(const Expression &call, MathFunction function,
                             Node *first) {
  StringRef name = call.operands.front()->name;
  TypeRef type = first->type;
  if (first->isInvalid())
    return first;
  if (!type->is(DataType::Vector) || !type->getElement()->is(DataType::Float))
    return refuse(first->text, "'{}' takes vectors of floats, and '{}' is {}",
                  name, first->text, type);
  if (function == MathFunction::Cross && type->length != 3)
    return refuse(first->text, "'cross' takes Vec3 values, and '{}' is {}",
                  first->text, type);
  Nodes arguments = {first};
  if (call.getArguments().size() > 1)
    arguments.push_back(checkAs(*call.operands[2], type,
                                phrase("each vector of this '{}'", name)));
  if (function == MathFunction::Mix)
    arguments.push_back(
        checkAs(*call.operands[3], type->getElement(), "the amount of 'mix'"));
  if (llvm::any_of(arguments, [](Node *value) { return value->isInvalid(); }))
    return makeInvalid();
  bool givesScalar =
      function == MathFunction::Dot || function == MathFunction::Length;
  Node *result = make(Node::Math, givesScalar ? type->getElement() : type,
                      call.text, arguments);
  result->math = function;
  return result;
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

Node *Checker::checkAtomic(const Expression &call, AtomicKind kind) {
  StringRef name = call.operands.front()->name;
  if (!isOnDevice())
    return refuse(call.text,
                  "'{}' is only for device code; call it in a 'gpu fn', or in "
                  "a 'forall' over a resident array",
                  name);
  Node *array = checkBase(*call.operands[1]);
  if (array->isInvalid())
    return array;
  if (!array->is(Node::Read) || !array->type->hasAtomics() ||
      !(array->variable->isBuffer() ||
        array->variable->role == Variable::Shared))
    return refuse(array->text,
                  "'{}' needs a buffer or shared array of Atomic<i32> or "
                  "Atomic<u32>, and '{}' is {}",
                  name, array->text, array->type);
  Node *element = makeElement(array, *call.operands[2], call.text);
  if (!admitStore(*element))
    return makeInvalid();
  Node *atomic = make(Node::Atomic, element->type, call.text, {element});
  for (const Expression *value : call.getArguments().drop_front(2))
    atomic->operands.push_back(checkAs(
        *value, element->type, phrase("an element of '{}'", array->text)));
  atomic->atomic = kind;
  if (!element->type->isSigned && kind == AtomicKind::MinS)
    atomic->atomic = AtomicKind::MinU;
  if (!element->type->isSigned && kind == AtomicKind::MaxS)
    atomic->atomic = AtomicKind::MaxU;
  return atomic;
}
