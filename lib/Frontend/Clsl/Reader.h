//===- Reader.h - Text to forms ---------------------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_READER_H
#define KERNEL_LIB_FRONTEND_CLSL_READER_H

#include "Form.h"

#include <optional>

namespace mlir::kernel::clsl {

/// After one, the parentheses of the rest cannot be trusted.
struct ReadError {
  StringRef place;
  std::string message;
};

/// Reads with Common Lisp's standard syntax, host code's included, evaluating
/// nothing.
std::optional<ReadError> readForms(StringRef text, std::vector<Form> &forms);

/// The same for a text that is being typed. In a top-level form with an error,
/// what cannot be read is left out, and indentation closes lists too.
std::vector<Form> readDraft(StringRef text);

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_READER_H
