//===- Files.cpp - Large blocks of bytes, and files of them ---------------===//

#include "Launcher/Files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <unistd.h>

using namespace kernel;
using namespace kernel::runtime;
namespace fs = std::filesystem;

/// No device binds a buffer this large, and a file without end must stop.
static constexpr uint64_t maxFileBytes = uint64_t{1} << 33;

Status Bytes::allocate(uint64_t size) {
  bytes.reset(static_cast<char *>(std::calloc(std::max<uint64_t>(size, 1), 1)));
  count = bytes ? size : 0;
  return bytes ? Status()
               : runError("the host has no room for ", size, " bytes");
}

Status Bytes::resize(uint64_t size) {
  void *moved = std::realloc(bytes.get(), std::max<uint64_t>(size, 1));
  if (!moved)
    return runError("the host has no room for ", size, " bytes");
  (void)bytes.release();
  bytes.reset(static_cast<char *>(moved));
  count = size;
  return {};
}

static Status readAll(std::FILE *file, uint64_t expectedSize, Bytes &contents) {
  uint64_t size = 0;
  for (uint64_t room = expectedSize + 4096; room <= maxFileBytes; room *= 2) {
    KERNEL_TRY(contents.resize(room));
    size += std::fread(contents.data() + size, 1, room - size, file);
    if (std::ferror(file))
      return usageError(std::strerror(errno));
    if (size < room)
      return contents.resize(size);
  }
  return usageError("it is larger than any buffer");
}

Status runtime::readFile(const std::string &path, Bytes &contents) {
  std::FILE *file = std::fopen(path.c_str(), "rb");
  if (!file)
    return usageError("cannot read '", path, "': ", std::strerror(errno));
  std::error_code error;
  uint64_t size = fs::file_size(path, error);
  Status status = readAll(file, error ? 0 : size, contents);
  std::fclose(file);
  return std::move(status).within("cannot read '", path, "'");
}

/// Whether `path` is a pipe or a device, which cannot be replaced.
static bool isStream(const std::string &path) {
  std::error_code error;
  return fs::is_other(fs::status(path, error));
}

/// Replacing a link would leave the file that it names as it was.
static fs::path followLinks(const std::string &path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(path, error);
  return error ? fs::path(path) : target;
}

Status runtime::checkWritable(const std::string &path) {
  std::error_code error;
  if (fs::is_directory(path, error))
    return usageError("cannot write '", path, "': it is a directory");
  fs::path folder = followLinks(path).parent_path();
  if (!isStream(path) &&
      access(folder.empty() ? "." : folder.c_str(), W_OK) != 0)
    return usageError("cannot write '", path, "': ", std::strerror(errno));
  return {};
}

static bool writeAll(const std::string &path, const char *mode,
                     std::initializer_list<std::string_view> parts) {
  std::FILE *file = std::fopen(path.c_str(), mode);
  if (!file)
    return false;
  bool isWritten = std::ranges::all_of(parts, [&](std::string_view part) {
    return part.empty() || std::fwrite(part.data(), part.size(), 1, file) == 1;
  });
  return std::fclose(file) == 0 && isWritten;
}

Status runtime::writeFile(const std::string &path,
                          std::initializer_list<std::string_view> parts) {
  auto fail = [&] {
    return runError("cannot write '", path, "': ", std::strerror(errno));
  };
  if (isStream(path))
    return writeAll(path, "wb", parts) ? Status() : fail();
  std::string target = followLinks(path);
  std::string draft = concat(target, ".", getpid(), ".partial");
  if (writeAll(draft, "wbx", parts) &&
      std::rename(draft.c_str(), target.c_str()) == 0)
    return {};
  Status status = fail();
  std::remove(draft.c_str());
  return status;
}
