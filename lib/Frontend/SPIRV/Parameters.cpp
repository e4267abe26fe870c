//===- Parameters.cpp - From variables to a kernel's parameters -----------===//
//
// The variables on one binding are views of the same bytes, and the host binds
// one parameter for all:
//
//  - Views of one type are one root.
//  - If none is written, each other type is a `kernel.view`, with its loads.
//  - Else all go through one array of the narrowest scalar among them, so
//    that the analyses and the interpreter see where they meet.
//
//===----------------------------------------------------------------------===//

#include "Interface.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using spv::Decoration;

static bool isWritten(Value root) {
  return llvm::any_of(root.getUsers(), [](Operation *user) {
    return !isa<LoadOp, ImageLoadOp, FragmentLoadOp, LengthOp>(user);
  });
}

MixedViews Interface::findMixedViews() const {
  MixedViews found;
  for (const auto &[key, views] : resources) {
    auto used = llvm::filter_to_vector(views, [](const View &view) {
      return view.type && !view.root.use_empty();
    });
    if (llvm::any_of(used,
                     [](const View &view) { return isWritten(view.root); }) &&
        !llvm::all_equal(llvm::map_range(
            used, [](const View &view) { return view.root.getType(); })))
      for (const View &view : used)
        found[key].push_back(view.variable);
  }
  return found;
}

/// Whether the variable has it, or each member of its block.
bool Interface::has(const View &view, Decoration decoration) const {
  const TypeInfo &type = module.findType(view.variable[0])->getPart();
  auto isOnMember = [&](uint64_t member) {
    return module.getDecoration(type.declaration[0], decoration, member)
        .has_value();
  };
  bool isPromise = decoration == Decoration::NonWritable ||
                   decoration == Decoration::Restrict;
  return module.getDecoration(view.variable[1], decoration) ||
         (type.kind == TypeInfo::Struct &&
          (isPromise ? llvm::all_of(llvm::seq(type.length), isOnMember)
                     : llvm::any_of(llvm::seq(type.length), isOnMember)));
}

/// The first of `names` that is free; or nothing.
std::string Interface::takeName(ArrayRef<std::string> names) {
  for (const std::string &name : names)
    if (!name.empty() && takenNames.insert(name).second)
      return name;
  return "";
}

static std::string getPositionalName(std::optional<BindingKey> key,
                                     std::optional<uint32_t> offset = {}) {
  std::string name =
      key ? llvm::formatv("{0}.{1}", key->first, key->second).str() : "push";
  return offset ? name + "." + std::to_string(*offset) : name;
}

BlockArgument Interface::addParameter(const View &view, StringRef name,
                                      std::optional<BindingKey> key) {
  Builder builder(kernel);
  BlockArgument parameter = kernel.addParameter(
      name, cast<RefType>(view.root.getType()), kernel.getLoc());
  auto set = [&](StringRef attribute, Attribute value) {
    kernel.setArgAttr(parameter.getArgNumber(), attribute, value);
  };
  if (key) {
    set(FuncOp::setAttrName, builder.getI64IntegerAttr(key->first));
    set(FuncOp::bindingAttrName, builder.getI64IntegerAttr(key->second));
  } else {
    set(FuncOp::pushConstantAttrName, builder.getUnitAttr());
  }
  if (view.offset)
    set(FuncOp::offsetAttrName, builder.getI64IntegerAttr(*view.offset));
  Value(view.root).replaceAllUsesWith(parameter);
  return parameter;
}

/// What one entry point of several never uses is no part of its interface.
void Interface::addUniforms(ArrayRef<View> members,
                            std::optional<BindingKey> key) {
  DenseSet<Id> used;
  for (const View &member : members)
    if (!member.root.use_empty())
      used.insert(member.variable[1]);
  if (used.empty() && !members.empty() && module.entryPoints.size() == 1 &&
      !(key && resources.contains(*key)))
    used.insert(members.front().variable[1]);
  Builder builder(kernel);
  for (const View &member : members) {
    if (!used.contains(member.variable[1]))
      continue;
    std::string position = getPositionalName(key, member.offset);
    BlockArgument parameter =
        addParameter(member, takeName({member.names.front(), position}), key);
    if (!takeName(position).empty())
      kernel.setArgAttr(parameter.getArgNumber(), FuncOp::aliasesAttrName,
                        builder.getDictionaryAttr({builder.getNamedAttr(
                            position, builder.getUnitAttr())}));
  }
}

