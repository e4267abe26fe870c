//===- RunModule.cpp - kernelc run, of a SPIR-V module --------------------===//

#include "Verbs.h"
#include "llvm/Support/Path.h"

#include <spirv-tools/libspirv.hpp>

using namespace kernelc;

/// A driver may crash on a module that is not valid.
static Status validate(const llvm::MemoryBuffer &module) {
  std::vector<uint32_t> words(module.getBufferSize() / sizeof(uint32_t));
  llvm::copy(module.getBuffer().take_front(words.size() * sizeof(uint32_t)),
             reinterpret_cast<char *>(words.data()));
  std::string problem;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &,
                               const char *message) { problem = message; });
  if (tools.Validate(words))
    return {};
  return usageError("'", module.getBufferIdentifier().str(),
                    "' is not valid SPIR-V: ", problem);
}

Status kernelc::runModule(const CommandLine &line) {
  if (line.compile.interpret)
    return usageError("the interpreter runs sources and kernel IR, not SPIR-V");
  llvm::SmallString<256> layoutPath(line.layout.empty() ? line.file
                                                        : line.layout);
  if (line.layout.empty())
    llvm::sys::path::replace_extension(layoutPath, "json");
  std::unique_ptr<llvm::MemoryBuffer> module, layout;
  KERNEL_TRY(readSource(line.file, module));
  KERNEL_TRY(validate(*module));
  KERNEL_TRY(readSource(layoutPath, layout)
                 .within("the module needs a layout (--layout)"));
  return kernel::runtime::runLaunch(
      kernel::runtime::packBundle(layout->getBuffer(), {module->getBuffer()}),
      line.launch);
}
