//===- Interface.h - A kernel's parameters and shared memory ----*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_SPIRV_INTERFACE_H
#define KERNEL_LIB_FRONTEND_SPIRV_INTERFACE_H

#include "Module.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::kernel::reader {

/// A variable of the module, and what stands for it.
struct Memory {
  enum Kind {
    /// One root, of the variable's shape.
    Plain,
    /// A root for each member of a block.
    Members,
    /// One array of numbers, which all the views of a binding share.
    Flat,
    BuiltIn,
    Table,
    Unknown
  };

  bool isPrivate() const {
    return kind == Plain && roots.front().getDefiningOp<VariableOp>();
  }

  Kind kind;
  const TypeInfo *type;
  SmallVector<Value, 1> roots = {};
  /// Whether its types' offsets and strides count.
  bool isLaidOut = false;
  spv::BuiltIn builtIn = {};
  /// Null if it holds zeros.
  const Constant *table = nullptr;
  /// The user's; of what is unknown, that of the feature.
  std::string name = {};
};

/// How a member lays out the matrices in it.
struct MatrixLayout {
  MatrixLayout() = default;
  MatrixLayout(const Module &module, const TypeInfo &block, uint32_t member);

  uint32_t stride = 0;
  bool isRowMajor = false;
};

/// A set, and a binding in it.
using BindingKey = std::pair<uint32_t, uint32_t>;
/// For a binding, the variables through which it is both seen as several types
/// and written.
using MixedViews = std::map<BindingKey, SmallVector<Instruction>>;

class Interface {
public:
  Interface(const Module &module, Locator &locator, FuncOp kernel,
            const MixedViews &mixed)
      : module(module), locator(locator), kernel(kernel), mixed(mixed),
        placeholder{.kind = TypeInfo::Scalar,
                    .scalar = IntegerType::get(kernel.getContext(), 32)} {}

  /// For any variable that is not private.
  Memory declare(const Instruction &variable, const TypeInfo &type);
  /// Those that two invocations could both reach.
  ArrayRef<Value> getRoots() const { return roots; }
  void makeCoherent(Value root) { coherent.insert(root); }

  Type convert(const TypeInfo &type, bool isLaidOut,
               MatrixLayout matrices = {});
  /// Stands for a type that is wrong or missing.
  const TypeInfo &getPlaceholder() const { return placeholder; }

  /// Once the code is emitted. If there are any, it must be emitted again.
  MixedViews findMixedViews() const;
  /// Gives the kernel its parameters.
  void finish();

private:
  /// A variable on a binding, or a member of a block of uniforms. Until the
  /// end it has a root of its own.
  struct View {
    Instruction variable;
    Value root;
    /// The first is the best.
    SmallVector<std::string, 2> names;
    /// What `--arg` reads under those names.
    Type type;
    std::optional<uint32_t> offset = {};
  };

  bool has(const View &view, spv::Decoration decoration) const;
  Value createRoot(Type type, Space space);
  Memory declareShared(const Instruction &variable, const TypeInfo &type);
  Memory declareUniforms(const Instruction &variable, const TypeInfo &block,
                         SmallVector<View> &views);
  Memory declareBuffer(const Instruction &variable, const TypeInfo &block,
                       BindingKey key);
  Memory declareImage(const Instruction &variable, const TypeInfo &type,
                      BindingKey key);
  Value getFlatRoot(BindingKey key);

  std::string takeName(ArrayRef<std::string> names);
  BlockArgument addParameter(const View &view, StringRef name,
                             std::optional<BindingKey> key);
  void addUniforms(ArrayRef<View> members, std::optional<BindingKey> key);
  void addResource(ArrayRef<View> views, BindingKey key);
  void describeAccess(BlockArgument parameter, ArrayRef<View> views);

  const Module &module;
  Locator &locator;
  FuncOp kernel;
  const MixedViews &mixed;
  TypeInfo placeholder;
  /// Of structs, with and without their layout.
  DenseMap<std::pair<const TypeInfo *, unsigned>, Type> converted;

  SmallVector<Value> roots;
  DenseSet<Value> coherent;
  std::map<BindingKey, SmallVector<View>> resources, uniforms;
  SmallVector<View> pushConstants;
  std::map<BindingKey, Value> flatRoots;
  llvm::StringSet<> takenNames;
  /// Further views of bindings that nothing writes; they become the last
  /// parameters.
  SmallVector<std::tuple<View, BindingKey, unsigned>> readViews;
  SmallVector<unsigned> restricted;
};

} // namespace mlir::kernel::reader

#endif // KERNEL_LIB_FRONTEND_SPIRV_INTERFACE_H
