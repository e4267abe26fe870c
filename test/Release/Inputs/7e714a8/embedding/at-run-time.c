/* Compiles a kernel from a string, and runs it. */

#include "run.h"

#include <kernel-c/Compiler.h>

static const char source[] =
    "(define-shader negate (:compute :workgroup-size (4))\n"
    "    (&uniform (numbers (:array :int) :storage :read-write))\n"
    "  (let ((i (x (global-invocation-id))))\n"
    "    (setf (aref numbers i) (- (aref numbers i)))))";

int main(void) {
  KernelCompilation compilation = kernelCompilationCreate(
      "negate.lisp", (KernelBytes){source, sizeof source - 1}, NULL);
  KernelBytes bundle;
  int status = 1;
  if (kernelCompilationEmit(compilation, KERNEL_OUTPUT_BUNDLE, NULL, &bundle))
    status = runOnEightNumbers(bundle);
  fputs(kernelCompilationGetReport(compilation), stderr);
  kernelCompilationDestroy(compilation);
  return status;
}