void Interface::describeAccess(BlockArgument parameter, ArrayRef<View> views) {
  Builder builder(kernel);
  auto any = [&](Decoration decoration) {
    return llvm::any_of(
        views, [&](const View &view) { return has(view, decoration); });
  };
  auto all = [&](Decoration decoration) {
    return llvm::all_of(
        views, [&](const View &view) { return has(view, decoration); });
  };
  bool isStored = llvm::any_of(
      parameter.getUsers(),
      llvm::IsaPred<StoreOp, AtomicOp, ImageStoreOp, FragmentStoreOp>);
  unsigned index = parameter.getArgNumber();
  kernel.setArgAttr(index, FuncOp::inPlaceAttrName,
                    builder.getStringAttr(
                        any(Decoration::Aliased)                    ? "aliased"
                        : all(Decoration::NonWritable) && !isStored ? "readonly"
                                                                    : "plain"));
  if (all(Decoration::Restrict))
    restricted.push_back(index);
  if (any(Decoration::Volatile))
    kernel->setAttr(volatileAttrName, builder.getUnitAttr());
  if (any(Decoration::Coherent) || any(Decoration::Volatile) ||
      llvm::any_of(views, [&](const View &view) {
        return coherent.contains(view.root);
      }))
    kernel.setArgAttr(index, FuncOp::coherentAttrName, builder.getUnitAttr());
}

void Interface::addResource(ArrayRef<View> views, BindingKey key) {
  auto used = llvm::filter_to_vector(
      views, [](const View &view) { return !view.root.use_empty(); });
  if (used.empty() && module.entryPoints.size() > 1)
    return;
  if (used.empty())
    used.push_back(views.front());
  // The parameter is named as a view that has its type, if there is one.
  Type type = used.front().root.getType();
  auto isAlike = [&](const View &view) {
    return !view.type || view.type == cast<RefType>(type).getElement();
  };
  const View *namesake = llvm::find_if(used, isAlike);
  SmallVector<std::string> names;
  if (namesake != used.end())
    llvm::append_range(names, namesake->names);
  std::string position = names.emplace_back(getPositionalName(key));
  BlockArgument parameter = addParameter(used.front(), takeName(names), key);
  for (View &view : llvm::drop_begin(used))
    if (view.root.getType() == type)
      view.root.replaceAllUsesWith(parameter);
    else
      readViews.emplace_back(view, key, parameter.getArgNumber());
  describeAccess(parameter, used);

  Builder builder(kernel);
  NamedAttrList aliases;
  if (!takeName(position).empty())
    aliases.set(position, builder.getUnitAttr());
  for (const View &view : views)
    for (const std::string &name : view.names)
      if (!takeName(name).empty())
        aliases.set(name, isAlike(view) ? Attribute(builder.getUnitAttr())
                                        : TypeAttr::get(view.type));
  if (!aliases.empty())
    kernel.setArgAttr(parameter.getArgNumber(), FuncOp::aliasesAttrName,
                      aliases.getDictionary(kernel.getContext()));
}

void Interface::finish() {
  addUniforms(pushConstants, std::nullopt);
  for (const auto &[key, members] : uniforms)
    addUniforms(members, key);
  for (const auto &[key, views] : resources)
    addResource(views, key);
  for (const auto &[view, key, viewed] : readViews) {
    std::string name = llvm::formatv(
        "{0} as {1}", kernel.getParameterName(viewed),
        view.names.front().empty() ? "%" + std::to_string(view.variable[1])
                                   : view.names.front());
    BlockArgument parameter = addParameter(
        view, takeName({name, name + " " + std::to_string(view.variable[1])}),
        key);
    kernel.setArgAttr(parameter.getArgNumber(), FuncOp::viewAttrName,
                      UnitAttr::get(kernel.getContext()));
    describeAccess(parameter, view);
  }
  for (Value root : roots)
    if (root.use_empty())
      root.getDefiningOp()->erase();
  presumeApart(kernel);
  for (unsigned index : restricted)
    kernel.removeArgAttr(index, FuncOp::inPlaceAttrName);
  allowOverlap(kernel);
}
