//===- Containers.cpp - Files that are not the bytes of an array ----------===//

#include "Launcher/Containers.h"

#include "Support/Text.h"

#include <algorithm>

using namespace kernel;
using namespace kernel::runtime;
using namespace std::string_view_literals;

namespace {
struct Container {
  bool matches(std::string_view path, std::string_view contents) const {
    if (!signature.empty() && offset < contents.size() &&
        contents.substr(offset).starts_with(signature))
      return true;
    return std::ranges::any_of(split(extensions, ' '), [&](auto extension) {
      return path.ends_with(extension);
    });
  }

  std::string_view description, extensions, signature = {};
  size_t offset = 0;
};
} // namespace

static constexpr Container containers[] = {
    {"a zip archive, as an .npz is", ".npz .zip .pt .pth", "PK\3\4"},
    {"a gzip file", ".gz .tgz", "\x1f\x8b\x08"},
    {"a bzip2 file", ".bz2", "1AY&SY", 4},
    {"an xz file", ".xz",
     "\xfd"
     "7zXZ\0"sv},
    {"a zstd file", ".zst", "\x28\xb5\x2f\xfd"},
    {"a 7-Zip archive", ".7z", "7z\xbc\xaf\x27\x1c"},
    {"a tar archive", ".tar", "ustar", 257},
    {"an HDF5 file", ".h5 .hdf5", "\x89HDF\r\n"},
    {"a MATLAB file", ".mat", "MATLAB "},
    {"a Python pickle", ".pkl .pickle"},
    {"a safetensors file", ".safetensors"},
    {"a table of text", ".csv .tsv"}};

Status runtime::refuseContainer(std::string_view path,
                                std::string_view contents) {
  std::string name = toLower(path);
  for (const Container &container : containers)
    if (container.matches(name, contents))
      return usageError("'", path, "' is taken for ", container.description,
                        "; use a .npy file of one array, as numpy.save writes, "
                        "or a name that ends in .raw for bare bytes");
  return {};
}
