/*===- Compiler.h - Compile kernels from a program ----------------*- C -*-===*\
|*                                                                            *|
|* A compilation owns every string and byte that it gives, until it is        *|
|* destroyed. Memory passed in is not used after the call returns. One thread *|
|* at a time may use a compilation; separate ones are independent.            *|
|*                                                                            *|
|* A function that gives a KernelStatus has the compiler's errors in that,    *|
|* and adds its warnings to the report.                                       *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef KERNEL_C_COMPILER_H
#define KERNEL_C_COMPILER_H

#include "kernel-runtime/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct KernelCompilationImpl *KernelCompilation;

const char *kernelCompilerGetVersion(void);

/** Each is the flag of kernelc that has a like name. */
typedef struct KernelCompileOptions {
  bool optimize;
  bool fastMath;
  bool fixBarriers;
  bool keepDebugInfo;
  bool warningsAreErrors;
  /** All 0 if the source is to decide. */
  uint32_t threads[3];
  /** `portable` or `nvidia`. Null gives portable SPIR-V, and a bundle with
      every tuned form too. */
  const char *target;
  /** Each is `NAME=VALUE`, for a top-level constant. */
  const char *const *definitions;
  size_t definitionCount;
} KernelCompileOptions;

/** Sets the defaults, which are those of kernelc. */
void kernelCompileOptionsInitialize(KernelCompileOptions *out_options);

/** Reads and checks `source`. The extension of `fileName` picks the language;
    that file is not opened, but a bundle uses what `kernelc tune` kept beside
    it. Null `options` are the defaults. It always gives a compilation, which
    has no kernels if the source was refused. */
KernelCompilation kernelCompilationCreate(const char *fileName,
                                          KernelBytes source,
                                          const KernelCompileOptions *options);
/** The same, with any flags of kernelc that decide the code, such as `--spec`,
    `--passes`, `-I` and `--threads`. `flags` are words, as a shell would give
    them, and end with null. A recording beside a SPIR-V module counts. It fails
    only for the flags, or for a recording that cannot be read. */
KernelStatus
kernelCompilationCreateWithFlags(const char *fileName, KernelBytes source,
                                 const char *const *flags,
                                 KernelCompilation *out_compilation);
/** Accepts null. */
void kernelCompilationDestroy(KernelCompilation compilation);
/** Whether the source passed its checks. */
bool kernelCompilationIsAccepted(KernelCompilation compilation);

/* Diagnostics. Emitting may add to them. */

typedef enum KernelSeverity {
  KERNEL_SEVERITY_ERROR,
  KERNEL_SEVERITY_WARNING,
  /** Belongs to the error or warning before it. */
  KERNEL_SEVERITY_NOTE
} KernelSeverity;

typedef struct KernelDiagnostic {
  KernelSeverity severity;
  /** From 1, and 0 if unknown. Columns count bytes, and the end is left out. */
  uint32_t line, column, endLine, endColumn;
  const char *message;
} KernelDiagnostic;

/** Gives false once `index` is past the last. */
bool kernelCompilationGetDiagnostic(KernelCompilation compilation, size_t index,
                                    KernelDiagnostic *out_diagnostic);
/** All of them as kernelc prints them, with their source lines. */
const char *kernelCompilationGetReport(KernelCompilation compilation);

/* Kernels. A `kernel` is a name in any letter case. */

/** Gives null once `index` is past the last. */
const char *kernelCompilationGetKernelName(KernelCompilation compilation,
                                           size_t index);

typedef enum KernelParameterKind {
  KERNEL_PARAMETER_UNIFORM,
  KERNEL_PARAMETER_BUFFER,
  KERNEL_PARAMETER_IMAGE,
  /** It has an offset, and no set or binding. */
  KERNEL_PARAMETER_PUSH_CONSTANT
} KernelParameterKind;

/** What most hosts need of the layout, without reading its JSON. */
typedef struct KernelParameter {
  const char *name;
  KernelParameterKind kind;
  uint32_t set, binding;
  /** Whether the kernel has a store or an atomic that may change it. */
  bool isWritten;
  /** Of a uniform, in bytes within its block. */
  uint64_t offset;
  /** In bytes; 0 for an image, and where the bound range decides it. */
  uint64_t size;
} KernelParameter;

/** Gives false once `index` is past the last, or if there is no such kernel. */
bool kernelCompilationGetParameter(KernelCompilation compilation,
                                   const char *kernel, size_t index,
                                   KernelParameter *out_parameter);

/** The whole of what `kernel`, or each kernel if that is null, takes: the JSON
   of a layout, for which no code is made. Its one variant lists no features. */
KernelStatus kernelCompilationGetSignature(KernelCompilation compilation,
                                           const char *kernel,
                                           const char **out_json);

typedef enum KernelOutput {
  /** One binary module, aligned for its words. */
  KERNEL_OUTPUT_SPIRV,
  /** The JSON that describes that module. */
  KERNEL_OUTPUT_LAYOUT,
  /** What kernelProgramLoad takes. */
  KERNEL_OUTPUT_BUNDLE
} KernelOutput;

/** Compiles `kernel`, or all kernels if that is null. Gives false on failure,
    which the diagnostics explain. A zero byte follows `out_bytes`. */
bool kernelCompilationEmit(KernelCompilation compilation, KernelOutput output,
                           const char *kernel, KernelBytes *out_bytes);

/** A bundle for `device` alone, which is quicker to make than one for any. It
   is the only kind that an interpreter runs. */
KernelStatus kernelCompilationEmitForDevice(KernelCompilation compilation,
                                            KernelDevice device,
                                            const char *kernel,
                                            KernelBytes *out_bundle);

#ifdef __cplusplus
}
#endif

#endif /* KERNEL_C_COMPILER_H */
