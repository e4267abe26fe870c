kernel_tablegen(KernelBase.td
  KernelDialect.h.inc "-gen-dialect-decls -dialect=kernel"
  KernelDialect.cpp.inc "-gen-dialect-defs -dialect=kernel"
  KernelEnums.h.inc -gen-enum-decls
  KernelEnums.cpp.inc -gen-enum-defs
  KernelAttributes.h.inc -gen-attrdef-decls
  KernelAttributes.cpp.inc -gen-attrdef-defs)
kernel_tablegen(KernelTypes.td
  KernelTypes.h.inc -gen-typedef-decls
  KernelTypes.cpp.inc -gen-typedef-defs)
kernel_tablegen(KernelInterfaces.td
  KernelInterfaces.h.inc -gen-op-interface-decls
  KernelInterfaces.cpp.inc -gen-op-interface-defs)
kernel_tablegen(KernelOps.td
  KernelOps.h.inc -gen-op-decls
  KernelOps.cpp.inc -gen-op-defs)
