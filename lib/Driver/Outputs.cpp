//===- Outputs.cpp - Compare what two forms of a kernel wrote -------------===//

#include "Outputs.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"

using namespace mlir;
using namespace mlir::kernel;

template <typename Number>
static std::vector<Number> read(StringRef bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  llvm::copy(bytes.take_front(numbers.size() * sizeof(Number)),
             reinterpret_cast<char *>(numbers.data()));
  return numbers;
}

static std::vector<double> readFloats(StringRef bytes, Type type) {
  if (type.isF64())
    return read<double>(bytes);
  std::vector<double> numbers;
  if (type.isF32())
    llvm::append_range(numbers, read<float>(bytes));
  else
    for (uint16_t bits : read<uint16_t>(bytes))
      numbers.push_back(
          APFloat(APFloat::IEEEhalf(), APInt(16, bits)).convertToDouble());
  return numbers;
}

/// To a share of each number, or of their root mean square if that is more.
static bool areClose(StringRef lhs, StringRef rhs, Type type) {
  double tolerance = type.isF16() ? 1e-2 : 1e-3, squares = 0;
  std::vector<double> first = readFloats(lhs, type),
                      second = readFloats(rhs, type);
  for (double number : second)
    squares += std::isfinite(number) ? number * number : 0;
  double usual = std::sqrt(squares / static_cast<double>(second.size()));
  return llvm::all_of_zip(first, second, [&](double one, double other) {
    return one == other || (std::isnan(one) && std::isnan(other)) ||
           (std::isfinite(other) &&
            std::abs(one - other) <=
                tolerance * std::max(usual, std::abs(other)));
  });
}

static bool haveSameWords(StringRef lhs, StringRef rhs) {
  std::vector<uint32_t> first = read<uint32_t>(lhs),
                        second = read<uint32_t>(rhs);
  llvm::sort(first);
  llvm::sort(second);
  return first == second;
}

/// The float that all of `type` is made of; or null.
static Type getFloatType(Type type) {
  if (auto image = dyn_cast<ImageType>(type))
    return image.getFormat() == ImageFormat::Rgba8
               ? Type()
               : getFloatType(image.getComponentType());
  if (auto record = dyn_cast<StructType>(type)) {
    auto members = llvm::map_to_vector(record.getMemberTypes(), getFloatType);
    return !members.empty() && llvm::all_equal(members) ? members[0] : Type();
  }
  return isComposite(type) ? getFloatType(getPartType(type))
                           : dyn_cast<FloatType>(type);
}

bool kernel::haveSameOutputs(FuncOp kernel, bool fastMath,
                             ArrayRef<std::string> lhs,
                             ArrayRef<std::string> rhs) {
  bool regroups = fastMath || isForeign(kernel), drawsTickets = false;
  kernel.walk([&](AtomicOp atomic) {
    regroups |= atomic.getKind() == AtomicKind::AddF;
    drawsTickets |= !atomic.use_empty();
  });
  auto written = llvm::filter_to_vector(
      kernel.getArguments(), [](BlockArgument parameter) {
        return !cast<RefType>(parameter.getType()).getReadOnly() &&
               !isView(parameter);
      });
  return llvm::all_of_zip(
      written, lhs, rhs, [&](Value parameter, StringRef one, StringRef other) {
        Type type =
            getFloatType(cast<RefType>(parameter.getType()).getElement());
        return one == other ||
               (regroups && type && areClose(one, other, type)) ||
               (drawsTickets && haveSameWords(one, other));
      });
}
