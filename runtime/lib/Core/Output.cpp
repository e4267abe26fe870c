//===- Output.cpp - What kernels print ------------------------------------===//
//
// A kernel leaves numbers, and the host makes the text; docs/layout.md has the
// form of the records. They are sorted by invocation, so that the text is the
// same on every device and in every run.
//
//===----------------------------------------------------------------------===//

#include "Core/Output.h"

#include "Core/Handles.h"
#include "Support/Scalars.h"

#include <algorithm>
#include <cstdio>
#include <utility>

using namespace kernel::runtime;

using Words = std::span<const uint32_t>;

static constexpr uint64_t bufferMebibytes = 16;
/// The format's number, the workgroup's id and the local index.
static constexpr size_t headerWords = 5;

static size_t countWords(ScalarKind kind) {
  return getByteSize(kind) == 8 ? 2 : 1;
}

static size_t countWords(const Output::Format &format) {
  size_t count = headerWords;
  for (const auto &part : format)
    if (const auto *kind = std::get_if<ScalarKind>(&part))
      count += countWords(*kind);
  return count;
}

/// Stops at a record that is cut short, or that no format describes.
static std::vector<Words> splitRecords(const Output &output, Words words) {
  std::vector<Words> records;
  while (!words.empty() && words.front() < output.formats.size()) {
    size_t size = countWords(output.formats[words.front()]);
    if (size > words.size())
      break;
    records.push_back(words.first(size));
    words = words.subspan(size);
  }
  return records;
}

static void appendRecord(std::string &text, const Output &output,
                         Words record) {
  const uint32_t *next = record.data() + headerWords;
  for (const auto &part : output.formats[record.front()]) {
    if (const auto *plain = std::get_if<std::string>(&part)) {
      text += *plain;
      continue;
    }
    auto kind = std::get<ScalarKind>(part);
    appendScalar(
        text, kind,
        loadScalar(reinterpret_cast<const char *>(next), getByteSize(kind)));
    next += countWords(kind);
  }
}

static std::string toText(const Output &output, Words words) {
  std::vector<Words> records = splitRecords(output, words);
  // An invocation's records keep the order of their addresses.
  std::ranges::sort(records, {}, [](Words record) {
    return std::tuple(record[3], record[2], record[1], record[4],
                      record.data());
  });
  std::string text;
  for (Words record : records)
    appendRecord(text, output, record);
  return text;
}

Status OutputChannel::open(Device &device, Dispatch &dispatch) {
  if (!buffer) {
    KERNEL_TRY(device.createBuffer(bufferMebibytes << 20, buffer)
                   .within("making room for what it prints"));
    buffer->size = bufferMebibytes << 20;
  }
  dispatch.output = buffer.get();
  uint32_t count = 0;
  return device.write(*buffer, 0, sizeof(count), &count);
}

Status OutputChannel::close(Device &device, const Dispatch &dispatch) {
  uint32_t count = 0;
  KERNEL_TRY(device.read(*buffer, 0, sizeof(count), &count));
  if (count == 0)
    return {};
  uint64_t room = buffer->size / sizeof(count) - 1;
  std::vector<uint32_t> words(std::min<uint64_t>(count, room));
  KERNEL_TRY(device.read(*buffer, sizeof(count), words.size() * sizeof(count),
                         words.data()));
  std::string text = toText(*dispatch.variant.output, words);
  if (isKept) {
    kept += text;
  } else {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }
  if (count > room)
    std::fputs(concat("warning: '", dispatch.kernel.name,
                      "' printed past the limit of ", bufferMebibytes,
                      " MiB of records in a launch, and the rest was dropped; "
                      "print from fewer invocations\n")
                   .c_str(),
               stderr);
  return {};
}

const std::string &OutputChannel::take() {
  return taken = std::exchange(kept, {});
}

void kernelDeviceKeepOutput(KernelDevice device) {
  if (device)
    device->output.keep();
}

KernelStatus kernelDeviceTakeOutput(KernelDevice device, const char **out_text,
                                    size_t *out_size) {
  KERNEL_REQUIRE(device);
  KERNEL_REQUIRE(out_text);
  KERNEL_REQUIRE(out_size);
  const std::string &text = device->output.take();
  *out_text = text.c_str();
  *out_size = text.size();
  return nullptr;
}
