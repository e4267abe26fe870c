//===- KernelOps.cpp - Lower accesses, ids and synchronisation ------------===//

#include "Lowering.h"
#include "kernel/Conversion/Passes.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using spirv::BuiltIn;
using spirv::Capability;
using spirv::MemorySemantics;

static Type getPointee(Value address) {
  return cast<spirv::PointerType>(address.getType()).getPointeeType();
}

namespace {
/// Each `lower` gives the values that replace the results of its op.
class KernelOpLowering {
public:
  using Results = SmallVector<Value, 4>;

  KernelOpLowering(Operation *source, Globals &globals, Operation *op)
      : source(cast<gpu::GPUFuncOp>(source)), globals(globals),
        builder(op->getLoc(), op) {}

  Results lower(IdOp op) { return {createId(op.getKind(), op.getDimension())}; }
  Results lower(FragCoordOp op);
  Results lower(LengthOp op);
  Results lower(LoadOp op);
  Results lower(WideLoadOp op);
  Results lower(WideStoreOp op);
  Results lower(StoreOp op);
  Results lower(AtomicOp op);
  Results lower(ImageLoadOp op);
  Results lower(ImageStoreOp op);
  Results lower(BarrierOp op);
  Results lower(FenceOp op);
  Results lower(CombineOp op);
  Results lower(ShuffleOp op);
  Results lower(BallotOp op);
  Results lower(ElectOp op);
  Results lower(PackedDotOp op);
  Results lower(LookupOp op);
  Results lower(MulHighOp op);
  Results lower(ReverseBitsOp op) {
    return {spirv::BitReverseOp::create(builder, op.getWord())};
  }

private:
  Value constant(int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  }
  Value extract(Value vector, unsigned position) {
    return spirv::CompositeExtractOp::create(
        builder, vector, ArrayRef<int32_t>(static_cast<int32_t>(position)));
  }
  Results extractAll(Value vector) {
    return llvm::map_to_vector<4>(
        llvm::seq(cast<VectorType>(vector.getType()).getNumElements()),
        [&](unsigned position) { return extract(vector, position); });
  }
  Value construct(ValueRange parts) {
    return spirv::CompositeConstructOp::create(
        builder, VectorType::get(parts.size(), parts[0].getType()), parts);
  }
  Value bitcast(Value value, Type type) {
    return value.getType() == type
               ? value
               : spirv::BitcastOp::create(builder, type, value);
  }
  Value toWord(Value value);
  Value fromWord(Value value, Type type);
  /// `value` as the memory at `address` holds it.
  Value toStored(Value value, Value address) {
    return bitcast(toWord(value), getPointee(address));
  }
  Value createAtomic(AtomicOp op, Value address, ValueRange values);
  Value getAddress(AccessOpInterface access) {
    return globals.getAddress(builder, access.getRoot(), access.getIndices());
  }
  template <typename Wide>
  Value getRunAddress(Wide access);
  spirv::MemoryAccessAttr getMemoryAccess(AccessOpInterface access) {
    bool isVolatile = source->hasAttr(volatileAttrName) &&
                      getSpaces(access.getSpace()) != Spaces::None;
    return isVolatile ? builder.getAttr<spirv::MemoryAccessAttr>(
                            spirv::MemoryAccess::Volatile)
                      : nullptr;
  }
  Value loadImage(Value root) {
    return spirv::LoadOp::create(builder, globals.getAddress(builder, root));
  }
  Value createId(IdKind kind, unsigned axis);

  gpu::GPUFuncOp source;
  Globals &globals;
  ImplicitLocOpBuilder builder;
};
} // namespace

using Results = KernelOpLowering::Results;

//===----------------------------------------------------------------------===//
// Ids
//===----------------------------------------------------------------------===//

