//===- kernel-lsp-server.cpp - The language server ------------------------===//

#include "Server.h"
#include "kernel/Driver/Compilation.h"

#include <csignal>

using namespace mlir;
using namespace mlir::kernel;

int main(int argc, char **argv) {
  // Editors pass `--stdio` to say what is the only choice here.
  StringRef flag = argc > 1 ? argv[1] : "--stdio";
  if (flag == "--version") {
    llvm::outs() << "kernel-lsp-server " KERNEL_VERSION "\n";
    return 0;
  }
  if (flag != "--stdio" || argc > 2) {
    (flag == "--help" ? llvm::outs() : llvm::errs())
        << "Usage: kernel-lsp-server [--stdio | --version | --help]\n\n"
           "Serves Miri, clsl, GLSL, HLSL and MLIR files to an editor, on "
           "stdin "
           "and stdout.\n";
    return flag == "--help" ? 0 : 2;
  }

  std::signal(SIGPIPE, SIG_IGN);
  editor::Channel channel(stdin, stdout);
  int status = 0;
  // The children that do the work inherit the stack.
  runOnLargeStack([&] { status = editor::Server(channel).run(); });
  return status;
}
