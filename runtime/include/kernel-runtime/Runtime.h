/*===- Runtime.h - Run compiled kernels on a device ---------------*- C -*-===*\
|*                                                                            *|
|* A function that can fail returns a KernelStatus: null for success, or an   *|
|* error that the caller owns. Results come back through `out_` parameters,   *|
|* which are written only on success.                                         *|
|*                                                                            *|
|* Every `Create` and `Load` has a `Destroy`, which accepts null. An object   *|
|* may be destroyed while the device still works on it. Destroying a device   *|
|* destroys all that was made on it. Memory passed in is not used after the   *|
|* call returns.                                                              *|
|*                                                                            *|
|* Work is queued, and behaves as if it ran in the order of the calls. Only   *|
|* reads, kernelDeviceWait, kernelTimerStop and launches that print wait for  *|
|* it, so a failure of the device may surface there. One thread at a time may *|
|* use a device and its objects; separate devices are independent.            *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef KERNEL_RUNTIME_RUNTIME_H
#define KERNEL_RUNTIME_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct KernelStatusImpl *KernelStatus;
typedef struct KernelDeviceImpl *KernelDevice;
typedef struct KernelBufferImpl *KernelBuffer;
typedef struct KernelImageImpl *KernelImage;
typedef struct KernelProgramImpl *KernelProgram;
/** One kernel of a program, which owns it. */
typedef struct KernelFunctionImpl *KernelFunction;

/* Statuses */

/** The values are the exit statuses of kernelc. */
typedef enum KernelStatusCode {
  KERNEL_STATUS_OK = 0,
  /** The compiler refused the program. */
  KERNEL_STATUS_REFUSED = 1,
  /** The request is ill-formed, or a file cannot be read. */
  KERNEL_STATUS_USAGE = 2,
  /** The device is missing, failed, or cannot do what was asked. */
  KERNEL_STATUS_FAILURE = 3,
  /** The interpreter met a race or a divergent barrier. */
  KERNEL_STATUS_RACE = 4
} KernelStatusCode;

KernelStatusCode kernelStatusGetCode(KernelStatus status);
/** The text lives as long as `status`. */
const char *kernelStatusGetMessage(KernelStatus status);
void kernelStatusDestroy(KernelStatus status);
/** Prints `error: MESSAGE` on stderr unless `status` is null, destroys it, and
    gives its code. */
int kernelStatusReport(KernelStatus status);

/* Devices */

/** What a variant may need of a device. docs/layout.md has their names. */
typedef enum KernelFeature {
  KERNEL_FEATURE_ZERO_WORKGROUP_MEMORY = 1 << 0,
  KERNEL_FEATURE_INT64 = 1 << 1,
  KERNEL_FEATURE_FLOAT64 = 1 << 2,
  KERNEL_FEATURE_FLOAT16 = 1 << 3,
  KERNEL_FEATURE_STORAGE_16_BIT = 1 << 4,
  KERNEL_FEATURE_UNIFORM_16_BIT = 1 << 5,
  KERNEL_FEATURE_SUBGROUP_EXTENDED_TYPES = 1 << 6,
  KERNEL_FEATURE_SUBGROUP_BASIC = 1 << 7,
  KERNEL_FEATURE_SUBGROUP_ARITHMETIC = 1 << 8,
  KERNEL_FEATURE_SUBGROUP_BALLOT = 1 << 9,
  KERNEL_FEATURE_SUBGROUP_SHUFFLE = 1 << 10,
  KERNEL_FEATURE_SUBGROUP_SHUFFLE_RELATIVE = 1 << 11,
  KERNEL_FEATURE_BUFFER_INT64_ATOMICS = 1 << 12,
  KERNEL_FEATURE_SHARED_INT64_ATOMICS = 1 << 13,
  KERNEL_FEATURE_INT8 = 1 << 14,
  KERNEL_FEATURE_INT16 = 1 << 15,
  KERNEL_FEATURE_STORAGE_8_BIT = 1 << 16,
  KERNEL_FEATURE_UNIFORM_8_BIT = 1 << 17,
  KERNEL_FEATURE_PUSH_CONSTANT_8_BIT = 1 << 18,
  KERNEL_FEATURE_PUSH_CONSTANT_16_BIT = 1 << 19,
  KERNEL_FEATURE_SUBGROUP_VOTE = 1 << 20,
  KERNEL_FEATURE_DOT_PRODUCT = 1 << 21,
  KERNEL_FEATURE_BUFFER_FLOAT_ATOMIC_ADD = 1 << 22,
  KERNEL_FEATURE_SHARED_FLOAT_ATOMIC_ADD = 1 << 23,
  KERNEL_FEATURE_SUBGROUP_CLUSTERED = 1 << 24,
  KERNEL_FEATURE_COOPERATIVE_MATRIX = 1 << 25,
  KERNEL_FEATURE_ALL = (1 << 26) - 1
} KernelFeature;

