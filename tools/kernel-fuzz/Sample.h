//===- Sample.h - A random kernel, and how it shrinks -----------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_SAMPLE_H
#define KERNEL_TOOLS_KERNEL_FUZZ_SAMPLE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <string>
#include <vector>

namespace kernelfuzz {

enum class Language { Clsl, Miri, IR, Textbook };

/// `pattern`, with `{0}` replaced by the first of `parts`, and so on. It need
/// not use them all.
template <typename... Parts>
std::string phrase(const std::string &pattern, const Parts &...parts) {
  return llvm::formatv(/*Validate=*/false, pattern.c_str(), parts...);
}

struct Statement;
using Statements = std::vector<Statement>;

/// A statement, with only the structure that shrinking needs.
struct Statement {
  /// All that precedes its body, which in clsl leaves a parenthesis open.
  std::string head;
  Statements body = {};
  /// All that follows its body, but for that parenthesis.
  std::string tail = "";
  /// It goes only with the statement around it, since its neighbours would
  /// wait for it for ever.
  bool isNeeded = false;
};

/// Appends each on a new line, and indents its body by `step` more.
void print(const Statements &statements, unsigned indent, unsigned step,
           std::string &text);

/// A buffer that the kernel is given.
struct Buffer {
  std::string name;
  /// As `--arg` would be told.
  std::string flag;
  std::vector<uint32_t> words;
  bool isOutput = true;
  bool hasFloats = false;
};

struct IntegerKind {
  /// As clsl has it.
  std::string getName() const;

  unsigned width;
  bool isSigned;
};

struct Sample {
  static constexpr uint32_t inputLength = 251;
  static constexpr uint32_t sumCount = 11;
  /// In `mail`, each workgroup has its own flags, and two words more.
  static constexpr uint32_t flagCount = 8;
  static constexpr uint32_t mailLength = flagCount + 2;

  uint32_t getWidth() const { return workgroupSize[0] * workgroupSize[1]; }
  uint32_t getInvocationCount() const {
    return getWidth() * llvm::product_of(groups);
  }

  llvm::StringRef getFileName() const;
  /// Its first comment says how to run it.
  std::string getSource() const;
  /// In the order of the parameters, which start with the uniform `n`.
  std::vector<Buffer> getBuffers() const;

  Language language = Language::Clsl;
  uint64_t seed = 0;
  std::array<uint32_t, 2> workgroupSize = {1, 1};
  std::array<uint32_t, 3> groups = {1, 1, 1};
  /// The axes along which the kernel tells workgroups apart.
  std::array<bool, 3> isRead = {true, false, false};
  /// It binds an id of three axes, whichever it goes on to read.
  bool passesWholeIds = false;
  /// Host code in the file launches it, with counts that are constants unless
  /// they are known only at run time.
  bool isLaunched = false;
  std::array<bool, 3> isKnownAtRunTime = {};
  /// It computes with the floats `f` and `g`, and stores them in `reals`.
  bool hasFloats = false;
  /// It computes with `o`, of this type, and has memories of it.
  std::optional<IntegerKind> other;
  /// The IR states its bindings, and `n` is a push constant at this offset.
  std::optional<uint32_t> statedOffset;
  /// Vulkan promises that it ends, and what it computes.
  bool suitsDevices = true;
  /// Of a textbook kernel: its shared variables, and its buffers' length.
  std::string shared = "";
  uint32_t bufferLength = 0;
  /// The value of the uniform `n`.
  uint32_t uniform = 0;
  Statements body = {};
};

/// The same seed gives the same sample on every machine. One that does not race
/// has the same result in every order; and at every subgroup size, if it suits
/// devices.
Sample generateClsl(uint64_t seed);
Sample generateMiri(uint64_t seed);
Sample generateIR(uint64_t seed);
Sample generateTextbook(uint64_t seed);

/// Drops statements, and puts bodies in their statements' places, for as long
/// as `stillFails`.
void shrink(Statements &statements, llvm::function_ref<bool()> stillFails);
/// The same for a sample's body; then it drops workgroups.
void shrink(Sample &sample,
            llvm::function_ref<bool(const Sample &)> stillFails);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_SAMPLE_H
