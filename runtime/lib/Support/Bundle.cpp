//===- Bundle.cpp - A layout and its modules, as one string ---------------===//
//
// A bundle is eight bytes of magic, then sections up to its end: the layout
// first, then the modules. A section is its size, in eight little-endian bytes,
// and its contents.
//
//===----------------------------------------------------------------------===//

#include "kernel-runtime/Layout.h"

#include <bit>
#include <cstring>

using namespace kernel;
using namespace kernel::runtime;

static_assert(std::endian::native == std::endian::little,
              "buffers and files are read as little-endian");

static constexpr std::string_view magic = "KERNELB1";

static void appendSection(std::string &bytes, std::string_view section) {
  uint64_t size = section.size();
  bytes.append(reinterpret_cast<const char *>(&size), sizeof(size));
  bytes += section;
}

static Status takeSection(std::string_view &bytes, std::string &section) {
  uint64_t size = 0;
  if (bytes.size() >= sizeof(size))
    std::memcpy(&size, bytes.data(), sizeof(size));
  if (bytes.size() < sizeof(size) || size > bytes.size() - sizeof(size))
    return usageError("the bundle is cut short");
  section = bytes.substr(sizeof(size), size);
  bytes.remove_prefix(sizeof(size) + size);
  return {};
}

std::string runtime::packBundle(std::string_view layout,
                                const std::vector<std::string_view> &modules) {
  std::string bytes(magic);
  appendSection(bytes, layout);
  for (std::string_view code : modules)
    appendSection(bytes, code);
  return bytes;
}

Status runtime::unpackBundle(std::string_view bytes, Bundle &bundle) {
  if (!bytes.starts_with(magic))
    return usageError("this is not a bundle of kernels");
  bytes.remove_prefix(magic.size());
  std::string layout;
  KERNEL_TRY(takeSection(bytes, layout));
  KERNEL_TRY(parseLayout(layout, bundle.layout));
  bundle.modules.clear();
  while (!bytes.empty())
    KERNEL_TRY(takeSection(bytes, bundle.modules.emplace_back()));
  for (const KernelLayout &kernel : bundle.layout.kernels)
    for (const Variant &variant : kernel.variants)
      if (variant.module >= bundle.modules.size())
        return usageError("kernel '", kernel.name, "' needs module ",
                          variant.module, ", which the bundle lacks");
  return {};
}