typedef enum KernelDeviceKind {
  KERNEL_DEVICE_DISCRETE_GPU,
  KERNEL_DEVICE_INTEGRATED_GPU,
  KERNEL_DEVICE_VIRTUAL_GPU,
  KERNEL_DEVICE_CPU,
  KERNEL_DEVICE_INTERPRETER
} KernelDeviceKind;

typedef struct KernelDeviceProperties {
  char name[256];
  char driver[256];
  KernelDeviceKind kind;
  uint32_t vendorId;
  /** Major, minor and patch. */
  uint32_t vulkanVersion[3];
  /** A set of KernelFeature. */
  uint32_t features;
  uint32_t subgroupSize;
  uint32_t maxWorkgroupCount[3];
  uint32_t maxWorkgroupSize[3];
  uint32_t maxInvocations;
  uint32_t maxSharedBytes;
  uint32_t maxUniformBytes;
  /** How many buffers, and images, one kernel may have. */
  uint32_t maxBuffers;
  uint32_t maxImages;
  uint32_t maxImageSide;
  /** The largest buffer that a kernel can be given. */
  uint64_t maxBufferBytes;
  uint64_t memoryBytes;
  /** If not 0, the driver silently leaves an invocation's loops once they have
      made this many trips in all. */
  uint32_t loopIterationLimit;
} KernelDeviceProperties;

/** Describes the first `capacity` Vulkan devices, and counts them all. It is an
    error if there is none. */
KernelStatus kernelListDevices(size_t capacity,
                               KernelDeviceProperties *out_properties,
                               size_t *out_count);
/** Prints the Vulkan devices and their limits on stdout. */
KernelStatus kernelPrintDevices(void);

/** Opens the Vulkan device that `selector` names: its number in the list, or a
    part of its name in any letter case. Null or empty means the environment's
    KERNEL_DEVICE, or else the best GPU, or else the CPU driver.

    KERNEL_VALIDATE=1 turns on Vulkan's validation layers, and any message from
    them fails the next call that waits. */
KernelStatus kernelDeviceCreate(const char *selector, KernelDevice *out_device);
void kernelDeviceDestroy(KernelDevice device);
const KernelDeviceProperties *kernelDeviceGetProperties(KernelDevice device);
/** Finishes all queued work. Call it before exiting, to learn of failures. */
KernelStatus kernelDeviceWait(KernelDevice device);

/** A launch of a kernel that prints waits for it, and writes its text on
    stdout. From this call on, the text is kept for kernelDeviceTakeOutput. */
void kernelDeviceKeepOutput(KernelDevice device);
/** What has been kept since the last call, which may hold null bytes. It lives
    until the next call. */
KernelStatus kernelDeviceTakeOutput(KernelDevice device, const char **out_text,
                                    size_t *out_size);

/** The warnings since the last call, such as the interpreter's of an index out
    of range. The text lives until the next call. */
const char *kernelDeviceTakeWarnings(KernelDevice device);

/** What the interpreter has counted, in all its launches, by the names of
    `kernelc run --stats`. Gives false once `index` is past the last; a Vulkan
    device has none. The name lives as long as the device. */
bool kernelDeviceGetCounter(KernelDevice device, size_t index,
                            const char **out_name, uint64_t *out_count);

/** Measures, on the device's clock, the work queued between the two calls. */
KernelStatus kernelTimerStart(KernelDevice device);
KernelStatus kernelTimerStop(KernelDevice device, double *out_milliseconds);

/** From now on, times each launch by itself, and so waits for it. Launches
    between kernelTimerStart and kernelTimerStop are left out. */
void kernelProfileStart(KernelDevice device);
/** Prints on stderr the time of those launches, by kernel, variant and grid. */
void kernelProfilePrint(KernelDevice device);

/* Buffers. Sizes and offsets are in bytes, and a size may be 0. */

/** The buffer starts as a copy of `contents`, or as zeros if that is null. */
KernelStatus kernelBufferCreate(KernelDevice device, uint64_t size,
                                const void *contents, KernelBuffer *out_buffer);
/** Gives a buffer whose bytes are `size` of those of `buffer`, from `offset`
    on. It serves wherever a buffer does, and either may be destroyed first.
    A launch binds it directly if it starts at a multiple of 256 bytes, or of 16
    on many devices, and otherwise copies it there and back. */
