//===- Recording.cpp - What an application did with a module --------------===//

#include "kernel/Driver/Recording.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::kernel;
namespace json = llvm::json;

// Reading

constexpr int formatVersion = 1;

namespace {
/// An entry of the file's `specialization`, `buffers` or `overlaps`.
struct Entry {
  uint32_t id = 0;
  uint64_t value = 0, bytes = 0;
  int64_t distance = 0;
  std::vector<uint64_t> binding, other;
};

struct DispatchEntry {
  std::optional<std::vector<uint64_t>> groups;
  std::vector<std::optional<uint64_t>> pushConstants;
  std::vector<Entry> buffers, overlaps;
};

bool fromJSON(const json::Value &value, Entry &entry, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.mapOptional("id", entry.id) &&
         object.mapOptional("value", entry.value) &&
         object.mapOptional("bytes", entry.bytes) &&
         object.mapOptional("distance", entry.distance) &&
         object.mapOptional("binding", entry.binding) &&
         object.mapOptional("other", entry.other);
}

bool fromJSON(const json::Value &value, DispatchEntry &entry, json::Path path) {
  json::ObjectMapper object(value, path);
  if (!object || !object.mapOptional("groups", entry.groups) ||
      !object.mapOptional("push_constants", entry.pushConstants) ||
      !object.mapOptional("buffers", entry.buffers) ||
      !object.mapOptional("overlaps", entry.overlaps))
    return false;
  if (!entry.groups || (entry.groups->size() == 3 &&
                        llvm::all_of(*entry.groups, llvm::isUInt<32>)))
    return true;
  path.field("groups").report("expected three counts");
  return false;
}
} // namespace

static Recording::Binding toBinding(std::vector<uint64_t> numbers) {
  numbers.resize(2);
  return {llvm::Lo_32(numbers[0]), llvm::Lo_32(numbers[1])};
}

static Recording::Dispatch toDispatch(const DispatchEntry &entry) {
  Recording::Dispatch dispatch;
  if (entry.groups)
    llvm::append_range(dispatch.groups, *entry.groups);
  llvm::append_range(dispatch.pushConstants, entry.pushConstants);
  for (const Entry &buffer : entry.buffers)
    dispatch.bytes[toBinding(buffer.binding)] = buffer.bytes;
  for (const Entry &overlap : entry.overlaps)
    dispatch.overlaps.push_back({toBinding(overlap.binding),
                                 toBinding(overlap.other),
                                 overlap.distance == 0});
  return dispatch;
}

llvm::Expected<Recording> Recording::parse(StringRef text) {
  // LLVM's parser recurses.
  constexpr size_t maxBytes = 256 << 10;
  if (text.size() > maxBytes)
    return llvm::createStringError("a recording has at most 256 KiB");
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<json::Value> document = json::parse(text);
  if (!document)
    return document.takeError();
  json::Path::Root root;
  json::ObjectMapper object(*document, root);
  Recording recording;
  std::string format;
  int version = 0;
  std::vector<Entry> values;
  std::vector<DispatchEntry> dispatches;
  if (!object || !object.map("format", format) ||
      !object.map("version", version))
    return root.getError();
  if (format != "kernelc-pipeline" || version > formatVersion)
    return llvm::createStringError("it is not a recording of version " +
                                   Twine(formatVersion) + " or less");
  if (!object.mapOptional("entry_point", recording.entryPoint) ||
      !object.mapOptional("specialization", values) ||
      !object.mapOptional("subgroup_size", recording.subgroupSize) ||
      !object.mapOptional("dispatches", dispatches))
    return root.getError();
  if (recording.subgroupSize &&
      (*recording.subgroupSize == 0 || *recording.subgroupSize > 128))
    return llvm::createStringError("its subgroup size is not from 1 to 128");
  for (const Entry &entry : values)
    recording.specializations[entry.id] = entry.value;
  llvm::append_range(recording.dispatches,
                     llvm::map_range(dispatches, toDispatch));
  return recording;
}

// Launches

/// Fails if the application never set one of them.
static LogicalResult readScalars(Type type, uint64_t offset,
                                 const Recording::Dispatch &dispatch,
                                 SmallVector<int64_t> &scalars) {
  TypeLayout layout(type, Space::Uniform);
  if (isComposite(type))
    return success(
        llvm::all_of(llvm::seq(getPartCount(type)), [&](int64_t position) {
          uint64_t start = isa<StructType>(type) ? layout.offsets[position]
                                                 : position * layout.stride;
          return succeeded(readScalars(getPartType(type, position),
                                       offset + start, dispatch, scalars));
        }));
  uint64_t bits = 0;
  for (uint64_t byte : llvm::reverse(llvm::seq(offset, offset + layout.size))) {
    std::optional<uint32_t> word = byte / 4 < dispatch.pushConstants.size()
                                       ? dispatch.pushConstants[byte / 4]
                                       : std::nullopt;
    if (!word)
      return failure();
    bits = bits << 8 | (*word >> byte % 4 * 8 & 0xff);
  }
  scalars.push_back(static_cast<int64_t>(bits));
  return success();
}

/// As `LaunchAttr` holds it; or null.
static Attribute getFact(Type type, const Binding &binding,
                         const Recording::Dispatch &dispatch) {
  Builder builder(type.getContext());
  if (SmallVector<int64_t> scalars; binding.isPushConstant) {
    if (isa<FloatType>(type) ||
        failed(readScalars(type, binding.offset, dispatch, scalars)))
      return nullptr;
    return isComposite(type) ? Attribute(builder.getDenseI64ArrayAttr(scalars))
                             : builder.getI64IntegerAttr(scalars.front());
  }
  auto bytes = dispatch.bytes.find({binding.set, binding.binding});
  if (!getOpenArray(type) || bytes == dispatch.bytes.end())
    return nullptr;
  return builder.getI64IntegerAttr(llvm::Lo_32(std::min<uint64_t>(
      OpenLayout(type).getLength(bytes->second), UINT32_MAX)));
}

