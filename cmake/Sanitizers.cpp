//===- Sanitizers.cpp - The sanitizers' settings for our programs ---------===//
//
// The installed MLIR is not instrumented, so it does not lift the poison that
// our copies of its inline allocators and containers lay.
//
//===----------------------------------------------------------------------===//

extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:"
         "allocator_may_return_null=1";
}

/// Drivers and layers keep some memory until they are unloaded.
extern "C" const char *__lsan_default_suppressions() {
  return "leak:libvulkan\nleak:libVkLayer\nleak:libLLVM-\n";
}

extern "C" const char *__lsan_default_options() {
  return "print_suppressions=0";
}
