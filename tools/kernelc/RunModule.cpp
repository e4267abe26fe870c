//===- RunModule.cpp - kernelc run, of a SPIR-V module --------------------===//

#include "Verbs.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "mlir/Target/SPIRV/SPIRVBinaryUtils.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <spirv-tools/libspirv.hpp>

using namespace kernelc;
namespace runtime = kernel::runtime;

/// A driver may crash on a module that is not valid.
static Status validate(const std::vector<uint32_t> &words) {
  std::string problem;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &,
                               const char *message) { problem = message; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  // The validator takes either byte order, and Vulkan only the host's.
  if (tools.Validate(words.data(), words.size(), options) &&
      words[0] == mlir::spirv::kMagicNumber)
    return {};
  // An older validator stops at this, and can say nothing of the rest.
  if (problem == "Invalid capability operand: " +
                     std::to_string(llvm::to_underlying(
                         mlir::spirv::Capability::CooperativeMatrixKHR)))
    return {};
  return usageError("it is not valid SPIR-V: ", problem);
}

static bool isBound(const runtime::Layout &layout, uint32_t set,
                    uint32_t binding) {
  return llvm::any_of(layout.kernels, [&](const runtime::KernelLayout &kernel) {
    auto isParameter = [&](const runtime::Parameter &parameter) {
      return parameter.set == set && parameter.binding == binding;
    };
    auto isOutput = [&](const runtime::Variant &variant) {
      return variant.output && variant.output->set == set &&
             binding == mlir::kernel::OutputLayout::binding;
    };
    return llvm::any_of(kernel.parameters, isParameter) ||
           llvm::any_of(kernel.variants, isOutput);
  });
}

/// Or on one that uses a descriptor or an entry point which is not there.
static Status match(llvm::ArrayRef<uint32_t> words,
                    const runtime::Layout &layout) {
  using mlir::spirv::Decoration;
  using mlir::spirv::Opcode;
  std::map<uint32_t, std::map<Decoration, uint32_t>> decorations;
  llvm::StringSet<> entryPoints;
  for (words = words.drop_front(mlir::spirv::kHeaderWordCount); !words.empty();
       words = words.drop_front(words[0] >> 16)) {
    auto opcode = static_cast<Opcode>(words[0] & 0xffff);
    if (opcode == Opcode::OpDecorate && words[0] >> 16 == 4)
      decorations[words[1]][static_cast<Decoration>(words[2])] = words[3];
    if (opcode == Opcode::OpEntryPoint)
      entryPoints.insert(reinterpret_cast<const char *>(&words[3]));
  }
  for (auto &ofVariable : llvm::make_second_range(decorations)) {
    if (!ofVariable.contains(Decoration::Binding))
      continue;
    uint32_t set = ofVariable[Decoration::DescriptorSet];
    uint32_t binding = ofVariable[Decoration::Binding];
    if (!isBound(layout, set, binding))
      return usageError("its layout lacks binding ", binding, " of set ", set);
  }
  for (const runtime::KernelLayout &kernel : layout.kernels)
    for (const runtime::Variant &variant : kernel.variants)
      if (!entryPoints.contains(variant.entryPoint))
        return usageError("it lacks the layout's entry point '",
                          variant.entryPoint, "'");
  return {};
}

static llvm::SmallString<256> getLayoutPath(const CommandLine &line) {
  llvm::SmallString<256> path(line.layout.empty() ? line.file : line.layout);
  if (line.layout.empty())
    llvm::sys::path::replace_extension(path, "json");
  return path;
}

bool kernelc::runsUntouched(const CommandLine &line) {
  if (line.verb != "run" || !StringRef(line.file).ends_with_insensitive(".spv"))
    return false;
  bool mustRead = line.compile.interpret || line.compile.fixBarriers ||
                  !line.compile.import.specializations.empty();
  return !line.layout.empty() ||
         (!mustRead && llvm::sys::fs::exists(getLayoutPath(line)));
}

Status kernelc::runModule(const CommandLine &line) {
  if (line.compile.interpret || !line.compile.import.specializations.empty())
    return usageError("with --layout a module runs untouched, so it takes no "
                      "--interpret and no --spec");
  llvm::SmallString<256> layoutPath = getLayoutPath(line);
  std::unique_ptr<llvm::MemoryBuffer> module, layout;
  KERNEL_TRY(readSource(line.file, module));
  std::vector<uint32_t> words(module->getBufferSize() / sizeof(uint32_t));
  llvm::copy(module->getBuffer().take_front(words.size() * sizeof(uint32_t)),
             reinterpret_cast<char *>(words.data()));
  KERNEL_TRY(validate(words).within(line.file));
  KERNEL_TRY(readSource(layoutPath, layout)
                 .within("the module needs a layout (--layout)"));
  runtime::Layout parsed;
  KERNEL_TRY(runtime::parseLayout(layout->getBuffer(), parsed)
                 .within(layoutPath.c_str()));
  KERNEL_TRY(match(words, parsed).within(line.file));
  return runtime::runLaunch(
      runtime::packBundle(layout->getBuffer(), {module->getBuffer()}),
      line.launch);
}
