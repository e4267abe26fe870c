//===- NumPy.h - Read and write NumPy's .npy files --------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_LAUNCHER_NUMPY_H
#define KERNEL_RUNTIME_LIB_LAUNCHER_NUMPY_H

#include "Support/Scalars.h"

namespace kernel::runtime {

/// A view of the array in a file's bytes.
class NumPyArray {
public:
  Status parse(std::string_view file);

  const std::vector<uint64_t> &getShape() const { return shape; }
  uint64_t getCount() const { return count; }
  /// Counts in C order, whatever the file's order is.
  Number get(uint64_t index) const;
  /// The bytes, if they are little-endian scalars of `kind` in C order.
  std::optional<std::string_view> getBytesAs(ScalarKind kind) const;

private:
  Status parseHeader(std::string_view header);
  Status parseType(std::string_view description);

  std::vector<uint64_t> shape;
  uint64_t count = 1;
  /// NumPy's letter for the type: b, i, u or f.
  char letter = 0;
  unsigned itemBytes = 0;
  bool isBigEndian = false;
  bool isFortranOrder = false;
  std::string_view data;
};

/// NumPy stores a bool in one byte, and all else as we do.
unsigned getNumPyByteSize(ScalarKind kind);
/// All that precedes the data, as NumPy would write it.
std::string makeNumPyHeader(ScalarKind kind,
                            const std::vector<uint64_t> &shape);

/// Whether `file` starts as a .npy file does.
bool isNumPyFile(std::string_view file);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_LAUNCHER_NUMPY_H
