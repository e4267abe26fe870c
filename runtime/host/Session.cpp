//===- Session.cpp - Start and stop a host program ------------------------===//

#include "Session.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <utility>

using namespace kernel::runtime;

static thread_local Session *current = nullptr;

Session::Session(const char *selector, KernelDevice device)
    : selector(selector), device(device), ownsDevice(!device) {}

Session::~Session() {
  while (objects.next != &objects)
    free(objects.next + 1);
  std::free(spare);
  if (ownsDevice)
    kernelDeviceDestroy(device);
}

Session &Session::get() { return *current; }

static uintptr_t getStackPosition() {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
}

bool Session::isStackLow() const { return getStackPosition() < stackLimit; }

static bool isValidating() {
  const char *setting = std::getenv("KERNEL_VALIDATE");
  return setting && std::string_view(setting) == "1";
}

int Session::run(KernelHostEntry entry, size_t stackBytes) {
  current = this;
  stackLimit = getStackPosition() - stackBytes;
  if (setjmp(escape))
    return reportFailure();
  int status = entry();
  attempt(nullptr, [&]() -> Status {
    if (std::fflush(stdout) != 0)
      return runError("cannot write the output: ", std::strerror(errno));
    if (objects.next != &objects && isValidating())
      return runError("the program ended without releasing an object");
    return device ? kernelDeviceWait(device) : nullptr;
  });
  return status;
}

void Session::stop(const char *where, KernelStatus status) {
  failurePlace = where;
  failure = status;
  std::longjmp(escape, 1);
}

int Session::reportFailure() {
  std::fflush(stdout);
  // The interpreter says where a race is better than the launch could.
  if (failurePlace && *failurePlace &&
      kernelStatusGetCode(failure) != KERNEL_STATUS_RACE)
    std::fprintf(stderr, "%s: ", failurePlace);
  return kernelStatusReport(failure);
}

static int64_t getSize(const ObjectHeader &header) {
  return header.capacity * header.stride;
}

/// A spare of another size is freed, so it never adds to the peak.
ObjectHeader *Session::takeSpare(int64_t size) {
  if (spare && getSize(*spare) != size)
    std::free(std::exchange(spare, nullptr));
  return std::exchange(spare, nullptr);
}

void *Session::allocate(int64_t length, int64_t stride, int64_t capacity,
                        bool isZeroed) {
  int64_t size = capacity * stride;
  ObjectHeader *header = size >= largeBytes ? takeSpare(size) : nullptr;
  if (!header)
    header = static_cast<ObjectHeader *>(
        std::calloc(1, sizeof(ObjectHeader) + size));
  else if (isZeroed)
    std::memset(header + 1, 0, size);
  if (!header) {
    roomToFail = std::vector<char>();
    KernelStatus status =
        runError("out of memory, asking for ", size, " bytes").release();
    stop(nullptr, status);
  }
  *header = {&objects, objects.next, length, stride, capacity, 0};
  objects.next = objects.next->previous = header;
  return header + 1;
}

void Session::free(void *object) {
  ObjectHeader &header = getHeader(object);
  header.previous->next = header.next;
  header.next->previous = header.previous;
  std::free(getSize(header) >= largeBytes ? std::exchange(spare, &header)
                                          : &header);
}

Status Session::getDevice(KernelDevice &result) {
  if (!device)
    KERNEL_TRY(kernelDeviceCreate(selector, &device));
  result = device;
  return {};
}

Status Session::getKernel(KernelBytes bundle, KernelFunction &function) {
  KernelFunction &known = kernels[bundle.data];
  if (!known) {
    KernelProgram program = nullptr;
    KERNEL_TRY(getDevice(device));
    KERNEL_TRY(kernelProgramLoad(device, bundle, &program));
    KERNEL_TRY(kernelProgramFind(program, nullptr, &known));
  }
  function = known;
  return {};
}

//===----------------------------------------------------------------------===//
// Failures
//===----------------------------------------------------------------------===//

