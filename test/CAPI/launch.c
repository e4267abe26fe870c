/*===- launch.c - Test ranges, overlap and indirect launches --------------===*/

#include "check.h"
#include "kernel-c/Interpreter.h"

enum { length = 256 };

/* Each invocation takes the element STEP after its own, and adds the length of
   what it was given. */
static const char add[] =
    "#version 450\n"
    "layout(local_size_x = 2) in;\n"
    "layout(binding = 0) PROMISE readonly buffer From { uint from[]; };\n"
    "layout(binding = 1) PROMISE buffer To { uint to[]; };\n"
    "void main() {\n"
    "  uint i = gl_GlobalInvocationID.x;\n"
    "  to[i] = from[i + STEP] + to.length();\n"
    "}\n";

static KernelDevice device;
static uint32_t words[length];

/* The second word of one parameter is the upper half of the other's scalar. */
static const char halves[] =
    "#version 450\n"
    "layout(local_size_x = 2) in;\n"
    "layout(binding = 0) buffer From { float from[]; };\n"
    "layout(binding = 1) buffer To { double to[]; };\n"
    "void main() {\n"
    "  if (gl_LocalInvocationID.x == 0) to[0] = 1; else to[1] = from[1];\n"
    "}\n";

/* Destroys `compilation`. */
static KernelFunction loadFrom(KernelCompilation compilation) {
  KernelBytes bundle = {0};
  KernelProgram program = NULL;
  KernelFunction function = NULL;
  CHECK_OK(kernelCompilationEmitForDevice(compilation, device, NULL, &bundle));
  CHECK_OK(kernelProgramLoad(device, bundle, &program));
  CHECK_OK(kernelProgramFind(program, NULL, &function));
  kernelCompilationDestroy(compilation);
  return function;
}

static KernelFunction load(const char *step, const char *promise) {
  return loadFrom(
      compileWithFlags("add.comp", add, FLAGS("-D", step, "-D", promise)));
}

static KernelBuffer makeIota(void) {
  for (uint32_t index = 0; index < length; ++index)
    words[index] = index;
  KernelBuffer buffer = NULL;
  CHECK_OK(kernelBufferCreate(device, sizeof words, words, &buffer));
  return buffer;
}

/* In words. */
static KernelBuffer makeRange(KernelBuffer buffer, uint64_t start,
                              uint64_t count) {
  KernelBuffer range = NULL;
  CHECK_OK(kernelBufferCreateRange(buffer, 4 * start, 4 * count, &range));
  return range;
}

static const uint32_t *fetch(KernelBuffer buffer) {
  CHECK_OK(kernelBufferRead(buffer, 0, kernelBufferGetSize(buffer), words));
  return words;
}

static KernelStatus launch(KernelFunction function, uint32_t groups,
                           KernelBuffer from, KernelBuffer to) {
  KernelArgument arguments[] = {{.buffer = from}, {.buffer = to}};
  return kernelLaunch(function, groups, 1, 1, arguments, 2);
}

/* Aligned for every device, and for none. */
static void testRangesAsArguments(uint32_t start) {
  KernelFunction apart = load("STEP=0", "PROMISE=restrict");
  KernelBuffer data = makeIota(), from = makeRange(data, 128 + start, 4);
  CHECK_OK(launch(apart, 2, from, makeRange(data, start, 3)));
  /* The same buffers, at another place. */
  CHECK_OK(launch(apart, 1, from, makeRange(data, start + 128 + 4, 2)));
  fetch(data);
  CHECK(words[start - 1] == start - 1 && words[start + 3] == start + 3);
  CHECK(words[start] == 128 + start + 3 && words[start + 2] == 128 + start + 5);
  CHECK(words[start + 128 + 5] == 128 + start + 3);
  CHECK(fails(launch(apart, 1, from, makeRange(data, 128 + start + 3, 2)),
              KERNEL_STATUS_FAILURE, "are the same memory"));
}

static void testRangesAsBuffers(void) {
  KernelBuffer data = makeIota(), outer = makeRange(data, 1, 8),
               inner = makeRange(outer, 2, 2), none = NULL;
  CHECK(fails(kernelBufferCreateRange(outer, 4, 32, &none), KERNEL_STATUS_USAGE,
              "do not fit"));
  CHECK(fails(kernelBufferCopy(outer, 4, inner, 0, 8), KERNEL_STATUS_USAGE,
              "overlap"));
  CHECK_OK(kernelBufferCopy(outer, 24, inner, 0, 4));
  CHECK_OK(kernelBufferWrite(inner, 4, 4, &(uint32_t){99}));
  CHECK_OK(kernelBufferZero(makeRange(outer, 4, 1)));
  kernelBufferDestroy(data);
  kernelBufferDestroy(inner);
  /* This would take the bytes, if they had been freed. */
  makeIota();
  CHECK(memcmp(fetch(outer), (uint32_t[]){1, 2, 7, 99, 0, 6, 7, 8}, 32) == 0);
}

