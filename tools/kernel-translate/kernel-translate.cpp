//===- kernel-translate.cpp - Into and out of MLIR ------------------------===//

#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/Files.h"
#include "kernel/Driver/Registration.h"
#include "kernel/Target/SPIRV/Serialize.h"
#include "mlir/InitAllTranslations.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
using namespace mlir::kernel;

static void registerImport(const Language &language) {
  // The registry keeps references to the name and the description.
  static llvm::StringSet<> texts;
  auto keep = [](const Twine &text) {
    return texts.insert(text.str()).first->getKey();
  };
  TranslateToMLIRRegistration(
      keep("import-" + language.name),
      keep("Translate " + language.name + " source to the kernel dialect"),
      [&](llvm::SourceMgr &source,
          MLIRContext *context) -> OwningOpRef<Operation *> {
        return importSource(language, source, context, {})
            .release()
            .getOperation();
      },
      registerDialects);
}

static LogicalResult writeSPIRV(Operation *root, raw_ostream &output) {
  SmallVector<spirv::ModuleOp> modules;
  root->walk([&](spirv::ModuleOp module) { modules.push_back(module); });
  if (modules.size() != 1)
    return emitError(root->getLoc(), "there must be exactly one spirv.module; "
                                     "run kernel-opt --kernel-to-spirv first");
  FailureOr<std::string> binary =
      serializeSPIRV(modules.front(), /*keepDebugInfo=*/false);
  if (succeeded(binary))
    output << *binary;
  return binary;
}

int main(int argc, char **argv) {
  for (const Language &language : getLanguages())
    if (language.name != "mlir")
      registerImport(language);
  TranslateFromMLIRRegistration("serialize-spirv",
                                "Write a spirv.module as a binary", writeSPIRV,
                                registerDialects);
  registerToLLVMIRTranslation();
  llvm::cl::SetVersionPrinter([](raw_ostream &stream) {
    stream << "kernel-translate " KERNEL_VERSION "\n";
  });
  int status = 0;
  runOnLargeStack([&] {
    status = runWithDraftOutput({argv, argv + argc}, [](int count,
                                                        char **words) {
      return mlirTranslateMain(count, words, "Translates into and out of MLIR");
    });
  });
  return status;
}
