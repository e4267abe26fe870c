add_kernel_library(KernelClsl
  Arithmetic.cpp
  Builtins.cpp
  CheckComposites.cpp
  CheckControl.cpp
  CheckDevice.cpp
  CheckFormat.cpp
  CheckLocalFunctions.cpp
  CheckLoops.cpp
  CheckNumbers.cpp
  CheckPlaces.cpp
  CheckTypes.cpp
  Checker.cpp
  ClaimLeaves.cpp
  Clsl.cpp
  Constants.cpp
  Definitions.cpp
  Emitter.cpp
  Form.cpp
  LoopActions.cpp
  LoopBuilder.cpp
  Preconditions.cpp
  Reader.cpp
  Signatures.cpp
  StandardOperators.cpp
  Types.cpp
  HEADERS Frontend/Clsl.h
  LINK KernelFrontendSupport)
