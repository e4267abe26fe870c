//===- NumPy.cpp - Read and write NumPy's .npy files ----------------------===//
//
// A file is a magic string, a version, the size of a header, the header (a
// Python dictionary of `descr`, `fortran_order` and `shape`), and the data.
//
//===----------------------------------------------------------------------===//

#include "Launcher/NumPy.h"

#include "Support/Text.h"

#include <algorithm>
#include <bit>

using namespace kernel;
using namespace kernel::runtime;

static constexpr std::string_view magic = "\x93NUMPY";

bool runtime::isNumPyFile(std::string_view file) {
  return file.starts_with(magic);
}

static char getLetter(ScalarKind kind) { return getName(kind).front(); }

unsigned runtime::getNumPyByteSize(ScalarKind kind) {
  return kind == ScalarKind::Bool ? 1 : getByteSize(kind);
}

/// The text from the value of `key` on; empty if there is no such key.
static std::string_view findValue(std::string_view header,
                                  std::string_view key) {
  for (char quote : {'\'', '"'}) {
    size_t colon = header.find(':', header.find(concat(quote, key, quote)));
    if (colon != std::string_view::npos)
      return trim(header.substr(colon + 1));
  }
  return {};
}

Status NumPyArray::parseType(std::string_view description) {
  if (!description.starts_with('\'') && !description.starts_with('"'))
    return usageError("its elements are not plain numbers");
  std::string_view name =
      description.substr(1, description.find(description[0], 1) - 1);
  std::string_view rest = name;
  isBigEndian = rest.starts_with('>');
  if (rest.find_first_of("<>|=") == 0)
    rest.remove_prefix(1);
  static constexpr std::string_view known[] = {
      "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"};
  if (!std::ranges::count(known, rest))
    return usageError(
        "its type is '", name,
        "'; save it as bools, integers, or floats of up to 64 bits");
  letter = rest[0];
  itemBytes = rest[1] - '0';
  return {};
}

Status NumPyArray::parseHeader(std::string_view header) {
  std::string_view type = findValue(header, "descr");
  std::string_view order = findValue(header, "fortran_order");
  std::string_view sizes = findValue(header, "shape");
  isFortranOrder = order.starts_with("True");
  size_t close = sizes.find(')');
  if (type.empty() || (!isFortranOrder && !order.starts_with("False")) ||
      !sizes.starts_with('(') || close == std::string_view::npos)
    return usageError("its header is damaged");
  for (std::string_view piece : split(sizes.substr(1, close - 1), ',')) {
    // Python 2 marked long integers.
    if (piece.ends_with('L'))
      piece.remove_suffix(1);
    if (piece.empty())
      continue;
    std::optional<uint64_t> size = parseInteger<uint64_t>(piece);
    if (!size || __builtin_mul_overflow(count, *size, &count))
      return usageError("its shape is damaged");
    shape.push_back(*size);
  }
  return parseType(type);
}

Status NumPyArray::parse(std::string_view file) {
  if (!isNumPyFile(file) || file.size() < magic.size() + 6)
    return usageError("it is not a .npy file");
  unsigned version = static_cast<unsigned char>(file[magic.size()]);
  if (version < 1 || version > 3)
    return usageError("it has version ", version,
                      " of the .npy format, and 1 to 3 are known");
  file.remove_prefix(magic.size() + 2);
  unsigned sizeBytes = version == 1 ? 2 : 4;
  uint64_t headerBytes = loadScalar(file.data(), sizeBytes);
  file.remove_prefix(sizeBytes);
  if (headerBytes > file.size())
    return usageError("its header is cut short");
  KERNEL_TRY(parseHeader(file.substr(0, headerBytes)));
  data = file.substr(headerBytes);
  if (count > data.size() / itemBytes)
    return usageError("it is cut short: its shape has ",
                      countOf(count, "element"), ", and it holds ",
                      data.size() / itemBytes);
  data = data.substr(0, count * itemBytes);
  return {};
}

Number NumPyArray::get(uint64_t index) const {
  if (isFortranOrder) {
    uint64_t transposed = 0;
    for (size_t axis = shape.size(); axis-- != 0; index /= shape[axis])
      transposed = transposed * shape[axis] + index % shape[axis];
    index = transposed;
  }
  uint64_t bits = loadScalar(data.data() + index * itemBytes, itemBytes);
  unsigned spareBits = 64 - 8 * itemBytes;
  if (isBigEndian)
    bits = __builtin_bswap64(bits) >> spareBits;
  // NumPy takes any byte but zero for true.
  if (letter == 'b')
    return uint64_t{bits != 0};
  if (letter == 'i')
    return static_cast<int64_t>(bits << spareBits) >> spareBits;
  if (letter != 'f')
    return bits;
  return decodeScalar(itemBytes == 2   ? ScalarKind::F16
                      : itemBytes == 4 ? ScalarKind::F32
                                       : ScalarKind::F64,
                      bits);
}

std::optional<std::string_view> NumPyArray::getBytesAs(ScalarKind kind) const {
  if (isBigEndian || isFortranOrder || letter != getLetter(kind) ||
      itemBytes != getByteSize(kind))
    return std::nullopt;
  return data;
}

std::string runtime::makeNumPyHeader(ScalarKind kind,
                                     const std::vector<uint64_t> &shape) {
  std::string sizes;
  for (uint64_t size : shape)
    sizes += concat(sizes.empty() ? "" : ", ", size);
  unsigned bytes = getNumPyByteSize(kind);
  std::string header =
      concat("{'descr': '", bytes == 1 ? '|' : '<', getLetter(kind), bytes,
             "', 'fortran_order': False, 'shape': (", sizes,
             shape.size() == 1 ? "," : "", "), }");
  // The data starts at a multiple of 64 bytes.
  size_t prefixBytes = magic.size() + 4;
  header.append(63 - (prefixBytes + header.size()) % 64, ' ');
  header += '\n';
  return concat(magic, '\1', '\0', static_cast<char>(header.size() & 0xff),
                static_cast<char>(header.size() >> 8), header);
}
