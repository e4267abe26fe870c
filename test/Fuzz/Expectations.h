//===- Expectations.h - What the libFuzzer targets check --------*- C++ -*-===//

#ifndef KERNEL_TEST_FUZZ_EXPECTATIONS_H
#define KERNEL_TEST_FUZZ_EXPECTATIONS_H

#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

inline void expect(bool holds, llvm::StringRef what, llvm::StringRef said) {
  if (holds)
    return;
  llvm::errs() << "expected " << what << "\n" << said;
  std::abort();
}

inline std::vector<uint32_t> toWords(llvm::StringRef bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::copy_n(bytes.data(), words.size() * sizeof(uint32_t),
              reinterpret_cast<char *>(words.data()));
  return words;
}

/// Adds the validator's messages to `said`.
inline bool isValid(llvm::StringRef binary, std::string &said,
                    bool allowsScalarLayout = false) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &,
                               const char *message) { said += message; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(allowsScalarLayout);
  std::vector<uint32_t> words = toWords(binary);
  return tools.Validate(words.data(), words.size(), options);
}

#endif // KERNEL_TEST_FUZZ_EXPECTATIONS_H
