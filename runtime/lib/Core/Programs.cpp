//===- Programs.cpp - The C API of bundles and programs -------------------===//

#include "Core/Handles.h"

#include <cstring>

using namespace kernel::runtime;

size_t kernelBundlePack(KernelBytes layout, const KernelBytes *modules,
                        size_t moduleCount, size_t capacity, void *out_bundle) {
  std::vector<std::string_view> sections;
  for (size_t index = 0; modules && index < moduleCount; ++index)
    sections.push_back(asText(modules[index]));
  std::string bundle = packBundle(asText(layout), sections);
  if (out_bundle && bundle.size() <= capacity)
    std::memcpy(out_bundle, bundle.data(), bundle.size());
  return bundle.size();
}

KernelStatus kernelProgramLoad(KernelDevice device, KernelBytes bundle,
                               KernelProgram *out_program) {
  KERNEL_REQUIRE(device);
  KERNEL_REQUIRE(out_program);
  auto program = std::make_unique<KernelProgramImpl>();
  if (Status status = unpackBundle(asText(bundle), program->bundle);
      status.failed())
    return status.release();
  for (const KernelLayout &kernel : program->bundle.layout.kernels) {
    program->functions.push_back({program.get(), &kernel, {}});
    program->functions.back().pipelines.resize(kernel.variants.size());
  }
  *out_program = device->adopt(std::move(program));
  return nullptr;
}

KernelStatus kernelProgramLoadSPIRV(KernelDevice device, KernelBytes layout,
                                    KernelBytes spirv,
                                    KernelProgram *out_program) {
  std::string bundle = packBundle(asText(layout), {asText(spirv)});
  return kernelProgramLoad(device, {bundle.data(), bundle.size()}, out_program);
}

void kernelProgramDestroy(KernelProgram program) { destroy(program); }

KernelStatus kernelProgramFind(KernelProgram program, const char *name,
                               KernelFunction *out_function) {
  KERNEL_REQUIRE(program);
  KERNEL_REQUIRE(out_function);
  size_t index = 0;
  Status status = program->bundle.layout.find(name ? name : "", index);
  if (!status.failed())
    *out_function = &program->functions[index];
  return status.release();
}
