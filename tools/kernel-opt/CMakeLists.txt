add_kernel_tool(kernel-opt kernel-opt.cpp PLUGINS LINK KernelDriver)
