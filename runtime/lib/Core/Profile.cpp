//===- Profile.cpp - The device's time, by launch -------------------------===//

#include "Core/Handles.h"

#include <cstdio>

using namespace kernel::runtime;

void Profile::add(const std::string &kernel, const std::string &variant,
                  const Extent &count, double milliseconds) {
  Total &total = totals[concat(kernel, " (", variant, ") on ", count[0], ",",
                               count[1], ",", count[2], " workgroups")];
  ++total.launches;
  total.milliseconds += milliseconds;
}

void Profile::print() const {
  std::multimap<double, const std::string *, std::greater<>> dearestFirst;
  double sum = 0;
  for (const auto &[launch, total] : totals) {
    dearestFirst.emplace(total.milliseconds, &launch);
    sum += total.milliseconds;
  }
  std::fflush(stdout);
  std::fprintf(stderr, "%12s %6s %9s %12s  %s\n", "total ms", "share",
               "launches", "mean ms", "kernel");
  for (auto [milliseconds, launch] : dearestFirst) {
    auto launches = static_cast<double>(totals.at(*launch).launches);
    std::fprintf(stderr, "%12.4f %5.1f%% %9.0f %12.4f  %s\n", milliseconds,
                 sum > 0 ? 100 * milliseconds / sum : 0, launches,
                 milliseconds / launches, launch->c_str());
  }
}

void kernelProfileStart(KernelDevice device) {
  if (device)
    device->profile.emplace();
}

void kernelProfilePrint(KernelDevice device) {
  if (device && device->profile)
    device->profile->print();
}
