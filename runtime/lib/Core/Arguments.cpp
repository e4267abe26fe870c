//===- Arguments.cpp - What a launch is given -----------------------------===//

#include "Core/Arguments.h"

#include "Core/Handles.h"
#include "Core/Variants.h"
#include "Support/Text.h"

using namespace kernel::runtime;

static Status checkBuffer(const Parameter &parameter, const Buffer &buffer) {
  const DataType &type = parameter.type;
  if (buffer.size < type.extent)
    return usageError("its type needs ", type.extent,
                      " bytes, and the buffer has ", buffer.size);
  return checkLimit("bytes in one buffer", buffer.size,
                    getDevice(buffer).getProperties().maxBufferBytes);
}

static Status checkArgument(KernelDevice device, const Parameter &parameter,
                            const KernelArgument &argument) {
  switch (parameter.kind) {
  case Parameter::Kind::Uniform:
    if (size_t size = asText(argument.value).size();
        size < parameter.type.extent)
      return usageError("expected a value of ", parameter.type.extent,
                        " bytes, and got ", size);
    return {};
  case Parameter::Kind::Buffer:
    if (!argument.buffer || argument.buffer->owner != device)
      return usageError("expected a buffer of the kernel's device");
    return checkBuffer(parameter, *argument.buffer);
  case Parameter::Kind::Image:
    if (!argument.image || argument.image->owner != device)
      return usageError("expected an image of the kernel's device");
    if (argument.image->format != parameter.format)
      return usageError("expected the format ", getInfo(parameter.format).name,
                        ", and got ", getInfo(argument.image->format).name);
    return {};
  }
  return {};
}

BoundArguments::~BoundArguments() {
  std::ranges::for_each(copies, kernelBufferDestroy);
}

/// Null if that parameter is no buffer.
Buffer *BoundArguments::getBuffer(size_t index) const {
  return parameters[index].kind == Parameter::Kind::Buffer ? given[index].buffer
                                                           : nullptr;
}

bool BoundArguments::isMisaligned(size_t index) const {
  Buffer *buffer = getBuffer(index);
  return buffer && buffer->whole &&
         buffer->start % device->device->getBindingAlignment() != 0;
}

bool BoundArguments::overlap(size_t first, size_t second) const {
  Parameter::Kind kind = parameters[first].kind;
  if (kind != parameters[second].kind || kind == Parameter::Kind::Uniform)
    return false;
  if (kind == Parameter::Kind::Image)
    return given[first].image == given[second].image;
  return getBuffer(first)->overlaps(*getBuffer(second));
}

bool BoundArguments::areSameRange(size_t first, size_t second) const {
  Buffer *left = getBuffer(first), *right = getBuffer(second);
  return left && right && &left->getWhole() == &right->getWhole() &&
         left->start == right->start && left->size == right->size;
}

/// The compiler takes it that nothing written has a second name outside its
/// group.
Status BoundArguments::checkOverlap(size_t written, size_t other) const {
  const Parameter &first = parameters[written], &second = parameters[other];
  if (!first.overlapGroup || first.overlapGroup != second.overlapGroup)
    return runError("'", first.name, "' and '", second.name,
                    "' are the same memory, and the kernel writes it; pass "
                    "a copy for one of them");
  // Two copies would no longer overlap.
  if ((isMisaligned(written) || isMisaligned(other)) &&
      !areSameRange(written, other))
    return runError("'", first.name, "' and '", second.name,
                    "' overlap, so each must start at a multiple of ",
                    device->device->getBindingAlignment(), " bytes");
  return {};
}

Status BoundArguments::check() {
  if (given.size() != parameters.size())
    return usageError("it takes ", countOf(parameters.size(), "argument"),
                      ", and got ", given.size());
  for (size_t index = 0; index < parameters.size(); ++index)
    KERNEL_TRY(checkArgument(device, parameters[index], given[index])
                   .within("argument '", parameters[index].name, "'"));
  for (size_t written = 0; written < parameters.size(); ++written) {
    if (!parameters[written].isWritable)
      continue;
    for (size_t other = 0; other < parameters.size(); ++other)
      if (other != written && overlap(written, other)) {
        KERNEL_TRY(checkOverlap(written, other));
        hasOverlap = true;
      }
  }
  return {};
}

bool BoundArguments::writes(Buffer &buffer) const {
  for (size_t index = 0; index < parameters.size(); ++index)
    if (parameters[index].isWritable && getBuffer(index) &&
        getBuffer(index)->overlaps(buffer))
      return true;
  return false;
}

Status BoundArguments::copyIn(size_t index) {
  if (replaced.empty())
    replaced.assign(given.begin(), given.end());
  for (size_t earlier = 0; earlier < index; ++earlier)
    if (areSameRange(earlier, index)) {
      replaced[index] = replaced[earlier];
      return {};
    }
  Buffer *range = getBuffer(index);
  KernelBuffer &copy = replaced[index].buffer;
  KERNEL_TRY(kernelBufferCreate(device, range->size, nullptr, &copy));
  copies.push_back(copy);
  return kernelBufferCopy(range, 0, copy, 0, range->size);
}

Status BoundArguments::copyIn() {
  for (size_t index = 0; index < parameters.size(); ++index)
    if (isMisaligned(index))
      KERNEL_TRY(
          copyIn(index).within("argument '", parameters[index].name, "'"));
  return {};
}

Status BoundArguments::copyOut() {
  for (size_t index = 0; index < replaced.size(); ++index)
    if (parameters[index].isWritable && isMisaligned(index))
      KERNEL_TRY(kernelBufferCopy(replaced[index].buffer, 0, getBuffer(index),
                                  0, getBuffer(index)->size));
  return {};
}