KernelStatus kernelBufferCreateRange(KernelBuffer buffer, uint64_t offset,
                                     uint64_t size, KernelBuffer *out_range);
void kernelBufferDestroy(KernelBuffer buffer);
uint64_t kernelBufferGetSize(KernelBuffer buffer);
KernelStatus kernelBufferZero(KernelBuffer buffer);
KernelStatus kernelBufferWrite(KernelBuffer buffer, uint64_t offset,
                               uint64_t size, const void *data);
KernelStatus kernelBufferRead(KernelBuffer buffer, uint64_t offset,
                              uint64_t size, void *out_data);
/** Copies on the device. The two ranges may not overlap. */
KernelStatus kernelBufferCopy(KernelBuffer source, uint64_t sourceOffset,
                              KernelBuffer target, uint64_t targetOffset,
                              uint64_t size);

/* Storage images. Texels travel row by row, without padding. */

typedef enum KernelImageFormat {
  KERNEL_IMAGE_RGBA32F,
  KERNEL_IMAGE_R32F,
  KERNEL_IMAGE_RGBA8,
  KERNEL_IMAGE_R32UI,
  KERNEL_IMAGE_R32I
} KernelImageFormat;

/** The image starts as a copy of `texels`, or as zeros if that is null. */
KernelStatus kernelImageCreate(KernelDevice device, KernelImageFormat format,
                               uint32_t width, uint32_t height,
                               const void *texels, KernelImage *out_image);
void kernelImageDestroy(KernelImage image);
/** `size` must be that of the whole image. */
KernelStatus kernelImageWrite(KernelImage image, uint64_t size,
                              const void *texels);
KernelStatus kernelImageRead(KernelImage image, uint64_t size,
                             void *out_texels);

/* Programs */

typedef struct KernelBytes {
  const void *data;
  size_t size;
} KernelBytes;

/** Packs a layout (docs/layout.md) and the code modules that its variants name
    into a bundle. Gives the bundle's size, and writes it to `out_bundle` if
    that is no more than `capacity`. */
size_t kernelBundlePack(KernelBytes layout, const KernelBytes *modules,
                        size_t moduleCount, size_t capacity, void *out_bundle);

/** A kernel is compiled for the device when it is first launched. */
KernelStatus kernelProgramLoad(KernelDevice device, KernelBytes bundle,
                               KernelProgram *out_program);
/** Loads one SPIR-V module with its layout. */
KernelStatus kernelProgramLoadSPIRV(KernelDevice device, KernelBytes layout,
                                    KernelBytes spirv,
                                    KernelProgram *out_program);
void kernelProgramDestroy(KernelProgram program);
/** Finds a kernel by name: as spelt if there is one, else in any letter case.
    A null `name` finds a program's only kernel. */
KernelStatus kernelProgramFind(KernelProgram program, const char *name,
                               KernelFunction *out_function);

/* Launches */

/** The value of one parameter: set the member that suits it, and zero the
    others. */
typedef struct KernelArgument {
  KernelBuffer buffer;
  KernelImage image;
  /** A uniform, laid out as its type in the layout says, up to its last scalar
      at least. A bool is a 32-bit word. */
  KernelBytes value;
} KernelArgument;

/** Queues `x` by `y` by `z` workgroups, any of which may be 0. `arguments` are
    in the order of the layout's parameters. The first variant that suits the
    device and the launch runs, in several dispatches if one cannot hold it.

    What is written may overlap another argument only if the layout gives the
    two parameters one `overlap_group`. */
KernelStatus kernelLaunch(KernelFunction function, uint32_t x, uint32_t y,
                          uint32_t z, const KernelArgument *arguments,
                          size_t argumentCount);

/** The same, with the counts that the three 32-bit words at `offset` of
   `counts` hold when the launch's turn comes. `offset` is a multiple of 4, and
   no count may pass the device's maxWorkgroupCount. Variants that are tuned for
   some counts are passed over. If the kernel cannot run without the host
   knowing them, as when a precondition names them, this waits to read them. */
KernelStatus kernelLaunchIndirect(KernelFunction function, KernelBuffer counts,
                                  uint64_t offset,
                                  const KernelArgument *arguments,
                                  size_t argumentCount);

/** The whole of a program that runs one kernel of `bundle` as its command line
    says: `--kernel`, `--groups`, `--arg` and so on. Gives the exit status. */
int kernelLauncherMain(KernelBytes bundle, int argc, const char *const *argv);

#ifdef __cplusplus
}
#endif

#endif /* KERNEL_RUNTIME_RUNTIME_H */
