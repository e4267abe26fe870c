//===- Containers.h - Files that are not the bytes of an array --*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_LAUNCHER_CONTAINERS_H
#define KERNEL_RUNTIME_LIB_LAUNCHER_CONTAINERS_H

#include "kernel-runtime/Status.h"

namespace kernel::runtime {

/// Refuses an archive, a compressed file or a table, which would else be taken
/// for raw bytes. Its name or its first bytes give it away; `contents` is empty
/// for a file that is yet to be written.
Status refuseContainer(std::string_view path, std::string_view contents);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_LAUNCHER_CONTAINERS_H
