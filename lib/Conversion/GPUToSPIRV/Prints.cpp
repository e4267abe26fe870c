//===- Prints.cpp - Lower printing to records in a buffer -----------------===//
//
// The buffer's first word counts the words that records have asked for, and an
// atomic addition to it gives each record room of its own. So:
//
//  1. No two invocations store to one word, and no fence is needed: the host
//     reads only when the launch is over.
//  2. An invocation's records lie in the order in which it made them.
//  3. Once one does not fit, none does, and the count shows it. Nobody adds to
//     the count after that, so it does not wrap.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::kernel;

static Value addOutputBuffer(FunctionOpInterface kernel, unsigned set) {
  Builder builder(kernel);
  NamedAttribute attributes[] = {
      {FuncOp::nameAttrName, builder.getStringAttr("output")},
      {FuncOp::setAttrName, builder.getI32IntegerAttr(set)},
      {FuncOp::bindingAttrName,
       builder.getI32IntegerAttr(OutputLayout::binding)}};
  auto type =
      RefType::get(ArrayType::get(ShapedType::kDynamic, builder.getI32Type()),
                   Space::Storage);
  unsigned position = kernel.getNumArguments();
  // This fails only for a function whose type cannot be changed.
  (void)kernel.insertArgument(
      position, type, builder.getDictionaryAttr(attributes), kernel.getLoc());
  return kernel.getArgument(position);
}

/// The low word comes first.
static void appendWords(ImplicitLocOpBuilder &builder, Value value,
                        SmallVectorImpl<Value> &words) {
  Type word = builder.getI32Type();
  unsigned width = value.getType().getIntOrFloatBitWidth();
  if (value.getType().isF16()) {
    Value single = arith::ExtFOp::create(builder, builder.getF32Type(), value);
    words.push_back(PackHalvesOp::create(
        builder, single,
        createZero(builder, value.getLoc(), single.getType())));
  } else if (width < 32) {
    words.push_back(arith::ExtUIOp::create(builder, word, value));
  } else if (width == 32) {
    words.push_back(builder.createOrFold<arith::BitcastOp>(word, value));
  } else {
    Value pair =
        spirv::BitcastOp::create(builder, VectorType::get(2, word), value);
    for (int32_t position : {0, 1})
      words.push_back(
          spirv::CompositeExtractOp::create(builder, pair, ArrayRef(position)));
  }
}

static SmallVector<Value> createRecord(ImplicitLocOpBuilder &builder,
                                       PrintOp print, unsigned format,
                                       bool isCompute) {
  SmallVector<Value> words = {createI32(builder, print.getLoc(), format)};
  if (isCompute) {
    for (unsigned axis : llvm::seq(3U))
      words.push_back(IdOp::create(builder, IdKind::Workgroup, axis));
    words.push_back(IdOp::create(builder, IdKind::LocalIndex));
  } else {
    words.resize(OutputLayout::headerWords,
                 createI32(builder, print.getLoc(), 0));
  }
  for (Value value : print.getValues())
    appendWords(builder, value, words);
  return words;
}

static void appendRecord(ImplicitLocOpBuilder &builder, Value buffer,
                         ArrayRef<Value> record) {
  auto constant = [&](int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  };
  Value length = LengthOp::create(builder, buffer);
  auto goOnIfInRange = [&](Value index) {
    Value fits = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                                       index, length);
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, fits).thenBlock());
  };
  auto changeCount = [&](AtomicKind kind, ValueRange values) -> Value {
    return AtomicOp::create(builder, kind, buffer, constant(0), values,
                            /*inBounds=*/true);
  };
  goOnIfInRange(changeCount(AtomicKind::Load, {}));
  Value size = constant(record.size());
  Value before = changeCount(AtomicKind::Add, size);
  for (auto [position, word] : llvm::enumerate(record)) {
    Value index =
        arith::AddIOp::create(builder, before, constant(position + 1));
    // The format of a record that does not fit tells the host that it is cut.
    if (position == 0)
      goOnIfInRange(index);
    else if (position == 1)
      goOnIfInRange(arith::AddIOp::create(builder, before, size));
    StoreOp::create(builder, word, buffer, index, /*in_bounds=*/true);
  }
}

void kernel::lowerPrints(FunctionOpInterface kernel) {
  OutputLayout output(kernel);
  if (output.empty())
    return;
  Value buffer = addOutputBuffer(kernel, output.set);
  auto stage = kernel->getAttrOfType<StageAttr>(stageAttrName);
  bool isCompute = !stage || stage.getValue() == Stage::Compute;
  kernel.walk([&](PrintOp print) {
    ImplicitLocOpBuilder builder(print.getLoc(), print);
    appendRecord(builder, buffer,
                 createRecord(builder, print,
                              output.numbers.lookup(print.getParts()),
                              isCompute));
    print.erase();
  });
}
