/*===- compiler.c - Test the compiler's C API -----------------------------===*/

#include "check.h"

#include <pthread.h>

static const char scale[] =
    "const N = 4\n"
    "gpu fn scale(gain f32, input Array<f32, N>, output out Array<f32, N>)\n"
    "    let i = kernel.global_idx.x\n"
    "    output[i] = input[i] * gain\n";

static KernelCompilation compile(const char *name, const char *source,
                                 const KernelCompileOptions *options) {
  return kernelCompilationCreate(name, (KernelBytes){source, strlen(source)},
                                 options);
}

/* Each thread has a device of its own. */
static void testRun(KernelBytes layout, KernelBytes spirv) {
  KernelDevice device;
  if (!CHECK_OK(kernelDeviceCreate(NULL, &device)))
    return;
  char packed[8192];
  KernelBytes bundle = {packed, kernelBundlePack(layout, &spirv, 1, 0, NULL)};
  CHECK(kernelBundlePack(layout, &spirv, 1, sizeof packed, packed) ==
        bundle.size);
  KernelProgram programs[2] = {0};
  CHECK_OK(kernelProgramLoadSPIRV(device, layout, spirv, &programs[0]));
  CHECK_OK(kernelProgramLoad(device, bundle, &programs[1]));

  float gain = 3, numbers[16] = {[15] = 2};
  KernelBuffer buffers[2] = {0};
  for (int i = 0; i < 2; ++i)
    CHECK_OK(kernelBufferCreate(device, sizeof numbers, numbers, &buffers[i]));
  for (int i = 0; i < 2; ++i) {
    KernelFunction function = NULL;
    KernelArgument arguments[] = {{.value = {&gain, sizeof gain}},
                                  {.buffer = buffers[i]},
                                  {.buffer = buffers[1 - i]}};
    CHECK_OK(kernelProgramFind(programs[i], "scale", &function));
    CHECK_OK(kernelLaunch(function, 2, 1, 1, arguments, 3));
  }
  CHECK_OK(kernelBufferRead(buffers[0], 0, sizeof numbers, numbers));
  CHECK(numbers[15] == 18);
  kernelDeviceDestroy(device);
}

static void *testOutputs(void *unused) {
  const char *definitions[] = {"N=16"};
  KernelCompileOptions options;
  kernelCompileOptionsInitialize(&options);
  options.threads[0] = 8;
  options.definitions = definitions;
  options.definitionCount = 1;
  KernelCompilation compilation = compile("scale.mi", scale, &options);
  CHECK(kernelCompilationIsAccepted(compilation));
  CHECK(strcmp(kernelCompilationGetKernelName(compilation, 0), "scale") == 0);
  CHECK(!kernelCompilationGetKernelName(compilation, 1));

  KernelParameter parameter;
  CHECK(kernelCompilationGetParameter(compilation, "SCALE", 1, &parameter) &&
        !parameter.isWritten && parameter.size == 64);
  CHECK(kernelCompilationGetParameter(compilation, "scale", 2, &parameter) &&
        parameter.isWritten && parameter.binding == 2 &&
        parameter.kind == KERNEL_PARAMETER_BUFFER);
  CHECK(!kernelCompilationGetParameter(compilation, "scale", 3, &parameter));

  KernelBytes spirv, layout, bundle;
  if (CHECK(kernelCompilationEmit(compilation, KERNEL_OUTPUT_SPIRV, NULL,
                                  &spirv) &&
            kernelCompilationEmit(compilation, KERNEL_OUTPUT_LAYOUT, "scale",
                                  &layout) &&
            kernelCompilationEmit(compilation, KERNEL_OUTPUT_BUNDLE, NULL,
                                  &bundle))) {
    CHECK(*(const uint32_t *)spirv.data == 0x07230203);
    CHECK(strstr(layout.data, "\"gain\""));
    CHECK(bundle.size > spirv.size);
    testRun(layout, spirv);
  }
  CHECK(!kernelCompilationEmit(compilation, KERNEL_OUTPUT_SPIRV, "other",
                               &spirv));
  CHECK(strstr(kernelCompilationGetReport(compilation), "no kernel 'other'"));
  kernelCompilationDestroy(compilation);
  return NULL;
}

