add_kernel_tool(kernel-lsp-server
  Document.cpp
  kernel-lsp-server.cpp
  PLUGINS LINK KernelDriver)
