//===- Options.cpp - The flags that run one kernel ------------------------===//

#include "Support/Text.h"
#include "kernel-runtime/Launcher.h"

#include <algorithm>

using namespace kernel;
using namespace kernel::runtime;

std::string_view runtime::getLaunchHelp() {
  return R"(  --kernel NAME          the kernel to run; needless if there is only one
  --groups X[,Y[,Z]]     how many workgroups
  --threads X[,Y[,Z]]    the workgroup size, where the source leaves it open
  --arg NAME=VALUE       a parameter's value; counts are of scalars:
      --arg gain=0.5         --arg data=1,2,3       --arg data=zeros:64
      --arg data=iota:64     --arg data=fill:64:7   --arg data=random:64:1
      --arg data=@in.npy     --arg data=@in.bin     --arg image=zeros:16x8
  --print NAME           print a parameter after the run
  --save NAME=FILE       write it as .npy, or else as raw bytes
  --benchmark N          time N dispatches, and print the median
  --device N|NAME        the Vulkan device; also KERNEL_DEVICE
)";
}

bool LaunchOptions::isFlag(std::string_view flag) {
  return std::ranges::count(flags, concat("--", flag)) != 0;
}

static Status parseExtent(std::string_view text, uint32_t least,
                          std::optional<Extent> &extent) {
  std::vector<std::string_view> pieces = split(text, ',');
  Extent parsed = {1, 1, 1};
  for (size_t axis = 0; axis < pieces.size(); ++axis) {
    std::optional<uint32_t> size = parseInteger<uint32_t>(pieces[axis]);
    if (axis >= parsed.size() || !size || *size < least)
      return usageError("expected X[,Y[,Z]], each from ", least, " to ",
                        UINT32_MAX, ", and got '", text, "'");
    parsed[axis] = *size;
  }
  extent = parsed;
  return {};
}

static Status parseNamed(std::string_view text, std::string_view what,
                         std::vector<NamedText> &list) {
  size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos)
    return usageError("expected NAME=", what, ", and got '", text, "'");
  list.push_back({std::string(text.substr(0, equals)),
                  std::string(text.substr(equals + 1))});
  return {};
}

static Status parseRepeats(std::string_view text, uint32_t &repeats) {
  constexpr uint32_t most = 10'000'000;
  repeats = parseInteger<uint32_t>(text).value_or(0);
  if (repeats == 0 || repeats > most)
    return usageError("expected a count from 1 to ", most, ", and got '", text,
                      "'");
  return {};
}

Status LaunchOptions::set(std::string_view flag, std::string_view value) {
  Status status;
  if (flag == "kernel")
    kernel = value;
  else if (flag == "device")
    device = value;
  else if (flag == "groups")
    status = parseExtent(value, 0, groups);
  else if (flag == "threads")
    status = parseExtent(value, 1, threads);
  else if (flag == "arg")
    status = parseNamed(value, "VALUE", arguments);
  else if (flag == "print")
    prints.emplace_back(value);
  else if (flag == "save")
    status = parseNamed(value, "FILE", saves);
  else if (flag == "benchmark")
    status = parseRepeats(value, benchmark);
  else
    status = usageError("there is no such flag");
  return std::move(status).within("--", flag);
}