static KernelStatus describeFailure(std::string message, int64_t first,
                                    int64_t second) {
  for (int64_t value : {first, second})
    if (size_t gap = message.find("{}"); gap != std::string::npos)
      message.replace(gap, 2, std::to_string(value));
  return runError(message).release();
}

void kernelHostFail(const char *where, const char *message, int64_t first,
                    int64_t second) {
  KernelStatus status = describeFailure(message, first, second);
  Session::get().stop(where, status);
}

void kernelHostPanic(const char *where, const void *message) {
  KernelStatus status = runError("panic: ", getText(message)).release();
  Session::get().stop(where, status);
}

void kernelHostCheckStack(const char *where) {
  if (Session::get().isStackLow())
    kernelHostFail(where,
                   "stack overflow: calls nest too deeply; does this recursion "
                   "end?",
                   0, 0);
}

//===----------------------------------------------------------------------===//
// Starting
//===----------------------------------------------------------------------===//

int kernel::runtime::runHostProgram(KernelHostEntry entry, const char *selector,
                                    KernelDevice device) {
  // The program has half of the stack, and the device's code the rest.
  constexpr size_t stackBytes = 256 << 20;
  int status = 0;
  auto work = [&] {
    status = Session(selector, device).run(entry, stackBytes / 2);
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_t thread;
  int error = pthread_create(
      &thread, &attributes,
      [](void *start) -> void * {
        (*static_cast<decltype(work) *>(start))();
        return nullptr;
      },
      &work);
  pthread_attr_destroy(&attributes);
  if (error != 0)
    return kernelStatusReport(
        runError("cannot start the program: ", std::strerror(error)).release());
  pthread_join(thread, nullptr);
  return status;
}

int kernelHostMain(KernelHostEntry entry, int argc, const char *const *argv) {
  // A closed pipe and a file size limit are then errors, which get reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  constexpr std::string_view joined = "--device=";
  const char *selector = nullptr;
  for (int index = 1; index < argc; ++index) {
    std::string_view word = argv[index];
    if (word.starts_with(joined))
      selector = argv[index] + joined.size();
    else if (word == "--device" && index + 1 < argc)
      selector = argv[++index];
    else
      return kernelStatusReport(
          usageError("usage: ", argv[0], " [--device N|NAME]").release());
  }
  return runHostProgram(entry, selector);
}

std::span<const HostSymbol> kernel::runtime::getHostSymbols() {
#define SYMBOL(name)                                                           \
  {                                                                            \
    #name, reinterpret_cast<void *>(name)                                      \
  }
  static const HostSymbol symbols[] = {
      SYMBOL(kernelHostMain),           SYMBOL(kernelHostFail),
      SYMBOL(kernelHostPanic),          SYMBOL(kernelHostCheckStack),
      SYMBOL(kernelHostAllocate),       SYMBOL(kernelHostReserve),
      SYMBOL(kernelHostCopy),           SYMBOL(kernelHostRelease),
      SYMBOL(kernelHostLength),         SYMBOL(kernelHostSlice),
      SYMBOL(kernelHostAppendBytes),    SYMBOL(kernelHostAppendString),
      SYMBOL(kernelHostAppendBool),     SYMBOL(kernelHostAppendSigned),
      SYMBOL(kernelHostAppendUnsigned), SYMBOL(kernelHostAppendFloat),
      SYMBOL(kernelHostEqual),          SYMBOL(kernelHostPrint),
      SYMBOL(kernelHostBufferCreate),   SYMBOL(kernelHostBufferClone),
      SYMBOL(kernelHostBufferRelease),  SYMBOL(kernelHostBufferWrite),
      SYMBOL(kernelHostBufferCopy),     SYMBOL(kernelHostBufferRead),
      SYMBOL(kernelHostLaunch),         SYMBOL(kernelHostQuery),
      SYMBOL(kernelHostReset)};
#undef SYMBOL
  return symbols;
}
