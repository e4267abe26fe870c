add_kernel_tool(kernel-lsp-server
  Analysis.cpp
  Channel.cpp
  Fixes.cpp
  IRServer.cpp
  Isolation.cpp
  Names.cpp
  Reports.cpp
  Server.cpp
  Settings.cpp
  Statements.cpp
  Text.cpp
  Workspace.cpp
  kernel-lsp-server.cpp
  PLUGINS LINK KernelDriver)
