//===- Pace.cpp - How long launches take ----------------------------------===//

#include "Vulkan/Pace.h"

#include "Support/Scalars.h"

#include <algorithm>
#include <cmath>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

/// Of the integers in a uniform that is a scalar, or a sequence of them.
static double getLargestInteger(const DataType &type, const char *bytes) {
  if (type.kind == DataType::Kind::Sequence) {
    // A longer sequence is a table, and no count of trips.
    constexpr uint64_t longestVector = 4;
    double largest = 0;
    for (uint64_t index = 0;
         *type.length <= longestVector && index < *type.length; ++index)
      largest =
          std::max(largest, getLargestInteger(type.children.front(),
                                              bytes + index * type.stride));
    return largest;
  }
  if (type.kind != DataType::Kind::Scalar || isFloat(type.scalar))
    return 0;
  return std::visit(
      [](auto value) { return std::abs(static_cast<double>(value)); },
      loadNumber(type.scalar, bytes));
}

LaunchSize vulkan::getLaunchSize(const Dispatch &dispatch) {
  double bytes = 1, largest = 1;
  for (size_t index = 0; index < dispatch.arguments.size(); ++index) {
    const Parameter &parameter = dispatch.kernel.parameters[index];
    const KernelArgument &argument = dispatch.arguments[index];
    if (parameter.kind == Parameter::Kind::Buffer)
      bytes += static_cast<double>(argument.buffer->size);
    else if (parameter.kind == Parameter::Kind::Image)
      bytes += static_cast<double>(argument.image->getByteSize());
    else
      largest = std::max(
          largest, getLargestInteger(parameter.type, static_cast<const char *>(
                                                         argument.value.data)));
  }
  const Extent &count = dispatch.count;
  return {1.0 * count[0] * count[1] * count[2], bytes, largest};
}

void Tally::add(const LaunchSize &size) {
  ++count;
  for (size_t index = 0; index < size.size(); ++index)
    total[index] += size[index];
}

double Pace::estimate(const LaunchSize &size) const {
  // A smaller launch may take as long, if neither fills the device.
  double expected = seconds;
  for (size_t index = 0; index < size.size(); ++index)
    expected *= std::max(1.0, size[index] / known[index]);
  return expected;
}

void Pace::learn(const Tally &launches, double batchSeconds) {
  seconds = batchSeconds / launches.count;
  for (size_t index = 0; index < known.size(); ++index)
    known[index] = launches.total[index] / launches.count;
}
