//===- Files.h - Large blocks of bytes, and files of them -------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_LAUNCHER_FILES_H
#define KERNEL_RUNTIME_LIB_LAUNCHER_FILES_H

#include "kernel-runtime/Status.h"

#include <cstdlib>
#include <initializer_list>

namespace kernel::runtime {

/// Memory whose size is the user's choice, so that running out is an error and
/// not the end of the process.
class Bytes {
public:
  /// Replaces the contents with zeros.
  Status allocate(uint64_t size);
  /// Keeps the contents; added bytes are undefined.
  Status resize(uint64_t size);

  char *data() const { return bytes.get(); }
  uint64_t size() const { return count; }
  std::string_view view() const { return {data(), count}; }

private:
  struct Free {
    void operator()(char *pointer) const { std::free(pointer); }
  };
  std::unique_ptr<char, Free> bytes;
  uint64_t count = 0;
};

Status readFile(const std::string &path, Bytes &contents);

/// Fails if `writeFile` could not even begin, which is better learnt before a
/// long run than after.
Status checkWritable(const std::string &path);
/// Writes all of `parts`, or leaves the file as it was.
Status writeFile(const std::string &path,
                 std::initializer_list<std::string_view> parts);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_LAUNCHER_FILES_H