static void testInPlace(void) {
  KernelFunction function = load("STEP=0", "PROMISE=");
  KernelBuffer data = makeIota();
  CHECK_OK(launch(function, 2, data, data));
  CHECK(fetch(data)[3] == 3 + length && words[4] == 4);
  CHECK_OK(launch(function, 1, makeRange(data, 5, 2), makeRange(data, 5, 2)));
  CHECK(fetch(data)[6] == 8);
  CHECK(fails(launch(function, 1, makeRange(data, 5, 2), makeRange(data, 6, 2)),
              KERNEL_STATUS_FAILURE, "must start at a multiple"));
}

static void testIndirect(void) {
  KernelFunction function = load("STEP=0", "PROMISE=");
  KernelBuffer data = makeIota(), counts = makeIota();
  /* A kernel turns the words from 64 on into 5, 1 and 1. */
  CHECK_OK(kernelBufferWrite(counts, 260, 8, (uint32_t[]){1, 1}));
  CHECK_OK(
      launch(function, 1, makeRange(data, 4, 1), makeRange(counts, 64, 1)));
  KernelArgument arguments[] = {{.buffer = data}, {.buffer = data}};
  CHECK_OK(kernelLaunchIndirect(function, makeRange(counts, 60, 8), 16,
                                arguments, 2));
  CHECK(fetch(data)[9] == 9 + length && words[10] == 10);
  CHECK_OK(kernelLaunchIndirect(function, counts, 0, arguments, 2));
  CHECK(fetch(data)[0] == length);
  CHECK(fails(kernelLaunchIndirect(function, counts, 2, arguments, 2),
              KERNEL_STATUS_USAGE, "multiple of 4"));
  CHECK(fails(
      kernelLaunchIndirect(function, counts, sizeof words - 8, arguments, 2),
      KERNEL_STATUS_USAGE, "do not fit"));
}

static uint64_t getCounter(const char *wanted) {
  const char *name = NULL;
  uint64_t count = 0;
  for (size_t index = 0; kernelDeviceGetCounter(device, index, &name, &count);
       ++index)
    if (strcmp(name, wanted) == 0)
      return count;
  return UINT64_MAX;
}

static void testInterpreter(void) {
  KernelFunction function = load("STEP=1", "PROMISE=");
  KernelBuffer data = makeIota();
  kernelDeviceTakeWarnings(device);
  CHECK(fails(launch(function, 1, data, data), KERNEL_STATUS_RACE,
              "add.comp:7:3: error: race on from[1]"));
  CHECK(fails(launch(function, 2, data, makeRange(data, 4, 4)),
              KERNEL_STATUS_RACE, "    7 |   to[i] = from"));
  CHECK_OK(launch(function, 1, data, makeRange(data, 4, 4)));
  CHECK(*kernelDeviceTakeWarnings(device) == '\0');

  CHECK(fails(launch(loadFrom(compileWithFlags("halves.comp", halves, NULL)), 1,
                     data, data),
              KERNEL_STATUS_RACE, "race on to[0]"));

  uint64_t before = getCounter("storage-stores");
  CHECK_OK(launch(function, 2, makeIota(), makeRange(data, 0, 3)));
  CHECK(getCounter("storage-stores") == before + 3);
  CHECK(strstr(kernelDeviceTakeWarnings(device),
               "index 3 of to is out of range"));
  CHECK(*kernelDeviceTakeWarnings(device) == '\0');
}

static void testDevice(void) {
  testRangesAsArguments(64);
  testRangesAsArguments(1);
  testRangesAsBuffers();
  testInPlace();
  testIndirect();
}

int main(void) {
  if (CHECK_OK(kernelDeviceCreate(NULL, &device))) {
    testDevice();
    CHECK(getCounter("launches") == UINT64_MAX);
    kernelDeviceDestroy(device);
  }
  KernelInterpreterOptions options;
  kernelInterpreterOptionsInitialize(&options);
  if (CHECK_OK(kernelInterpreterCreate(&options, &device))) {
    testDevice();
    testInterpreter();
    kernelDeviceDestroy(device);
  }
  options.subgroupSize = 0;
  CHECK(fails(kernelInterpreterCreate(&options, &device), KERNEL_STATUS_USAGE,
              "from 1 to 128"));
  return failures != 0;
}
