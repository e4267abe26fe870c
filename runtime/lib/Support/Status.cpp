//===- Status.cpp - The C API's errors ------------------------------------===//

#include "kernel-runtime/Status.h"

#include <cstdio>

KernelStatusCode kernelStatusGetCode(KernelStatus status) {
  return status ? status->code : KERNEL_STATUS_OK;
}

const char *kernelStatusGetMessage(KernelStatus status) {
  return status ? status->message.c_str() : "";
}

void kernelStatusDestroy(KernelStatus status) { delete status; }

int kernelStatusReport(KernelStatus status) {
  KernelStatusCode code = kernelStatusGetCode(status);
  if (status) {
    // What the program printed came first, and should appear first.
    std::fflush(stdout);
    std::fprintf(stderr, "error: %s\n", status->message.c_str());
  }
  kernelStatusDestroy(status);
  return code;
}
