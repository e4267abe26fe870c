/*===- study.c - Test the C API of verdicts, explanations and IR ----------===*/

#include "kernel-c/Study.h"
#include "check.h"

static const char shift[] =
    "#version 450\n"
    "layout(local_size_x = 32) in;\n"
    "layout(constant_id = 7) const bool waits = true;\n"
    "layout(push_constant) uniform Shape { uint width; };\n"
    "layout(binding = 0) buffer Data { uint data[]; };\n"
    "shared uint run[32];\n"
    "void main() {\n"
    "  uint me = gl_LocalInvocationID.x;\n"
    "  run[me] = me;\n"
    "  if (waits) barrier();\n"
    "  if (me < width) data[gl_WorkGroupID.x * width + me] += run[me ^ 1];\n"
    "  barrier();\n"
    "}\n";

static KernelMemoryVerdict findMemory(KernelVerdict verdict, const char *name) {
  for (size_t index = 0; index < verdict.memoryCount; ++index)
    if (strcmp(verdict.memories[index].name, name) == 0)
      return verdict.memories[index];
  return (KernelMemoryVerdict){"", "", KERNEL_VERDICT_RACE_FREE, "", "",
                               "", ""};
}

static void testVerdicts(KernelCompilation compilation) {
  KernelVerdict verdict = {0};
  CHECK_OK(kernelCompilationJudge(
      compilation, NULL, FLAGS("--groups", "3", "--arg=width=4"), &verdict));
  CHECK(verdict.kind == KERNEL_VERDICT_RACE_FREE && verdict.memoryCount >= 2);

  /* Nothing of that launch stays behind. */
  if (!CHECK_OK(kernelCompilationJudge(compilation, "main", NULL, &verdict)))
    return;
  CHECK(verdict.kind == KERNEL_VERDICT_UNKNOWN);
  CHECK(strcmp(findMemory(verdict, "data").reason, "may-wrap") == 0);
  CHECK(strstr(findMemory(verdict, "data").text, "overflow"));
  CHECK(strstr(verdict.report, "shift.comp:11:"));

  CHECK(fails(kernelCompilationJudge(compilation, NULL, FLAGS("-O0"), &verdict),
              KERNEL_STATUS_USAGE, "'-O0'"));
  CHECK(fails(kernelCompilationJudge(compilation, "other", NULL, &verdict),
              KERNEL_STATUS_USAGE, "no kernel 'other'"));
}

static void testWitness(void) {
  KernelCompilation compilation =
      compileWithFlags("shift.comp", shift, FLAGS("--spec", "7=false"));
  KernelVerdict verdict = {0};
  CHECK_OK(kernelCompilationJudge(compilation, NULL, NULL, &verdict));
  KernelMemoryVerdict run = findMemory(verdict, "run");
  CHECK(verdict.kind == KERNEL_VERDICT_RACE && run.kind == KERNEL_VERDICT_RACE);
  CHECK(strcmp(run.space, "shared") == 0 && strstr(run.text, "race on run["));
  CHECK(run.lines[0] == 9 && run.lines[1] == 11);
  CHECK(strstr(run.witness, "--interpret") &&
        strstr(run.witness, "--spec 7=false"));
  kernelCompilationDestroy(compilation);
}

static void testBarriers(KernelCompilation compilation) {
  const char *text = "";
  const char *before = "";
  CHECK_OK(
      kernelCompilationExplain(compilation, NULL, KERNEL_FORMAT_TEXT, &before));
  /* What the passes say of a tuned variant is no part of an explanation. */
  KernelBytes bundle;
  CHECK(
      kernelCompilationEmit(compilation, KERNEL_OUTPUT_BUNDLE, NULL, &bundle));
  CHECK_OK(
      kernelCompilationExplain(compilation, NULL, KERNEL_FORMAT_TEXT, &text));
  CHECK(strstr(text, "shift.comp:10: barrier kept") &&
        strstr(text, "shift.comp:12: barrier removed"));
  CHECK(strcmp(text, before) == 0);
  CHECK_OK(
      kernelCompilationExplain(compilation, NULL, KERNEL_FORMAT_JSON, &text));
  CHECK(strstr(text, "\"verdict\": \"unknown\""));
  CHECK_OK(
      kernelCompilationExplain(compilation, NULL, KERNEL_FORMAT_HTML, &text));
  CHECK(strstr(text, "<!DOCTYPE html>"));

  const KernelHazard *hazards = NULL;
  size_t count = 0;
  CHECK_OK(kernelCompilationFindHazards(compilation, NULL, &hazards, &count));
  if (!CHECK(count == 1) || !hazards)
    return;
  CHECK(strcmp(hazards->accesses[0], "the write of 'run' at line 9") == 0);
  CHECK(hazards->lines[1] == 11 && !hazards->isInLaterTrip);
  CHECK(hazards->barrierCount == 1 && hazards->barrierLines[0] == 10);
}

static int countBarriers(const char *text) {
  int count = 0;
  for (; (text = strstr(text, ".barrier")); ++text)
    ++count;
  return count;
}

static void testIR(KernelCompilation compilation) {
  const char *text = "";
  CHECK_OK(
      kernelCompilationGetIR(compilation, NULL, KERNEL_STAGE_CHECKED, &text));
  CHECK(countBarriers(text) == 2);
  KernelCompilation reread = compileWithFlags("shift.mlir", text, NULL);
  CHECK_OK(kernelCompilationRunPasses(reread, NULL, "kernel-remove-barriers",
                                      &text));
  CHECK(countBarriers(text) == 1);
  CHECK(fails(kernelCompilationRunPasses(reread, NULL, "no-such", &text),
              KERNEL_STATUS_USAGE, "'no-such'"));
  kernelCompilationDestroy(reread);

  CHECK_OK(kernelCompilationGetIR(compilation, NULL, KERNEL_STAGE_GPU, &text));
  CHECK(strstr(text, "gpu.module") && countBarriers(text) == 1);
  CHECK_OK(
      kernelCompilationGetIR(compilation, NULL, KERNEL_STAGE_SPIRV, &text));
  CHECK(strstr(text, "spirv.ControlBarrier"));
  CHECK_OK(kernelCompilationGetSignature(compilation, NULL, &text));
  CHECK(strstr(text, "\"push_constant\""));
}

static void testRefusals(void) {
  KernelCompilation compilation = NULL;
  KernelBytes source = {shift, sizeof shift - 1};
  CHECK(fails(kernelCompilationCreateWithFlags(
                  "a.comp", source, FLAGS("--fast-maths"), &compilation),
              KERNEL_STATUS_USAGE, "did you mean '--fast-math'"));
  CHECK(fails(kernelCompilationCreateWithFlags(
                  "a.mi", source, FLAGS("--spec=1=2"), &compilation),
              KERNEL_STATUS_USAGE, "--spec is for"));

  compilation =
      compileWithFlags("a.lisp", "(define-shader k (:compute) () lost)", NULL);
  KernelVerdict verdict;
  CHECK(fails(kernelCompilationJudge(compilation, NULL, NULL, &verdict),
              KERNEL_STATUS_REFUSED, "a.lisp:1:32: error:"));
  kernelCompilationDestroy(compilation);
}

int main(void) {
  KernelCompilation compilation = compileWithFlags("shift.comp", shift, NULL);
  testBarriers(compilation);
  testVerdicts(compilation);
  testIR(compilation);
  kernelCompilationDestroy(compilation);
  testWitness();
  testRefusals();
  return failures != 0;
}