static LaunchAttr getLaunch(FuncOp kernel, const Recording::Dispatch &dispatch,
                            LaunchAttr given) {
  Bindings bindings(kernel);
  NamedAttrList values(given ? given.getValues() : nullptr);
  for (auto [parameter, binding] :
       llvm::zip_equal(kernel.getArguments(), bindings.parameters))
    if (Attribute fact = getFact(
            cast<RefType>(parameter.getType()).getElement(), binding, dispatch);
        fact && !(given && given.getValues().contains(
                               getMemoryName(getBoundParameter(parameter)))))
      values.set(getMemoryName(parameter), fact);
  SmallVector<int64_t> groups(ArrayRef(dispatch.groups));
  groups.resize(3, -1);
  if (given && given.getGroups().front() >= 0)
    groups = llvm::to_vector(given.getGroups());
  return LaunchAttr::get(kernel.getContext(), groups,
                         values.getDictionary(kernel.getContext()));
}

// Overlap

/// The parameters that the kernel uses on `binding`.
static SmallVector<BlockArgument> findParameters(FuncOp kernel,
                                                 Recording::Binding wanted) {
  SmallVector<BlockArgument> found;
  for (auto [parameter, binding] :
       llvm::zip_equal(kernel.getArguments(), Bindings(kernel).parameters))
    if (!parameter.use_empty() &&
        cast<RefType>(parameter.getType()).getSpace() != Space::Uniform &&
        Recording::Binding{binding.set, binding.binding} == wanted)
      found.push_back(parameter);
  return found;
}

static bool isWritable(BlockArgument parameter) {
  return !cast<RefType>(parameter.getType()).getReadOnly();
}

/// Two bindings that are only read may overlap as they like.
static bool matters(FuncOp kernel, const Recording::Overlap &overlap) {
  SmallVector<BlockArgument> first = findParameters(kernel, overlap.first),
                             second = findParameters(kernel, overlap.second);
  return !first.empty() && !second.empty() && first.front() != second.front() &&
         cast<RefType>(first.front().getType()).getSpace() ==
             cast<RefType>(second.front().getType()).getSpace() &&
         llvm::any_of(llvm::concat<BlockArgument>(first, second), isWritable);
}

/// Parameters that all start at one byte, and have one type, become one root,
/// so that their indices still tell accesses apart. Any others may meet
/// anywhere.
static void applyOverlaps(FuncOp kernel,
                          ArrayRef<Recording::Overlap> overlaps) {
  llvm::EquivalenceClasses<unsigned> groups;
  DenseSet<unsigned> shifted;
  for (const Recording::Overlap &overlap : overlaps)
    for (BlockArgument first : findParameters(kernel, overlap.first))
      for (BlockArgument second : findParameters(kernel, overlap.second)) {
        groups.unionSets(first.getArgNumber(), second.getArgNumber());
        if (!overlap.isExact)
          shifted.insert(first.getArgNumber());
      }
  auto getData = [&](unsigned index) {
    return cast<RefType>(kernel.getArgumentTypes()[index]).getElement();
  };
  for (const auto *group : groups) {
    if (!group->isLeader())
      continue;
    auto members = llvm::to_vector(groups.members(*group));
    llvm::sort(members);
    bool isOne =
        llvm::all_equal(llvm::map_range(members, getData)) &&
        llvm::none_of(members, [&](unsigned index) {
          return shifted.contains(index) || isView(kernel.getArgument(index));
        });
    BlockArgument written =
        kernel.getArgument(*llvm::find_if(members, [&](unsigned index) {
          return isWritable(kernel.getArgument(index));
        }));
    for (unsigned index : members)
      if (!isOne)
        setOverlapGroup(kernel.getArgument(index), getMemoryName(written));
      else if (index != written.getArgNumber())
        kernel.getArgument(index).replaceAllUsesWith(written);
  }
}

/// What was uniform while an input was apart may be so no longer.
static void checkAgain(FuncOp kernel) {
  kernel.walk([](LoadOp load) { load.setUniform(false); });
  ScopedDiagnosticHandler quiet(kernel.getContext(), [](Diagnostic &) {});
  PassManager manager(kernel.getContext(), FuncOp::getOperationName());
  manager.enableVerifier(false);
  manager.addPass(createMarkUniformLoadsPass());
  manager.addPass(createCheckUniformityPass());
  if (failed(manager.run(kernel)))
    kernel->setAttr(asWrittenAttrName, UnitAttr::get(kernel.getContext()));
}

SmallVector<OwningOpRef<FuncOp>>
kernel::applyRecording(FuncOp kernel, const Recording &recording,
                       LaunchAttr given) {
  std::map<std::vector<Recording::Overlap>, SmallVector<Attribute>> launches;
  for (Recording::Dispatch dispatch : recording.dispatches) {
    llvm::erase_if(dispatch.overlaps, [&](const Recording::Overlap &overlap) {
      return !matters(kernel, overlap);
    });
    launches[dispatch.overlaps].push_back(getLaunch(kernel, dispatch, given));
  }
  SmallVector<OwningOpRef<FuncOp>> copies;
  for (const auto &[overlaps, own] : launches) {
    FuncOp copy = *copies.emplace_back(kernel.clone());
    copy.setLaunchesAttr(Builder(kernel).getArrayAttr(own));
    if (overlaps.empty())
      continue;
    applyOverlaps(copy, overlaps);
    checkAgain(copy);
  }
  return copies;
}
