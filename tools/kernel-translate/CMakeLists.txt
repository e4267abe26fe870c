add_kernel_tool(kernel-translate kernel-translate.cpp PLUGINS LINK KernelDriver)
