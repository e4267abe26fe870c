//===- Judge.h - The verdict that a request asks for ------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_JUDGE_H
#define KERNEL_DRIVER_JUDGE_H

#include "kernel/Driver/Request.h"
#include "kernel/Explain/Verdicts.h"

namespace mlir::kernel {

/// Makes `--groups` and `--arg`, if given, the one launch of `kernel`.
Status describeLaunch(const Request &request, FuncOp kernel);

/// The verdict on a checked kernel whose launch has been described, under the
/// flags and the recording of `request`.
VerdictStory judge(const Request &request, FuncOp kernel);

/// Warns, and says so, if that launch would be refused.
bool warnOfBrokenPrecondition(const Request &request, FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_JUDGE_H
