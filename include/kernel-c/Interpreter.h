/*===- Interpreter.h - A device that finds races ------------------*- C -*-===*\
|*                                                                            *|
|* The interpreter is a KernelDevice for all of Runtime.h, whose library must *|
|* be of the same version as this one. Its bundles come from                  *|
|* kernelCompilationEmitForDevice. A launch that meets a race or a divergent  *|
|* barrier fails with KERNEL_STATUS_RACE and the whole report, and the device *|
|* stays usable. docs/interpreter.md says what it detects.                    *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef KERNEL_C_INTERPRETER_H
#define KERNEL_C_INTERPRETER_H

#include "kernel-runtime/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct KernelInterpreterOptions {
  /** From 1 to 128. */
  uint32_t subgroupSize;
  /** `--order`: if not 0, invocations run in an order that this decides. */
  uint64_t seed;
  /** How many steps a launch may take without a workgroup finishing. */
  uint64_t stepLimit;
  /** That counter halves the speed. */
  bool countsBankConflicts;
} KernelInterpreterOptions;

/** Sets the defaults, which are those of kernelc. */
void kernelInterpreterOptionsInitialize(KernelInterpreterOptions *out_options);

/** Null `options` are the defaults. kernelDeviceDestroy destroys it. */
KernelStatus kernelInterpreterCreate(const KernelInterpreterOptions *options,
                                     KernelDevice *out_device);

#ifdef __cplusplus
}
#endif

#endif /* KERNEL_C_INTERPRETER_H */
