//===- ModuleEmitter.cpp - Lay out the module of a Miri program -----------===//

#include "HostEmitter.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

static std::string claimName(llvm::StringSet<> &taken,
                             const std::string &stem) {
  std::string name = stem;
  for (unsigned number = 2; !taken.insert(name).second; ++number)
    name = phrase("{}_{}", stem, number);
  return name;
}

/// The start of `text`, as a message shows it.
static std::string quote(StringRef text) {
  constexpr size_t maxLength = 60;
  StringRef form = text.take_front(maxLength).take_until(
      [](char c) { return c == '\n' || c == '\r' || !llvm::isASCII(c); });
  return phrase(form == text ? "'{}'" : "'{}...'", form);
}

Location ModuleEmitter::locate(StringRef text) const {
  return withOrigin(reporter.locate(text), quote(text));
}

LogicalResult ModuleEmitter::emit(std::optional<Shape> threads) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  hostProgram = host::ProgramOp::create(builder, module.getLoc());
  // A `gpu fn` keeps its name, whatever is launched before it.
  for (const Function *kernel : program.kernels)
    deviceNames.insert(kernel->name);

  for (const Function *function : program.functions)
    HostEmitter(*this).emitFunction(*function, getFunction(*function));
  if (program.main) {
    builder.setInsertionPointToEnd(hostProgram.getBody());
    auto entry = func::FuncOp::create(
        builder, module.getLoc(), host::ProgramOp::entryName,
        builder.getFunctionType({}, builder.getI32Type()));
    HostEmitter(*this).emitEntry(*program.main, entry);
  }
  for (const Function *kernel : program.kernels)
    if (!launched.contains(kernel))
      emitUnlaunched(*kernel, threads);
  return failure(budget.isSpent());
}

void ModuleEmitter::emitUnlaunched(const Function &function,
                                   std::optional<Shape> threads) {
  FuncOp kernel = getKernel(function, threads.value_or(Shape{1, 1, 1}));
  if (threads)
    return;
  kernel->setAttr(openSizeAttrName, UnitAttr::get(getContext()));
  emitWarning(reporter.locate(function.name))
      << "'" << function.name
      << "' is never launched, so its workgroups get one invocation each; "
         "give their size with --threads";
}

func::FuncOp ModuleEmitter::getFunction(const Function &function) {
  if (func::FuncOp known = functions.lookup(&function))
    return known;
  bool isOnHost = function.side == Side::Host;
  HostEmitter onHost(*this);
  DeviceEmitter onDevice(*this);
  SmallVector<Type> inputs, results;
  for (const Variable *parameter : function.parameters)
    inputs.push_back(isOnHost ? onHost.getParameterType(*parameter)
                              : onDevice.getType(parameter->type));
  if (function.result->isData())
    results.push_back(isOnHost ? onHost.getType(function.result)
                               : onDevice.getType(function.result));

  // The dot keeps it apart from entry points, and from the names of C.
  std::string name =
      claimName(isOnHost ? hostNames : deviceNames,
                function.syntax ? "fn." + function.name.str() : "script.body");
  OpBuilder builder = isOnHost ? OpBuilder::atBlockEnd(hostProgram.getBody())
                               : OpBuilder(hostProgram);
  auto op = func::FuncOp::create(builder, locate(function.name), name,
                                 builder.getFunctionType(inputs, results));
  op.setPrivate();
  functions[&function] = op;
  if (!isOnHost)
    onDevice.emitFunction(function, op);
  return op;
}

FuncOp ModuleEmitter::createNamedKernel(StringRef name, Location location,
                                        Shape shape) {
  OpBuilder builder(hostProgram);
  return FuncOp::create(builder, location, name, shape);
}

FuncOp ModuleEmitter::createKernel(StringRef kind, StringRef text,
                                   Shape shape) {
  Location location = locate(text);
  return createNamedKernel(
      claimName(deviceNames, phrase("{}_{}", kind, getLine(location))),
      location, shape);
}

FuncOp ModuleEmitter::getKernel(const Function &function, Shape shape) {
  FuncOp &kernel = kernels[{&function, shape}];
  if (kernel)
    return kernel;
  std::string name = function.name.str();
  if (!launched.insert(&function).second)
    name = claimName(deviceNames, name);
  Location position =
      withNotation(reporter.locate(function.name), Notation::Infix);
  kernel = createNamedKernel(name, withOrigin(position, quote(function.name)),
                             shape);
  DeviceEmitter(*this).emitKernel(function, kernel);
  return kernel;
}
