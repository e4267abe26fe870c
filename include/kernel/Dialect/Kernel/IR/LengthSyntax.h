//===- LengthSyntax.h - The text of an array's length -----------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_LENGTHSYNTAX_H
#define KERNEL_DIALECT_KERNEL_IR_LENGTHSYNTAX_H

#include "mlir/IR/OpImplementation.h"

namespace mlir::kernel {

/// `custom<Length>`: an integer, or `?` for one that is known only at run time.
inline ParseResult parseLength(AsmParser &parser, int64_t &length) {
  length = ShapedType::kDynamic;
  return success(succeeded(parser.parseOptionalQuestion()) ||
                 succeeded(parser.parseInteger(length)));
}

inline void printLength(AsmPrinter &printer, int64_t length) {
  if (ShapedType::isDynamic(length))
    printer << "?";
  else
    printer << length;
}

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_LENGTHSYNTAX_H
