//===- Serialize.cpp - From the spirv dialect to a binary -----------------===//

#include "kernel/Target/SPIRV/Serialize.h"
#include "kernel/Dialect/Kernel/IR/Annotations.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "mlir/Target/SPIRV/SPIRVBinaryUtils.h"
#include "mlir/Target/SPIRV/Serialization.h"

using namespace mlir;
using namespace mlir::kernel;
using spirv::Opcode;
using Words = SmallVector<uint32_t, 0>;

/// MLIR does not know this instruction.
constexpr auto arrayLengthOpcode = static_cast<Opcode>(68);
/// Stands for it, with an integer result. A real one gives a pointer, so no
/// valid module holds the marker.
constexpr auto lengthMarker = Opcode::OpPtrCastToGeneric;
constexpr unsigned idBoundPosition = 3;

/// Turns each call that stands for a length into the marker. The module is no
/// longer valid, and only fit to be serialised.
static void replaceLengthCalls(spirv::ModuleOp module) {
  DenseSet<StringAttr> names;
  for (auto function : llvm::to_vector(module.getOps<spirv::FuncOp>()))
    if (function->hasAttr(arrayLengthAttrName)) {
      names.insert(function.getNameAttr());
      function.erase();
    }
  module.walk([&](spirv::FunctionCallOp call) {
    if (!names.contains(call.getCalleeAttr().getAttr()))
      return;
    OpBuilder builder(call);
    call->replaceAllUsesWith(spirv::PtrCastToGenericOp::create(
        builder, call.getLoc(), call->getResultTypes(), call->getOperands()));
    call.erase();
  });
}

/// Says, for each workgroup variable in order, whether it starts as zeros.
static SmallVector<bool> takeZeroedMarkers(spirv::ModuleOp module) {
  SmallVector<bool> zeroed;
  for (auto global : module.getOps<spirv::GlobalVariableOp>())
    if (global.storageClass() == spirv::StorageClass::Workgroup)
      zeroed.push_back(global->removeAttr(zeroedAttrName) != nullptr);
  return zeroed;
}

/// The serialiser knows only plain locations, and wants an extension for them.
static void prepareDebugInfo(spirv::ModuleOp module) {
  FileLineColLoc first;
  module.walk([&](Operation *op) {
    FileLineColRange position = getPosition(op->getLoc());
    if (!position)
      return;
    auto plain =
        FileLineColLoc::get(position.getFilename(), position.getStartLine(),
                            position.getStartColumn());
    op->setLoc(plain);
    first = first ? first : plain;
  });
  if (first)
    module->setLoc(first);
  spirv::VerCapExtAttr triple = *module.getVceTriple();
  auto extensions = llvm::to_vector(triple.getExtensions());
  extensions.push_back(spirv::Extension::SPV_KHR_non_semantic_info);
  module.setVceTripleAttr(spirv::VerCapExtAttr::get(
      triple.getVersion(), llvm::to_vector(triple.getCapabilities()),
      extensions, module.getContext()));
}

static Words patch(ArrayRef<uint32_t> binary, ArrayRef<bool> zeroed) {
  Words patched(binary.take_front(spirv::kHeaderWordCount));
  auto emit = [&](Opcode opcode, ArrayRef<uint32_t> operands) {
    patched.push_back(spirv::getPrefixedOpcode(operands.size() + 1, opcode));
    llvm::append_range(patched, operands);
  };
  // By the id of a pointer type or a variable, and by that of a struct.
  DenseMap<uint32_t, uint32_t> pointees, lastMembers;
  for (binary = binary.drop_front(spirv::kHeaderWordCount); !binary.empty();
       binary = binary.drop_front(binary[0] >> 16)) {
    auto opcode = static_cast<Opcode>(binary[0] & 0xffff);
    SmallVector<uint32_t> operands(binary.slice(1, (binary[0] >> 16) - 1));
    if (opcode == Opcode::OpTypePointer) {
      pointees[operands[0]] = operands[2];
    } else if (opcode == Opcode::OpTypeStruct) {
      lastMembers[operands[0]] = operands.size() - 2;
    } else if (opcode == Opcode::OpVariable &&
               operands[2] ==
                   llvm::to_underlying(spirv::StorageClass::StorageBuffer)) {
      uint32_t block = pointees[operands[0]];
      pointees[operands[1]] = block;
    } else if (opcode == Opcode::OpUndef) {
      // Zero is a right value for any that is undefined, marked or not.
      opcode = Opcode::OpConstantNull;
    } else if (opcode == lengthMarker && !pointees.contains(operands[0])) {
      opcode = arrayLengthOpcode;
      operands.push_back(lastMembers[pointees[operands[2]]]);
    } else if (opcode == Opcode::OpVariable &&
               operands[2] ==
                   llvm::to_underlying(spirv::StorageClass::Workgroup) &&
               zeroed.consume_front()) {
      uint32_t zeros = patched[idBoundPosition]++;
      emit(Opcode::OpConstantNull, {pointees[operands[0]], zeros});
      operands.push_back(zeros);
    }
    emit(opcode, operands);
  }
  return patched;
}

FailureOr<std::string> kernel::serializeSPIRV(spirv::ModuleOp module,
                                              bool keepDebugInfo) {
  if (!module.getVceTriple())
    return module.emitOpError("needs a version and capabilities");
  replaceLengthCalls(module);
  SmallVector<bool> zeroed = takeZeroedMarkers(module);
  if (keepDebugInfo)
    prepareDebugInfo(module);
  spirv::SerializationOptions options;
  options.emitSymbolName = options.emitDebugInfo = keepDebugInfo;
  Words binary;
  if (failed(spirv::serialize(module, binary, options)))
    return failure();
  Words patched = patch(binary, zeroed);
  return std::string(reinterpret_cast<const char *>(patched.data()),
                     patched.size_in_bytes());
}