/* The portable target gives a bundle with no tuned form. */
static size_t measureBundle(const char *target) {
  KernelCompileOptions options;
  kernelCompileOptionsInitialize(&options);
  options.threads[0] = 4;
  options.target = target;
  KernelCompilation compilation = compile("scale.mi", scale, &options);
  KernelBytes bundle = {0};
  CHECK(
      kernelCompilationEmit(compilation, KERNEL_OUTPUT_BUNDLE, NULL, &bundle));
  kernelCompilationDestroy(compilation);
  return bundle.size;
}

/* A word that is not 0 is true, in a uniform and in a buffer. */
static void testBools(void) {
  KernelCompilation compilation = compile(
      "bools.lisp",
      "(define-shader bools (:compute)"
      "    (&uniform (flag :bool) (cells (:array :bool) :storage :read-write))"
      "  (setf (aref cells 0) (and flag (aref cells 0))"
      "        (aref cells 1) (not (aref cells 1))"
      "        (aref cells 2) (aref cells 3)))",
      NULL);
  KernelBytes bundle;
  KernelDevice device;
  if (CHECK(kernelCompilationEmit(compilation, KERNEL_OUTPUT_BUNDLE, NULL,
                                  &bundle)) &&
      CHECK_OK(kernelDeviceCreate(NULL, &device))) {
    uint32_t flag = 2, cells[] = {256, 255, 0, 254};
    KernelProgram program = NULL;
    KernelFunction function = NULL;
    KernelArgument arguments[2] = {{.value = {&flag, sizeof flag}}};
    CHECK_OK(kernelProgramLoad(device, bundle, &program));
    CHECK_OK(kernelProgramFind(program, NULL, &function));
    CHECK_OK(
        kernelBufferCreate(device, sizeof cells, cells, &arguments[1].buffer));
    CHECK_OK(kernelLaunch(function, 1, 1, 1, arguments, 2));
    CHECK_OK(kernelBufferRead(arguments[1].buffer, 0, sizeof cells, cells));
    CHECK(cells[0] == 1 && cells[1] == 0 && cells[2] == 1);
    kernelDeviceDestroy(device);
  }
  kernelCompilationDestroy(compilation);
}

static void testRefusal(void) {
  KernelCompilation compilation = compile("bad.mi", "let a = 1\na = 2\n", NULL);
  CHECK(!kernelCompilationIsAccepted(compilation));
  KernelDiagnostic diagnostic;
  CHECK(kernelCompilationGetDiagnostic(compilation, 0, &diagnostic) &&
        diagnostic.severity == KERNEL_SEVERITY_ERROR && diagnostic.line == 2 &&
        diagnostic.column == 1 && diagnostic.endColumn == 2 &&
        strstr(diagnostic.message, "immutable"));
  CHECK(kernelCompilationGetDiagnostic(compilation, 1, &diagnostic) &&
        diagnostic.severity == KERNEL_SEVERITY_NOTE && diagnostic.line == 1);
  CHECK(!kernelCompilationGetDiagnostic(compilation, 2, &diagnostic));
  CHECK(strstr(kernelCompilationGetReport(compilation), "bad.mi:2:1: error: "));
  KernelBytes spirv;
  CHECK(!kernelCompilationEmit(compilation, KERNEL_OUTPUT_SPIRV, NULL, &spirv));
  kernelCompilationDestroy(compilation);
}

static void testMisuse(const char *name, const char *target,
                       const char *words) {
  KernelCompileOptions options;
  kernelCompileOptionsInitialize(&options);
  options.target = target;
  KernelCompilation compilation = compile(name, scale, &options);
  CHECK(!kernelCompilationGetKernelName(compilation, 0));
  CHECK(strstr(kernelCompilationGetReport(compilation), words));
  kernelCompilationDestroy(compilation);
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    CHECK(pthread_create(&threads[i], NULL, testOutputs, NULL) == 0);
  CHECK(strchr(kernelCompilerGetVersion(), '.'));
  testRefusal();
  testBools();
  CHECK(measureBundle("portable") < measureBundle("nvidia"));
  testMisuse("scale.txt", NULL, "to tell its language");
  testMisuse("scale.mi", "abacus", "no target 'abacus'");
  kernelCompilationDestroy(NULL);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], NULL);
  return failures != 0;
}
