add_kernel_library(KernelClsl
  Arithmetic.cpp
  Builtins.cpp
  CheckComposites.cpp
  CheckControl.cpp
  CheckDevice.cpp
  CheckLoops.cpp
  CheckNumbers.cpp
  CheckPlaces.cpp
  Checker.cpp
  ClaimLeaves.cpp
  Clsl.cpp
  Constants.cpp
  Definitions.cpp
  Emitter.cpp
  Form.cpp
  Preconditions.cpp
  Reader.cpp
  Signatures.cpp
  Types.cpp
  HEADERS Frontend/Clsl.h
  LINK KernelFrontendSupport)
