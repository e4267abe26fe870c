//===- Fragments.cpp - Lower fragments to cooperative matrices ------------===//

#include "Lowering.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

static Type convert(Type type) {
  auto fragment = dyn_cast<FragmentType>(type);
  if (!fragment)
    return type;
  // The two enumerations list the uses in one order.
  return spirv::CooperativeMatrixType::get(
      fragment.getElement(), fragment.getRows(), fragment.getColumns(),
      spirv::Scope::Subgroup,
      static_cast<spirv::CooperativeMatrixUseKHR>(fragment.getUse()));
}

namespace {
/// Each `lower` gives the value that replaces the result of its op, if any.
class FragmentLowering {
public:
  FragmentLowering(Globals &globals, Operation *op)
      : globals(globals), builder(op->getLoc(), op) {}

  Value lower(FragmentLoadOp op) {
    return spirv::KHRCooperativeMatrixLoadOp::create(
        builder, convert(op.getType()), getAddress(op), getLayout(op),
        op.getStride(), spirv::MemoryAccessAttr(), IntegerAttr());
  }
  Value lower(FragmentStoreOp op) {
    spirv::KHRCooperativeMatrixStoreOp::create(
        builder, getAddress(op), op->getOperand(0), getLayout(op),
        op.getStride(), spirv::MemoryAccessAttr(), IntegerAttr());
    return {};
  }
  Value lower(FragmentSplatOp op) {
    return spirv::CompositeConstructOp::create(builder, convert(op.getType()),
                                               op.getValue());
  }
  Value lower(FragmentLengthOp op) {
    return createLength(convert(op.getFragmentType()));
  }
  Value lower(FragmentMultiplyOp op);
  Value lower(FragmentExtractOp op);
  Value lower(FragmentInsertOp op);

private:
  static spirv::CooperativeMatrixLayoutKHR getLayout(TileOpInterface tile) {
    return tile.getColumnMajor()
               ? spirv::CooperativeMatrixLayoutKHR::ColumnMajor
               : spirv::CooperativeMatrixLayoutKHR::RowMajor;
  }
  Value getAddress(AccessOpInterface access) {
    return globals.getAddress(builder, access.getRoot(), access.getIndices());
  }
  Value createLength(Type matrix) {
    return spirv::KHRCooperativeMatrixLengthOp::create(
        builder, builder.getI32Type(), matrix);
  }
  Value choose(Value test, Value chosen, Value other) {
    return spirv::SelectOp::create(builder, test, chosen, other);
  }

  /// An element of a matrix, which a variable holds so that it can be indexed.
  /// Past the length it is the first.
  struct Element {
    Value variable, address, exists;
  };
  Element findElement(Value matrix, Value position);

  Globals &globals;
  ImplicitLocOpBuilder builder;
};
} // namespace

Value FragmentLowering::lower(FragmentMultiplyOp op) {
  using enum spirv::CooperativeMatrixOperandsKHR;
  auto signs = (op.getSignedLhs() ? ASigned : None) |
               (op.getSignedRhs() ? BSigned : None);
  if (signs != None)
    signs = signs | CSigned | ResultSigned;
  return spirv::KHRCooperativeMatrixMulAddOp::create(
      builder, convert(op.getType()), op->getOperand(0), op->getOperand(1),
      op->getOperand(2),
      signs == None
          ? nullptr
          : builder.getAttr<spirv::CooperativeMatrixOperandsKHRAttr>(signs));
}

FragmentLowering::Element FragmentLowering::findElement(Value matrix,
                                                        Value position) {
  Value variable =
      createLocal(builder.getInsertionPoint()->getParentOfType<spirv::FuncOp>(),
                  builder.getLoc(), matrix.getType());
  spirv::StoreOp::create(builder, variable, matrix);
  Value exists = spirv::ULessThanOp::create(builder, position,
                                            createLength(matrix.getType()));
  Value index =
      choose(exists, position, createI32(builder, builder.getLoc(), 0));
  return {variable, spirv::AccessChainOp::create(builder, variable, index),
          exists};
}

Value FragmentLowering::lower(FragmentExtractOp op) {
  Element element = findElement(op->getOperand(0), op.getPosition());
  return choose(element.exists, spirv::LoadOp::create(builder, element.address),
                createZero(builder, op.getLoc(), op.getType()));
}

Value FragmentLowering::lower(FragmentInsertOp op) {
  Element element = findElement(op->getOperand(1), op.getPosition());
  Value former = spirv::LoadOp::create(builder, element.address);
  spirv::StoreOp::create(builder, element.address,
                         choose(element.exists, op.getValue(), former));
  return spirv::LoadOp::create(builder, element.variable);
}

/// Drivers cannot choose between two matrices but by a branch.
static void branchInstead(arith::SelectOp select) {
  IRRewriter rewriter(select);
  auto yield = [](Value value) {
    return [value](OpBuilder &arm, Location location) {
      scf::YieldOp::create(arm, location, value);
    };
  };
  rewriter.replaceOpWithNewOp<scf::IfOp>(select, select.getCondition(),
                                         yield(select.getTrueValue()),
                                         yield(select.getFalseValue()));
}

void kernel::convertFragmentTypes(spirv::FuncOp function) {
  function.walk([](arith::SelectOp select) {
    if (isa<FragmentType>(select.getType()))
      branchInstead(select);
  });
  function.walk([](RegionBranchOpInterface op) {
    for (Value result : op->getResults())
      result.setType(convert(result.getType()));
    for (Region &region : op->getRegions())
      for (Value argument : region.getArguments())
        argument.setType(convert(argument.getType()));
  });
}

void kernel::lowerFragmentOp(Operation *op, Globals &globals) {
  TypeSwitch<Operation *>(op)
      .Case<FragmentLoadOp, FragmentStoreOp, FragmentMultiplyOp,
            FragmentSplatOp, FragmentLengthOp, FragmentExtractOp,
            FragmentInsertOp>([&](auto typed) {
        globals.require(spirv::Capability::CooperativeMatrixKHR);
        if (Value result = FragmentLowering(globals, op).lower(typed))
          op->getResult(0).replaceAllUsesWith(result);
        op->erase();
      });
}
