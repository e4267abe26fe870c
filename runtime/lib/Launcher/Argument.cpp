//===- Argument.cpp - The value of one --arg, in and out ------------------===//

#include "Launcher/Argument.h"

#include "Launcher/Containers.h"
#include "Support/Text.h"

#include <algorithm>

using namespace kernel::runtime;

/// Far beyond any device's buffers, and far from overflowing.
static constexpr uint64_t maxBytes = uint64_t{1} << 48;

static bool isNumPyPath(std::string_view path) {
  return toLower(path).ends_with(".npy");
}

/// The sequence without a length that `type` is, or ends in.
template <typename Type>
static Type &getOpenPart(Type &type) {
  return type.kind == DataType::Kind::Struct ? type.children.back() : type;
}

Argument::Argument(const Parameter &parameter)
    : parameter(parameter), type(parameter.type) {
  if (!isImage())
    return;
  ScalarKind kind = getInfo(parameter.format).channel;
  DataType channel = {
      .scalar = kind, .extent = runtime::getByteSize(kind), .scalarCount = 1};
  type = {.kind = DataType::Kind::Sequence,
          .stride = channel.extent,
          .children = {channel}};
}

uint64_t Argument::getByteSize() const {
  const DataType &last =
      parameter.type.isRuntimeSized() ? getOpenPart(type) : type;
  return last.length ? last.offset + *last.length * last.stride : type.extent;
}

std::string Argument::describeExpected() const {
  std::string kinds;
  for (ScalarKind kind : getScalarKinds(type))
    kinds += concat(kinds.empty() ? "" : " and ", getName(kind));
  auto describe = [&](const std::string &what, const std::string &example) {
    return concat(what, ", as in --arg ", parameter.name, "=", example);
  };
  if (isImage())
    return describe(concat("an image of ", getInfo(parameter.format).name),
                    "zeros:16x16");
  if (parameter.type.isRuntimeSized())
    return describe(
        concat("an array of ", kinds),
        concat("zeros:",
               parameter.type.scalarCount +
                   64 * getOpenPart(type).children.front().scalarCount));
  if (type.scalarCount == 1)
    return describe(concat("one ", kinds), "1");
  return describe(concat(type.scalarCount, " scalars of ", kinds),
                  concat("zeros:", type.scalarCount));
}

//===----------------------------------------------------------------------===//
// Sizes
//===----------------------------------------------------------------------===//

Status Argument::setScalarCount(uint64_t count) {
  if (!type.isRuntimeSized()) {
    if (count == type.scalarCount)
      return {};
    return usageError("expected ", countOf(type.scalarCount, "scalar"),
                      ", and got ", count);
  }
  DataType &open = getOpenPart(type);
  uint64_t header = type.scalarCount;
  uint64_t each = std::max<uint64_t>(open.children.front().scalarCount, 1);
  if (count < header || (count - header) % each != 0)
    return usageError("an element has ", each, " scalars, so expected ",
                      header ? concat(header, " more than ") : "",
                      "a multiple of ", each, ", and got ", count);
  if (count / each > maxBytes / open.stride)
    return usageError(count, " scalars are more than any device holds");
  open.length = (count - header) / each;
  type.scalarCount = count;
  return {};
}

void Argument::fitTo(uint64_t size) {
  if (!type.isRuntimeSized())
    return;
  DataType &open = getOpenPart(type);
  open.length = (std::max(size, open.offset) - open.offset) / open.stride;
  type.scalarCount += *open.length * open.children.front().scalarCount;
}

Status Argument::takeSizeOf(const Argument &other) {
  if (isImage())
    return setImageSize(other.width, other.height);
  fitTo(other.getByteSize());
  if (getByteSize() > other.getByteSize())
    return usageError("'", parameter.name, "' needs ", getByteSize(),
                      " bytes, and its buffer has ", other.getByteSize());
  return {};
}

Status Argument::makeUp() {
  source = Source::Zeros;
  if (isImage())
    return setImageSize(1, 1);
  if (type.isRuntimeSized())
    fitTo(getOpenPart(type).offset + getOpenPart(type).stride);
  return {};
}

Status Argument::setImageSize(uint64_t newWidth, uint64_t newHeight) {
  constexpr uint64_t maxSide = 1 << 20;
  if (newWidth - 1 >= maxSide || newHeight - 1 >= maxSide)
    return usageError("an image cannot be ", newWidth, "x", newHeight);
  width = newWidth;
  height = newHeight;
  return setScalarCount(newWidth * newHeight *
                        getInfo(parameter.format).channelCount);
}

