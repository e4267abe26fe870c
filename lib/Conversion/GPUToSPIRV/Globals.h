//===- Globals.h - The variables of a SPIR-V module -------------*- C++ -*-===//

#ifndef KERNEL_LIB_CONVERSION_GPUTOSPIRV_GLOBALS_H
#define KERNEL_LIB_CONVERSION_GPUTOSPIRV_GLOBALS_H

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace mlir::kernel {

/// Declares what the entry points of one module refer to, and the capabilities
/// that they need.
class Globals {
public:
  explicit Globals(spirv::ModuleOp module) : module(module), symbols(module) {}

  void declareParameters(FunctionOpInterface kernel);
  void declareShared(SharedOp shared);
  void declarePrivate(VariableOp variable, spirv::FuncOp function);

  /// A pointer to the whole variable that holds `root`, and to a part of it.
  Value getAddress(ImplicitLocOpBuilder &builder, Value root);
  Value getAddress(ImplicitLocOpBuilder &builder, Value root, ValueRange path);

  /// A pointer into `root`, seen as an array of `run`.
  Value getRunAddress(ImplicitLocOpBuilder &builder, Value root, Type run,
                      Value index);

  Value loadBuiltIn(ImplicitLocOpBuilder &builder, spirv::BuiltIn builtIn,
                    Type type);
  /// One of the six push constants that docs/layout.md describes.
  Value loadGridConstant(ImplicitLocOpBuilder &builder, unsigned position);
  Value createArrayLength(ImplicitLocOpBuilder &builder, Value root);
  /// A pointer to a variable of `function` that holds `table`.
  Value getTable(spirv::FuncOp function, ElementsAttr table);
  /// Declares `mode`, one of the float controls, for the floats of `width`
  /// bits.
  void requireFloatMode(spirv::FuncOp function, StringRef mode, int32_t width);

  void require(spirv::Capability capability) {
    capabilities.insert(capability);
  }
  bool isRequired(spirv::Capability capability) const {
    return capabilities.contains(capability);
  }
  /// Gives the module its version, capabilities and extensions. A foreign host
  /// may have enabled the storage of narrow numbers, and not their arithmetic.
  void finish(bool isForeign);

private:
  struct Place {
    /// A global or a local variable.
    Operation *variable;
    /// Which member of the variable's block holds the data, if it is a block.
    std::optional<unsigned> member;
  };

  void requireScalar(Type scalar, spirv::StorageClass storage);
  void requireArithmetic(Type scalar);
  Type convert(Type type, spirv::StorageClass storage,
               bool floatsAreWords = false);
  spirv::GlobalVariableOp declare(const Twine &name, Type type,
                                  spirv::StorageClass storage);
  spirv::GlobalVariableOp declareResource(StringRef name, RefType type,
                                          Binding binding, bool isCoherent,
                                          bool floatsAreWords = false);
  spirv::GlobalVariableOp declareBlock(FunctionOpInterface kernel,
                                       const Bindings &bindings,
                                       const UniformBlock &block,
                                       bool holdsGrid);

  spirv::ModuleOp module;
  SymbolTable symbols;
  DenseMap<Value, Place> places;
  /// Further variables on a buffer's binding.
  DenseMap<std::pair<Value, Type>, spirv::GlobalVariableOp> aliases;
  DenseMap<spirv::BuiltIn, spirv::GlobalVariableOp> builtIns;
  DenseMap<Type, spirv::FuncOp> lengthFunctions;
  DenseMap<std::pair<Operation *, Attribute>, Value> tables;
  /// The grid constants: among the push constants of the kernel in hand, and
  /// for all the kernels that have none.
  std::optional<Place> ownGrid, commonGrid;
  llvm::SetVector<spirv::Capability> capabilities;
  /// The narrow numbers that parameters hold.
  llvm::SetVector<Type> storedTypes;
};

/// Makes a local variable, in the entry block of `function` as SPIR-V demands.
Value createLocal(spirv::FuncOp function, Location location, Type type);

} // namespace mlir::kernel

#endif // KERNEL_LIB_CONVERSION_GPUTOSPIRV_GLOBALS_H
