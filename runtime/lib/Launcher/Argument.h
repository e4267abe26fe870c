//===- Argument.h - The value of one --arg, in and out ----------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_LAUNCHER_ARGUMENT_H
#define KERNEL_RUNTIME_LIB_LAUNCHER_ARGUMENT_H

#include "Launcher/Files.h"
#include "Launcher/NumPy.h"
#include "kernel-runtime/Launcher.h"

#include <cstdio>

namespace kernel::runtime {

/// Parsing finds the size and every fault. A pattern is spelt out only by
/// `generate`, so that a size which the device refuses costs nothing.
class Argument {
public:
  explicit Argument(const Parameter &parameter);

  Status parse(std::string_view text);
  /// In place of parsing: the least value, all zeros.
  Status makeUp();
  /// In place of parsing: as much as fits the buffer of `other`, which is
  /// another view of it.
  Status takeSizeOf(const Argument &other);
  /// Makes `getBytes` hold the value.
  Status generate();

  /// What the parameter takes, and an example of it, for messages.
  std::string describeExpected() const;
  ArgumentFacts getFacts() const;

  const Parameter &getParameter() const { return parameter; }
  bool isGiven() const { return source != Source::Missing; }
  bool isZero() const { return source == Source::Zeros; }
  uint32_t getWidth() const { return width; }
  uint32_t getHeight() const { return height; }
  uint64_t getByteSize() const;
  /// Laid out as the device has them.
  Bytes &getBytes() { return bytes; }

  void print(std::FILE *stream) const;
  /// Fails if the value has no form in such a file.
  Status checkSavable(const std::string &path) const;
  Status save(const std::string &path) const;

private:
  enum class Source { Missing, Bytes, Zeros, Iota, Fill, Random };

  bool isImage() const { return parameter.kind == Parameter::Kind::Image; }
  Status setScalarCount(uint64_t count);
  /// Closes an open length, to what `size` bytes have room for.
  void fitTo(uint64_t size);
  Status setImageSize(uint64_t newWidth, uint64_t newHeight);
  Status parseSize(std::string_view text);
  Status parsePattern(const std::vector<std::string_view> &words);
  Status parseContents(std::string_view text);
  Status parseList(std::string_view text);
  /// These two check the bytes that have been read from `path`.
  Status takeRaw(const std::string &path);
  Status checkBools(const std::string &path) const;
  Status readNumPy(std::string_view file);
  Status takeImageShape(const std::vector<uint64_t> &shape);
  /// Fills the bytes with `get(kind, index, bits)` for each scalar.
  template <typename Get>
  Status convert(Get get);
  std::optional<ScalarKind> getSavedKind() const;

  Parameter parameter;
  /// An image counts as an array of channels. Parsing closes an open length.
  DataType type;
  uint32_t width = 0;
  uint32_t height = 0;
  Source source = Source::Missing;
  uint64_t seed = 0;
  /// The filling, as each ScalarKind.
  std::array<uint64_t, scalarKindCount> fill = {};
  Bytes bytes;
};

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_LAUNCHER_ARGUMENT_H