Status Argument::parseSize(std::string_view text) {
  if (!isImage()) {
    if (std::optional<uint64_t> count = parseInteger<uint64_t>(text))
      return setScalarCount(*count);
    return usageError("expected a count of scalars, and got '", text, "'");
  }
  std::vector<std::string_view> sides = split(text, 'x');
  auto newWidth = parseInteger<uint64_t>(sides.front());
  auto newHeight = parseInteger<uint64_t>(sides.back());
  if (sides.size() != 2 || !newWidth || !newHeight)
    return usageError("expected an image's size as WxH, and got '", text, "'");
  return setImageSize(*newWidth, *newHeight);
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

template <typename Get>
Status Argument::convert(Get get) {
  KERNEL_TRY(bytes.allocate(getByteSize()));
  Status status;
  uint64_t index = 0;
  forEachScalar(type, 0, [&](ScalarKind kind, uint64_t offset) {
    if (status.failed())
      return;
    uint64_t bits = 0;
    status = get(kind, index++, bits);
    storeScalar(bytes.data() + offset, runtime::getByteSize(kind), bits);
  });
  if (type.scalarCount == 1)
    return status;
  return std::move(status).within("scalar ", index - 1);
}

Status Argument::parseList(std::string_view text) {
  std::vector<std::string_view> items;
  if (!text.empty())
    items = split(text, ',');
  KERNEL_TRY(setScalarCount(items.size()));
  return convert([&](ScalarKind kind, uint64_t index, uint64_t &bits) {
    return parseScalar(kind, items[index], bits);
  });
}

/// Any other word is most likely four bools of a byte each.
Status Argument::checkBools(const std::string &path) const {
  Status status;
  if (std::ranges::count(getScalarKinds(type), ScalarKind::Bool) == 0)
    return status;
  forEachScalar(type, 0, [&](ScalarKind kind, uint64_t offset) {
    uint64_t bits =
        loadScalar(bytes.data() + offset, runtime::getByteSize(kind));
    if (kind == ScalarKind::Bool && bits > 1 && !status.failed())
      status = usageError("a bool is a 32-bit word that is 0 or 1, and '", path,
                          "' has ", bits, " at byte ", offset,
                          "; bools of one byte can come in a .npy file");
  });
  return status;
}

Status Argument::takeRaw(const std::string &path) {
  if (type.isRuntimeSized()) {
    const DataType &open = getOpenPart(type);
    if (bytes.size() < open.offset ||
        (bytes.size() - open.offset) % open.stride != 0)
      return usageError(
          "an element has ", open.stride, " bytes, and '", path, "' has ",
          bytes.size(), ", which is ",
          open.offset ? concat("not ", open.offset, " more than a") : "no",
          " multiple of that");
    fitTo(bytes.size());
  } else if (bytes.size() != getByteSize()) {
    return usageError("expected ", getByteSize(), " bytes, and '", path,
                      "' has ", bytes.size());
  }
  return checkBools(path);
}

Status Argument::takeImageShape(const std::vector<uint64_t> &shape) {
  unsigned channels = getInfo(parameter.format).channelCount;
  if (shape.size() < 2 || shape.size() > 3 ||
      (shape.size() == 3 ? shape[2] : 1) != channels)
    return usageError("expected the shape (height, width, ", channels, ")");
  return setImageSize(shape[1], shape[0]);
}

Status Argument::readNumPy(std::string_view file) {
  NumPyArray array;
  KERNEL_TRY(array.parse(file));
  if (isImage() && width == 0)
    KERNEL_TRY(takeImageShape(array.getShape()));
  KERNEL_TRY(setScalarCount(array.getCount()));

  std::vector<ScalarKind> kinds = getScalarKinds(type);
  std::optional<std::string_view> same = array.getBytesAs(kinds.front());
  if (kinds.size() == 1 && same && same->size() == getByteSize()) {
    KERNEL_TRY(bytes.resize(same->size()));
    same->copy(bytes.data(), same->size());
    return {};
  }
  return convert([&](ScalarKind kind, uint64_t index, uint64_t &bits) {
    return encodeScalar(kind, array.get(index), bits);
  });
}

Status Argument::parseContents(std::string_view text) {
  source = Source::Bytes;
  bool isFile = text.starts_with('@');
  std::string path(text.substr(isFile));
  if (isFile) {
    Bytes file;
    KERNEL_TRY(readFile(path, file));
    bool isRaw = toLower(path).ends_with(".raw");
    if (!isRaw && isNumPyFile(file.view()))
      return readNumPy(file.view()).within("'", path, "'");
    KERNEL_TRY(isRaw ? Status() : refuseContainer(path, file.view()));
    if (isNumPyPath(path))
      return usageError("'", path, "': it is not a .npy file");
    bytes = std::move(file);
  }
  if (isImage() && width == 0)
    return usageError(
        "an image needs its size, as in zeros:WxH, WxH:1,2,3 or WxH:@FILE");
  return isFile ? takeRaw(path) : parseList(text);
}

Status Argument::parsePattern(const std::vector<std::string_view> &words) {
  std::string_view name = words.front();
  if (name == "zeros" && words.size() == 2) {
    source = Source::Zeros;
  } else if (name == "iota" && words.size() == 2) {
    source = Source::Iota;
  } else if (name == "fill" && words.size() == 3) {
    source = Source::Fill;
    for (ScalarKind kind : getScalarKinds(type))
      KERNEL_TRY(parseScalar(kind, words[2], fill[static_cast<size_t>(kind)]));
  } else if (name == "random" && words.size() <= 3) {
    source = Source::Random;
    auto parsed = parseInteger<uint64_t>(words.size() == 3 ? words[2] : "0");
    if (!parsed)
      return usageError("expected a whole number as the seed, and got '",
                        words[2], "'");
    seed = *parsed;
  } else {
    return usageError("expected numbers, zeros:N, iota:N, fill:N:V, "
                      "random:N[:SEED], @FILE.npy or @FILE");
  }
  return parseSize(words[1]);
}

Status Argument::parse(std::string_view text) {
  size_t colon = text.find(':');
  if (text.starts_with('@') || colon == std::string_view::npos)
    return parseContents(text);
  if (!isImage() || text.find_first_of("0123456789") != 0)
    return parsePattern(split(text, ':'));
  KERNEL_TRY(parseSize(text.substr(0, colon)));
  return parseContents(text.substr(colon + 1));
}

Status Argument::generate() {
  if (source == Source::Bytes)
    return {};
  if (source == Source::Zeros)
    return bytes.allocate(getByteSize());
  return convert([&](ScalarKind kind, uint64_t index, uint64_t &bits) {
    bits = source == Source::Iota     ? getCountingScalar(kind, index)
           : source == Source::Random ? getRandomScalar(kind, seed, index)
                                      : fill[static_cast<size_t>(kind)];
    return Status();
  });
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

ArgumentFacts Argument::getFacts() const {
  ArgumentFacts facts = {
      .isGiven = isGiven(), .width = width, .height = height};
  if (parameter.type.isRuntimeSized())
    facts.length = getOpenPart(type).length.value_or(0);
  if (isGiven() && parameter.kind == Parameter::Kind::Uniform)
    forEachScalar(type, 0, [&](ScalarKind kind, uint64_t offset) {
      facts.scalars.push_back(
          loadScalar(bytes.data() + offset, runtime::getByteSize(kind)));
    });
  return facts;
}

void Argument::print(std::FILE *stream) const {
  std::string text = parameter.name + ":";
  forEachScalar(type, 0, [&](ScalarKind kind, uint64_t offset) {
    text += ' ';
    appendScalar(text, kind,
                 loadScalar(bytes.data() + offset, runtime::getByteSize(kind)));
    if (text.size() >= 1 << 16) {
      std::fputs(text.c_str(), stream);
      text.clear();
    }
  });
  std::fprintf(stream, "%s\n", text.c_str());
}

/// A .npy file has one type. Mixed scalars go as doubles, if that is exact.
std::optional<ScalarKind> Argument::getSavedKind() const {
  std::vector<ScalarKind> kinds = getScalarKinds(type);
  if (kinds.size() == 1)
    return kinds.front();
  if (std::ranges::count(kinds, ScalarKind::I64) ||
      std::ranges::count(kinds, ScalarKind::U64))
    return std::nullopt;
  return ScalarKind::F64;
}

Status Argument::checkSavable(const std::string &path) const {
  if (isNumPyPath(path) && !getSavedKind())
    return usageError(
        "no one NumPy type holds all its scalars; save it as raw bytes");
  KERNEL_TRY(refuseContainer(path, {}));
  return checkWritable(path);
}

Status Argument::save(const std::string &path) const {
  if (!isNumPyPath(path))
    return writeFile(path, {bytes.view()});
  std::vector<uint64_t> shape = {type.scalarCount};
  if (isImage()) {
    shape = {height, width};
    if (unsigned channels = getInfo(parameter.format).channelCount;
        channels > 1)
      shape.push_back(channels);
  }
  ScalarKind saved = getSavedKind().value_or(ScalarKind::F64);
  unsigned itemBytes = getNumPyByteSize(saved);
  Bytes packed;
  KERNEL_TRY(packed.allocate(type.scalarCount * itemBytes));
  char *next = packed.data();
  forEachScalar(type, 0, [&](ScalarKind kind, uint64_t offset) {
    uint64_t bits =
        loadScalar(bytes.data() + offset, runtime::getByteSize(kind));
    // getSavedKind chose a kind that holds every value.
    if (kind != saved || kind == ScalarKind::Bool)
      (void)encodeScalar(saved, decodeScalar(kind, bits), bits);
    storeScalar(next, itemBytes, bits);
    next += itemBytes;
  });
  return writeFile(path, {makeNumPyHeader(saved, shape), packed.view()});
}
