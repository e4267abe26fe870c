//===- TreeFinder.h - Follow the inputs through a tree ----------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SHARING_TREEFINDER_H
#define KERNEL_LIB_ANALYSIS_SHARING_TREEFINDER_H

#include "kernel/Analysis/Sharing/TreeAnalysis.h"

namespace mlir::kernel {

/// The tree whose columns begin with `starts`, in a kernel that uses its shared
/// memory in the order of the text.
std::optional<Tree> followTree(ArrayRef<StoreOp> starts, Trace &trace,
                               Enumerator &enumerator);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SHARING_TREEFINDER_H
