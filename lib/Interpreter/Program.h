//===- Program.h - A kernel as instructions on registers --------*- C++ -*-===//
//
// Each SSA value has a register, and regions become jumps. What few
// instructions need beyond their fields stands in tables beside the code.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_INTERPRETER_PROGRAM_H
#define KERNEL_LIB_INTERPRETER_PROGRAM_H

#include "Functions.h"

namespace mlir::kernel::interpreter {

enum class Opcode : uint8_t {
  Compute,    ///< result = function(a, b, c)
  Move,       ///< result = a
  Jump,       ///< to c
  JumpUnless, ///< to c, unless a
  Repeat,     ///< back to c, counting the trip in result
  Id,         ///< result = the id of kind a, on axis b
  Length,     ///< result = the length of memory a, on axis b
  Lookup,     ///< result = element a of table c
  Clear,      ///< zeroes the private memory a
  Load,       ///< result = access c
  Store,      ///< access c = a
  Atomic,     ///< result = access c, changed with a and b
  ImageLoad,  ///< four registers from result on = access c
  ImageStore, ///< access c = four registers from a on
  Print,      ///< print c
  Fence,      ///< of scope a and spaces b
  Meet,       ///< waits for others at meeting c, with operands a and b
  Return,
};

struct Instruction {
  Opcode opcode;
  /// 1 if it stands for an op of the kernel, and 0 if it only serves one.
  uint8_t weight = 0;
  uint32_t result = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  Function function = nullptr;
};

/// A bit for writing, and one for being atomic.
enum class AccessKind : uint8_t { Read, Write, AtomicRead, AtomicWrite };
constexpr unsigned accessKindCount = 4;

constexpr bool isWrite(AccessKind kind) {
  return static_cast<unsigned>(kind) & 1;
}
constexpr bool isAtomic(AccessKind kind) {
  return static_cast<unsigned>(kind) & 2;
}

/// A parameter, a shared variable or a private one.
struct Memory {
  Value root;
  Space space;
  /// Of a shared or private variable, among all those of its space.
  uint64_t offset = 0;
  /// 0 if the argument decides it.
  uint64_t size = 0;
  /// Of a parameter: which argument it is bound to.
  uint32_t argument = 0;
  /// A read before any write draws a warning.
  bool startsUndefined = false;
  /// Every scalar starts at a multiple of two to this power.
  unsigned scalarShift = 2;
  /// Which kinds of access the kernel makes.
  std::array<bool, accessKindCount> isUsed = {};
  /// Some atomic on it is atomic only within its workgroup.
  bool hasNarrowAtomics = false;

  Type getType() const { return cast<RefType>(root.getType()).getElement(); }
};

struct Index {
  uint32_t source;
  /// 0 if the argument decides it.
  uint32_t length;
  uint64_t stride;
};

struct Access {
  AccessOpInterface op;
  uint32_t memory;
  Space space;
  AccessKind kind;
  AtomicKind atomic = AtomicKind::Load;
  Function change = nullptr;
  uint8_t bytes = 4;
  bool isBool = false;
  bool isNarrow = false;
  /// What the struct members on its path add up to.
  uint64_t offset = 0;
  SmallVector<Index, 2> indices = {};
};

/// A barrier, a subgroup operation or an op on fragments.
struct Meeting {
  Operation *op;
  bool isWorkgroupWide;
  /// The trip counters of the loops around it, outermost first.
  SmallVector<uint32_t> tripCounters;
  Function combiner = nullptr;
  /// Of an op on fragments: the registers of its operands, and its access.
  SmallVector<uint32_t> operands = {};
  uint32_t access = 0;
};

inline bool isFragmentOp(Operation *op) {
  return isa<TileOpInterface, FragmentMultiplyOp, FragmentSplatOp,
             FragmentLengthOp, FragmentExtractOp, FragmentInsertOp>(op);
}

struct Print {
  uint32_t format;
  /// The register of each, and whether it takes two words.
  SmallVector<std::pair<uint32_t, bool>> values = {};
};

struct Program {
  /// Reports what is not of the legal form.
  static FailureOr<Program> compile(FuncOp kernel);

  FuncOp kernel;
  std::vector<Instruction> code;
  /// The op that each instruction came from.
  std::vector<Operation *> origins;
  /// The kernel's parameters come first.
  std::vector<Memory> memories;
  std::vector<Access> accesses;
  std::vector<Meeting> meetings;
  std::vector<Print> prints;
  std::vector<std::vector<Bits>> tables;
  /// The values of the first registers, which nothing writes.
  std::vector<Bits> constants;
  uint32_t registerCount = 0;
  uint64_t sharedBytes = 0;
  uint64_t privateBytes = 0;
  bool hasFences = false;
  bool hasAtomics = false;
  bool hasSubgroupBarriers = false;

  bool hasHandOvers() const { return hasFences && hasAtomics; }
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_PROGRAM_H
