/*===- Study.h - Verdicts, explanations, IR and tuning ------------*- C -*-===*\
|*                                                                            *|
|* The rules of Compiler.h hold here. None of these changes the kernels that  *|
|* a compilation emits, except that tuning adds variants. A `kernel` may be   *|
|* null for all of them, or where one is needed, for a source's only one.     *|
|* `flags` are words of kernelc that end with null, or null for none.         *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef KERNEL_C_STUDY_H
#define KERNEL_C_STUDY_H

#include "kernel-c/Compiler.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Verdicts; see docs/races.md. */

typedef enum KernelVerdictKind {
  KERNEL_VERDICT_RACE_FREE,
  KERNEL_VERDICT_UNKNOWN,
  KERNEL_VERDICT_RACE
} KernelVerdictKind;

/** A text that does not apply is empty. */
typedef struct KernelMemoryVerdict {
  const char *name;
  /** `shared`, `buffer` or `image`. */
  const char *space;
  KernelVerdictKind kind;
  /** Of `unknown`: the name of its reason. */
  const char *reason;
  /** Who races with whom, or what is in doubt and what would settle it. */
  const char *text;
  /** A precondition under which it is proven. */
  const char *assumption;
  /** Of a race: the flags with which `kernelc run` shows it, and the lines of
      its two accesses. */
  const char *witness;
  uint32_t lines[2];
} KernelMemoryVerdict;

typedef struct KernelVerdict {
  KernelVerdictKind kind;
  const KernelMemoryVerdict *memories;
  size_t memoryCount;
  /** The warnings and notes of `kernelc check --races`. */
  const char *report;
} KernelVerdict;

/** Judges every launch of one kernel, or those that `--groups`, `--arg`,
    `--subgroup-size` and `--assume-no-wrap` leave. */
KernelStatus kernelCompilationJudge(KernelCompilation compilation,
                                    const char *kernel,
                                    const char *const *flags,
                                    KernelVerdict *out_verdict);

/* Barriers; see docs/barriers.md. */

typedef enum KernelFormat {
  KERNEL_FORMAT_TEXT,
  KERNEL_FORMAT_JSON,
  KERNEL_FORMAT_HTML
} KernelFormat;

/** What `kernelc explain` prints. */
KernelStatus kernelCompilationExplain(KernelCompilation compilation,
                                      const char *kernel, KernelFormat format,
                                      const char **out_text);

/** Two accesses that barriers keep in order. */
typedef struct KernelHazard {
  /** As in "the write of 'tile' at line 7". */
  const char *accesses[2];
  uint32_t lines[2];
  /** Whether the second is in a later trip of a loop. */
  bool isInLaterTrip;
  /** The lines of the barriers between them, of which one must stay. */
  const uint32_t *barrierLines;
  size_t barrierCount;
} KernelHazard;

/** Those of one kernel as it was written. It fails if the kernel is too large,
    or if its barriers are not known to be uniform. */
KernelStatus kernelCompilationFindHazards(KernelCompilation compilation,
                                          const char *kernel,
                                          const KernelHazard **out_hazards,
                                          size_t *out_count);

/* IR. Up to the gpu stage, its text is a source whose name ends in `.mlir`. */

typedef enum KernelStage {
  KERNEL_STAGE_CHECKED,
  /** These three are `--emit=kernel`, `gpu` and `spirv-dialect`. */
  KERNEL_STAGE_OPTIMIZED,
  KERNEL_STAGE_GPU,
  KERNEL_STAGE_SPIRV
} KernelStage;

KernelStatus kernelCompilationGetIR(KernelCompilation compilation,
                                    const char *kernel, KernelStage stage,
                                    const char **out_text);
/** What `pipeline`, as `--passes` takes it, makes of the checked IR. */
KernelStatus kernelCompilationRunPasses(KernelCompilation compilation,
                                        const char *kernel,
                                        const char *pipeline,
                                        const char **out_text);

/* Tuning; see docs/tuning.md. */

typedef struct KernelTuning {
  /** As `--choose` takes them; null if the portable form is the fastest. */
  const char *choices;
  /** Of a launch, with them and without. */
  double milliseconds, formerMilliseconds;
  /** A line for each form that was tried. */
  const char *log;
} KernelTuning;

/** Does `kernelc tune` with `--groups`, `--arg`, `--device` and `--time-limit`,
    and so writes the tuning file, which later bundles take in. */
KernelStatus kernelCompilationTune(KernelCompilation compilation,
                                   const char *kernel, const char *const *flags,
                                   KernelTuning *out_tuning);

#ifdef __cplusplus
}
#endif

#endif /* KERNEL_C_STUDY_H */
