/*===- check.h - What the tests in C share ------------------------*- C -*-===*/

#ifndef KERNEL_TEST_CAPI_CHECK_H
#define KERNEL_TEST_CAPI_CHECK_H

#include "kernel-c/Compiler.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_int failures = 0;

static inline bool check(bool holds, const char *text, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: failed: %s\n", line, text);
    ++failures;
  }
  return holds;
}

/** Destroys `status`. */
static inline bool fails(KernelStatus status, KernelStatusCode code,
                         const char *words) {
  if (kernelStatusGetCode(status) != code ||
      !strstr(kernelStatusGetMessage(status), words)) {
    kernelStatusReport(status);
    return false;
  }
  kernelStatusDestroy(status);
  return true;
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define CHECK_OK(call) CHECK(kernelStatusReport(call) == 0)
#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline KernelCompilation compileWithFlags(const char *name,
                                                 const char *source,
                                                 const char *const *flags) {
  KernelCompilation compilation = NULL;
  CHECK_OK(kernelCompilationCreateWithFlags(
      name, (KernelBytes){source, strlen(source)}, flags, &compilation));
  return compilation;
}

#endif /* KERNEL_TEST_CAPI_CHECK_H */