Value KernelOpLowering::createId(IdKind kind, unsigned axis) {
  Type word = builder.getI32Type();
  auto loadAxis = [&](BuiltIn builtIn) {
    return extract(
        globals.loadBuiltIn(builder, builtIn, VectorType::get(3, word)), axis);
  };
  auto loadOfSubgroup = [&](BuiltIn builtIn) {
    globals.require(Capability::GroupNonUniform);
    return globals.loadBuiltIn(builder, builtIn, word);
  };
  bool maySplit = source->hasAttr(gridConstantsAttrName);
  switch (kind) {
  case IdKind::Local:
    return loadAxis(BuiltIn::LocalInvocationId);
  case IdKind::Workgroup: {
    Value id = loadAxis(BuiltIn::WorkgroupId);
    return maySplit ? spirv::IAddOp::create(
                          builder, id, globals.loadGridConstant(builder, axis))
                    : id;
  }
  case IdKind::Global: {
    Value group = createId(IdKind::Workgroup, axis);
    Value first = spirv::IMulOp::create(builder, group,
                                        createId(IdKind::WorkgroupSize, axis));
    return spirv::IAddOp::create(builder, first, createId(IdKind::Local, axis));
  }
  case IdKind::WorkgroupSize:
    return constant((*source.getKnownBlockSize())[axis]);
  case IdKind::WorkgroupCount:
    return maySplit ? globals.loadGridConstant(builder, 3 + axis)
                    : loadAxis(BuiltIn::NumWorkgroups);
  case IdKind::LocalIndex:
    return globals.loadBuiltIn(builder, BuiltIn::LocalInvocationIndex, word);
  case IdKind::Lane:
    return loadOfSubgroup(BuiltIn::SubgroupLocalInvocationId);
  case IdKind::Subgroup:
    return loadOfSubgroup(BuiltIn::SubgroupId);
  case IdKind::SubgroupSize:
    return loadOfSubgroup(BuiltIn::SubgroupSize);
  case IdKind::SubgroupCount:
    return loadOfSubgroup(BuiltIn::NumSubgroups);
  case IdKind::Vertex:
    return globals.loadBuiltIn(builder, BuiltIn::VertexIndex, word);
  }
  llvm_unreachable("every kind is handled");
}

