//===- Copy.h - Copy large blocks quickly -----------------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_SUPPORT_COPY_H
#define KERNEL_RUNTIME_LIB_SUPPORT_COPY_H

#include <cstddef>

namespace kernel::runtime {

/// As `memcpy`. One core copies several times slower than a GPU's bus, so a few
/// threads share a large block.
void copyBytes(void *target, const void *source, size_t size);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_SUPPORT_COPY_H
