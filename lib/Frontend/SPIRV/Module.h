//===- Module.h - What a SPIR-V module declares -----------------*- C++ -*-===//
//
// The bytes may be hostile, and real modules fail the validator. So nothing
// here is taken on trust, and nothing is demanded that the reader does not
// need.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_SPIRV_MODULE_H
#define KERNEL_LIB_FRONTEND_SPIRV_MODULE_H

#include "Locator.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Dialect/Kernel/IR/Operator.h"
#include "kernel/Frontend/Import.h"

#include <deque>

namespace mlir::kernel::reader {

struct TypeInfo {
  enum Kind {
    Void,
    /// What a value holds one of. A buffer address is a 64-bit scalar.
    Scalar,
    Fragment,
    Image,
    Pointer,
    Handle,
    Vector,
    Matrix,
    Array,
    Struct
  };

  bool isComposite() const { return kind >= Vector; }
  /// Only a struct looks at `position`, which must be in range.
  const TypeInfo &getPart(uint64_t position = 0) const {
    return *parts[kind == Struct ? position : 0];
  }
  /// How many scalars come before a part.
  uint64_t getStart(uint64_t position) const {
    return kind == Struct ? starts[position] : position * parts[0]->scalarCount;
  }

  Kind kind = Void;
  Instruction declaration = {};
  /// The type of its value; of a vector or a matrix, that of each scalar. For
  /// what we do not model it only holds a place.
  Type scalar = {};
  bool isUnsigned = false;
  /// A struct's members; an element; or what a pointer points to.
  SmallVector<const TypeInfo *, 1> parts = {};
  SmallVector<uint64_t, 0> starts = {};
  /// Of a composite: how many parts it has, with 0 for an open array.
  uint64_t length = 0;
  /// These saturate.
  uint64_t scalarCount = 1, memberCount = 0;
  unsigned depth = 0;
  /// It is, or ends in, an array of run-time length.
  bool isOpen = false;
  bool holdsFragment = false, holdsAddress = false;
  /// The feature that we do not model, if it is or holds such a thing.
  StringRef unmodelled = {};
};

struct Constant {
  uint64_t getBits(uint64_t position) const {
    return bits.empty() ? 0 : bits[position];
  }

  const TypeInfo *type;
  /// Of each scalar, or none if all are zero.
  SmallVector<uint64_t, 1> bits = {};
  /// It rests on a specialisation constant that nobody has set.
  bool isDefault = false;
};

struct BasicBlock {
  const Instruction &getTerminator() const { return instructions.back(); }

  Id label = 0;
  ArrayRef<Instruction> instructions;
  /// Of a header: where its construct ends. Of a loop's: where a trip does.
  Id merge = 0, continuation = 0;
};

struct Function {
  Instruction declaration;
  SmallVector<Id> parameters = {};
  Id entry = 0;
  DenseMap<Id, BasicBlock> blocks{};
};

struct EntryPoint {
  Instruction declaration;
  Id function;
  std::string name;
  SmallVector<Instruction> modes = {};
};

class Module {
public:
  Module(const Binary &binary, Locator &locator, MLIRContext *context,
         const ImportOptions &options)
      : binary(binary), locator(locator), context(context), options(options) {}

  LogicalResult read();

  /// Each gives null if `id` is no such thing.
  const TypeInfo *findType(Id id) const { return types.lookup(id); }
  const TypeInfo *findTypeOf(Id value) const {
    return findType(valueTypes.lookup(value));
  }
  const Constant *findConstant(Id id) const { return constants.lookup(id); }
  const Function *findFunction(Id id) const { return functions.lookup(id); }
  /// What a constant that only a device can compute stands for.
  const Instruction *findDeferred(Id id) const { return deferred.lookup(id); }
  /// The one constant that a private variable ever holds.
  const Constant *findTable(Id variable) const {
    return findConstant(tables.lookup(variable));
  }
  std::optional<uint64_t> findInteger(Id id) const;

  static constexpr uint32_t noMember = UINT32_MAX;
  /// The first operand of the decoration, or 0 if it has none.
  std::optional<uint32_t> getDecoration(Id id, spv::Decoration decoration,
                                        uint32_t member = noMember) const;
  /// Empty if there is none.
  std::string getName(Id id, uint32_t member = noMember) const {
    return makeName(names.lookup({id, member}));
  }
  StringRef getInstructionSet(Id id) const { return strings.lookup(id); }
  /// Whether it may be left out without changing the meaning.
  bool isDebugInfo(const Instruction &instruction) const;
  /// Whether the next that it does, but for other fences, is to wait at a
  /// barrier.
  bool precedesBarrier(const Instruction &fence) const;
  /// Whether its first two operands are the type and the id of a result.
  bool hasResult(const Instruction &instruction) const;

  /// A switch's targets, each with its value. The first is the default.
  SmallVector<std::pair<Id, uint64_t>>
  getCases(const Instruction &instruction) const;
  SmallVector<Id> getSuccessors(const BasicBlock &block) const;

  SmallVector<EntryPoint, 1> entryPoints;
  SmallVector<Instruction> variables;
  /// The constant that overrides each entry point's size, if any.
  Id workgroupSize = 0;
  bool hasAtomics = false;
  /// Some conversion is marked `NoContraction`.
  bool hasStrictConversion = false;

private:
  // Module.cpp
  void fail(const Twine &message) {
    locator.fail(locator.locate(current), message);
  }
  void define(Id id);
  void readLines();
  void readAnnotation();
  void readDeclaration();
  void readFunction(ArrayRef<Instruction> &rest);
  void readBlock(Function &function, ArrayRef<Instruction> &rest);
  void findTables();

  // Types.cpp
  const TypeInfo &getType(Id id);
  void readType();
  void readNumberType(TypeInfo &type);
  void readSequence(TypeInfo &type);
  void readStruct(TypeInfo &type);
  void readPointer(TypeInfo &type);
  void readFragmentType(TypeInfo &type);
  void addPart(TypeInfo &type, Id part);

  // Constants.cpp
  void readSpecializations();
  void readConstant();
  void readScalar(Constant &constant);
  LogicalResult readComposite(Constant &constant);
  LogicalResult fold(Constant &constant);
  LogicalResult foldComposite(Constant &constant, spv::Op opcode);

  const Binary &binary;
  Locator &locator;
  MLIRContext *context;
  const ImportOptions &options;
  Instruction current;

  DenseSet<Id> defined;
  DenseMap<std::pair<Id, Id>, StringRef> names;
  DenseMap<Id, StringRef> strings;
  DenseMap<std::tuple<Id, Id, Id>, uint32_t> decorations;
  /// By specialisation id, the text that a flag gives.
  DenseMap<Id, StringRef> specializations;
  DenseMap<Id, Id> valueTypes, tables;
  DenseMap<Id, const TypeInfo *> types;
  DenseMap<Id, const Constant *> constants;
  DenseMap<Id, const Function *> functions;
  DenseMap<Id, const Instruction *> deferred;
  std::deque<TypeInfo> ownTypes;
  std::deque<Constant> ownConstants;
  std::deque<Function> ownFunctions;
  uint64_t constantScalars = 0;
};

/// What an opcode computes from two integers or bools of one width.
struct IntegerOperation {
  Operator which;
  bool swapsOperands = false;
};
std::optional<IntegerOperation> getIntegerOperation(spv::Op opcode);

} // namespace mlir::kernel::reader

#endif // KERNEL_LIB_FRONTEND_SPIRV_MODULE_H
