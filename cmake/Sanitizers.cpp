//===- Sanitizers.cpp - The sanitizers' settings for our programs ---------===//
//
// The installed MLIR is not instrumented, so it does not lift the poison that
// our copies of its inline allocators and containers lay. LLVM also brings a
// signal stack of its own, which ASan must not take for the one that it made.
//
//===----------------------------------------------------------------------===//

extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:"
         "allocator_may_return_null=1:use_sigaltstack=0";
}

/// A library that was unloaded would lose its globals, and its name below.
extern "C" int dlclose(void *) { return 0; }

/// Drivers and layers keep some memory for good.
extern "C" const char *__lsan_default_suppressions() {
  return "leak:libvulkan\nleak:libVkLayer\nleak:libLLVM-\n";
}

extern "C" const char *__lsan_default_options() {
  return "print_suppressions=0";
}