Results KernelOpLowering::lower(FragCoordOp op) {
  Value position = globals.loadBuiltIn(builder, BuiltIn::FragCoord,
                                       VectorType::get(4, op.getType()));
  return {extract(position, static_cast<unsigned>(op.getAxis()))};
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// A bool has no size in SPIR-V, so memory holds it as a word.
Value KernelOpLowering::toWord(Value value) {
  if (!value.getType().isInteger(1))
    return value;
  return arith::ExtUIOp::create(builder, builder.getI32Type(), value);
}

Value KernelOpLowering::fromWord(Value value, Type type) {
  if (!type.isInteger(1))
    return bitcast(value, type);
  return spirv::INotEqualOp::create(builder, value, constant(0));
}

Results KernelOpLowering::lower(LengthOp op) {
  if (op.getAxis()) {
    Value size = spirv::ImageQuerySizeOp::create(
        builder, VectorType::get(2, op.getType()), loadImage(op.getRoot()));
    return {extract(size, static_cast<unsigned>(*op.getAxis()))};
  }
  Type type = op.getRoot().getType().getElement();
  return {getOpenArray(type) ? globals.createArrayLength(builder, op.getRoot())
                             : constant(getPartCount(type))};
}

Results KernelOpLowering::lower(LoadOp op) {
  return {fromWord(
      spirv::LoadOp::create(builder, getAddress(op), getMemoryAccess(op)),
      op.getType())};
}

template <typename Wide>
Value KernelOpLowering::getRunAddress(Wide access) {
  TypeRange words(access.getElements());
  Value run = builder.createOrFold<arith::ShRUIOp>(
      access.getIndex(), constant(llvm::Log2_32(countRunElements(
                             access.getRoot().getType(), words.size()))));
  return globals.getRunAddress(
      builder, access.getRoot(),
      words.size() == 1 ? words[0] : VectorType::get(words.size(), words[0]),
      run);
}

Results KernelOpLowering::lower(WideLoadOp op) {
  Value run = spirv::LoadOp::create(builder, getRunAddress(op));
  if (op.getNumResults() == 1)
    return {run};
  return extractAll(
      bitcast(run, VectorType::get(op.getNumResults(), op.getType(0))));
}

Results KernelOpLowering::lower(WideStoreOp op) {
  Value address = getRunAddress(op);
  ValueRange words = op.getElements();
  Value run = words.size() == 1 ? words[0] : construct(words);
  spirv::StoreOp::create(builder, address, bitcast(run, getPointee(address)));
  return {};
}

Results KernelOpLowering::lower(StoreOp op) {
  Value address = getAddress(op);
  spirv::StoreOp::create(builder, address, toStored(op.getValue(), address),
                         getMemoryAccess(op), IntegerAttr());
  return {};
}

static spirv::Scope convert(Scope scope) {
  return scope == Scope::Subgroup    ? spirv::Scope::Subgroup
         : scope == Scope::Workgroup ? spirv::Scope::Workgroup
                                     : spirv::Scope::Device;
}

/// The spirv dialect has no atomic load or store. So one is an `or` with zero,
/// and the other an exchange.
Value KernelOpLowering::createAtomic(AtomicOp op, Value address,
                                     ValueRange values) {
  spirv::Scope scope = convert(op.getScope());
  constexpr auto relaxed = MemorySemantics::None;
  Value value = values.empty()
                    ? createZero(builder, op.getLoc(), getPointee(address))
                    : values.back();
  auto create = [&]<typename Op>() -> Value {
    return Op::create(builder, address, scope, relaxed, value);
  };
  switch (op.getKind()) {
  case AtomicKind::Add:
    return create.operator()<spirv::AtomicIAddOp>();
  case AtomicKind::Sub:
    return create.operator()<spirv::AtomicISubOp>();
  case AtomicKind::MinS:
    return create.operator()<spirv::AtomicSMinOp>();
  case AtomicKind::MinU:
    return create.operator()<spirv::AtomicUMinOp>();
  case AtomicKind::MaxS:
    return create.operator()<spirv::AtomicSMaxOp>();
  case AtomicKind::MaxU:
    return create.operator()<spirv::AtomicUMaxOp>();
  case AtomicKind::And:
    return create.operator()<spirv::AtomicAndOp>();
  case AtomicKind::Or:
  case AtomicKind::Load:
    return create.operator()<spirv::AtomicOrOp>();
  case AtomicKind::Xor:
    return create.operator()<spirv::AtomicXorOp>();
  case AtomicKind::Exchange:
  case AtomicKind::Store:
    return create.operator()<spirv::AtomicExchangeOp>();
  case AtomicKind::CompareExchange:
    return spirv::AtomicCompareExchangeOp::create(
        builder, address, scope, relaxed, relaxed, value, values.front());
  case AtomicKind::AddF:
    globals.require(Capability::AtomicFloat32AddEXT);
    return create.operator()<spirv::EXTAtomicFAddOp>();
  }
  llvm_unreachable("every kind is handled");
}

Results KernelOpLowering::lower(AtomicOp op) {
  if (op.getType().isInteger(64))
    globals.require(Capability::Int64Atomics);
  Value address = getAddress(op);
  Value former = createAtomic(
      op, address, llvm::map_to_vector(op.getValues(), [&](Value value) {
        return toStored(value, address);
      }));
  if (op.getKind() == AtomicKind::Store)
    return {createZero(builder, op.getLoc(), op.getType())};
  return {fromWord(former, op.getType())};
}

static Type getTexelType(Value image) {
  return VectorType::get(
      4, cast<spirv::ImageType>(image.getType()).getElementType());
}

Results KernelOpLowering::lower(ImageLoadOp op) {
  Value image = loadImage(op.getRoot());
  Value texel = spirv::ImageReadOp::create(
      builder, getTexelType(image), image, construct(op.getIndices()),
      spirv::ImageOperandsAttr(), ValueRange());
  return extractAll(bitcast(texel, VectorType::get(4, op.getType(0))));
}

Results KernelOpLowering::lower(ImageStoreOp op) {
  Value image = loadImage(op.getRoot());
  Value texel = bitcast(construct(op.getTexel()), getTexelType(image));
  spirv::ImageWriteOp::create(builder, image, construct(op.getIndices()), texel,
                              spirv::ImageOperandsAttr(), ValueRange());
  return {};
}

//===----------------------------------------------------------------------===//
// Synchronisation and subgroups
//===----------------------------------------------------------------------===//

static MemorySemantics convert(Spaces spaces) {
  auto semantics = MemorySemantics::None;
  for (auto [space, storage] :
       {std::pair(Spaces::Shared, MemorySemantics::WorkgroupMemory),
        std::pair(Spaces::Storage, MemorySemantics::UniformMemory),
        std::pair(Spaces::Image, MemorySemantics::ImageMemory)})
    if (bitEnumContainsAny(spaces, space))
      semantics = semantics | storage | MemorySemantics::AcquireRelease;
  return semantics;
}

Results KernelOpLowering::lower(BarrierOp op) {
  if (op.getScope() == Scope::Subgroup)
    globals.require(Capability::GroupNonUniform);
  spirv::ControlBarrierOp::create(builder, convert(op.getScope()),
                                  convert(op.getScope()),
                                  convert(op.getSpaces()));
  return {};
}

Results KernelOpLowering::lower(FenceOp op) {
  spirv::MemoryBarrierOp::create(builder, convert(op.getScope()),
                                 convert(op.getSpaces()));
  return {};
}

Results KernelOpLowering::lower(CombineOp op) {
  if (op.getType().isInteger(1)) {
    globals.require(Capability::GroupNonUniformVote);
    if (op.getCombiner() == Combiner::And)
      return {spirv::GroupNonUniformAllOp::create(
          builder, op.getType(), spirv::Scope::Subgroup, op.getValue())};
    return {spirv::GroupNonUniformAnyOp::create(
        builder, op.getType(), spirv::Scope::Subgroup, op.getValue())};
  }
  globals.require(Capability::GroupNonUniformArithmetic);
  auto range = op.getRange() == LaneRange::All ? spirv::GroupOperation::Reduce
               : op.getRange() == LaneRange::Inclusive
                   ? spirv::GroupOperation::InclusiveScan
                   : spirv::GroupOperation::ExclusiveScan;
  Value cluster;
  if (op.getCluster()) {
    globals.require(Capability::GroupNonUniformClustered);
    range = spirv::GroupOperation::ClusteredReduce;
    cluster = spirv::ConstantOp::create(builder, builder.getI32Type(),
                                        op.getClusterAttr());
  }
  auto create = [&]<typename OfIntegers, typename OfFloats = OfIntegers>() {
    auto make = [&]<typename Op>() -> Results {
      return {Op::create(builder, op.getType(), spirv::Scope::Subgroup, range,
                         op.getValue(), cluster)};
    };
    return isa<FloatType>(op.getType())
               ? make.template operator()<OfFloats>()
               : make.template operator()<OfIntegers>();
  };
  using namespace spirv;
  switch (op.getCombiner()) {
  case Combiner::Add:
    return create.operator()<GroupNonUniformIAddOp, GroupNonUniformFAddOp>();
  case Combiner::Mul:
    return create.operator()<GroupNonUniformIMulOp, GroupNonUniformFMulOp>();
  case Combiner::MinS:
    return create.operator()<GroupNonUniformSMinOp, GroupNonUniformFMinOp>();
  case Combiner::MaxS:
    return create.operator()<GroupNonUniformSMaxOp, GroupNonUniformFMaxOp>();
  case Combiner::MinU:
    return create.operator()<GroupNonUniformUMinOp>();
  case Combiner::MaxU:
    return create.operator()<GroupNonUniformUMaxOp>();
  case Combiner::And:
    return create.operator()<GroupNonUniformBitwiseAndOp>();
  case Combiner::Or:
    return create.operator()<GroupNonUniformBitwiseOrOp>();
  case Combiner::Xor:
    return create.operator()<GroupNonUniformBitwiseXorOp>();
  }
  llvm_unreachable("every combiner is handled");
}

Results KernelOpLowering::lower(ShuffleOp op) {
  auto create = [&]<typename Op>(Capability capability) -> Results {
    globals.require(capability);
    return {fromWord(Op::create(builder, spirv::Scope::Subgroup,
                                toWord(op.getValue()), op.getSelector()),
                     op.getType())};
  };
  switch (op.getKind()) {
  case ShuffleKind::Index:
    return create.operator()<spirv::GroupNonUniformShuffleOp>(
        Capability::GroupNonUniformShuffle);
  case ShuffleKind::Xor:
    return create.operator()<spirv::GroupNonUniformShuffleXorOp>(
        Capability::GroupNonUniformShuffle);
  case ShuffleKind::Down:
    return create.operator()<spirv::GroupNonUniformShuffleDownOp>(
        Capability::GroupNonUniformShuffleRelative);
  case ShuffleKind::Up:
    return create.operator()<spirv::GroupNonUniformShuffleUpOp>(
        Capability::GroupNonUniformShuffleRelative);
  }
  llvm_unreachable("every kind is handled");
}

Results KernelOpLowering::lower(BallotOp op) {
  globals.require(Capability::GroupNonUniformBallot);
  return extractAll(spirv::GroupNonUniformBallotOp::create(
      builder, VectorType::get(4, builder.getI32Type()), spirv::Scope::Subgroup,
      op.getVote()));
}

Results KernelOpLowering::lower(ElectOp op) {
  globals.require(Capability::GroupNonUniform);
  return {spirv::GroupNonUniformElectOp::create(builder, op.getType(),
                                                spirv::Scope::Subgroup)};
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

Results KernelOpLowering::lower(MulHighOp op) {
  return {extract(
      op.getIsSigned()
          ? spirv::SMulExtendedOp::create(builder, op.getLhs(), op.getRhs())
                .getResult()
          : spirv::UMulExtendedOp::create(builder, op.getLhs(), op.getRhs())
                .getResult(),
      1)};
}

Results KernelOpLowering::lower(LookupOp op) {
  Value table =
      globals.getTable(op->getParentOfType<spirv::FuncOp>(), op.getTable());
  auto load = [&](Value index) -> Value {
    return spirv::LoadOp::create(
        builder, spirv::AccessChainOp::create(builder, table, index));
  };
  if (source->hasAttr(uncheckedAttrName))
    return {load(op.getIndex())};
  Value last = constant(op.getTable().size() - 1);
  Value fits = spirv::ULessThanEqualOp::create(builder, op.getIndex(), last);
  Value element =
      load(spirv::SelectOp::create(builder, fits, op.getIndex(), last));
  return {spirv::SelectOp::create(
      builder, fits, element, createZero(builder, op.getLoc(), op.getType()))};
}

Results KernelOpLowering::lower(PackedDotOp op) {
  globals.require(Capability::DotProduct);
  globals.require(Capability::DotProductInput4x8BitPacked);
  auto create = [&]<typename Op>() -> Results {
    return {
        Op::create(builder, op.getType(), op.getLhs(), op.getRhs(),
                   builder.getAttr<spirv::PackedVectorFormatAttr>(
                       spirv::PackedVectorFormat::PackedVectorFormat4x8Bit))};
  };
  switch (op.getKind()) {
  case DotKind::Signed:
    return create.operator()<spirv::SDotOp>();
  case DotKind::Unsigned:
    return create.operator()<spirv::UDotOp>();
  case DotKind::Mixed:
    return create.operator()<spirv::SUDotOp>();
  }
  llvm_unreachable("every kind is handled");
}

void kernel::lowerKernelOps(spirv::FuncOp function, Operation *source,
                            Globals &globals) {
  SmallVector<Operation *> allocations;
  function.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case([&](SharedOp shared) {
          globals.declareShared(shared);
          allocations.push_back(op);
        })
        .Case([&](VariableOp variable) {
          globals.declarePrivate(variable, function);
          allocations.push_back(op);
        })
        .Case<IdOp, FragCoordOp, LengthOp, LoadOp, WideLoadOp, WideStoreOp,
              StoreOp, AtomicOp, ImageLoadOp, ImageStoreOp, BarrierOp, FenceOp,
              CombineOp, ShuffleOp, BallotOp, ElectOp, PackedDotOp, LookupOp,
              MulHighOp, ReverseBitsOp>([&](auto typed) {
          op->replaceAllUsesWith(
              KernelOpLowering(source, globals, op).lower(typed));
          op->erase();
        })
        .Default([&](Operation *) { lowerFragmentOp(op, globals); });
  });
  for (Operation *allocation : allocations)
    allocation->erase();
}
