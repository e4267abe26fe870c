//===- Slots.cpp - The scalars that become SSA values ---------------------===//

#include "Slots.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <map>

using namespace mlir;
using namespace mlir::kernel;

static Type getAccessedType(AccessOpInterface access) {
  return getValueType(
      getTypeAt(access.getRoot().getType().getElement(), access.getIndices()));
}

static bool namesOneScalar(Operation *user) {
  auto access = dyn_cast<AccessOpInterface>(user);
  return access && !isComposite(getAccessedType(access)) &&
         llvm::all_of(access.getIndices(), [](Value index) {
           return getConstantIntValue(index).has_value();
         });
}

/// The constants of `access`'s path, if all are in range.
static std::optional<SmallVector<int64_t>> getPath(AccessOpInterface access) {
  SmallVector<int64_t> path;
  Type type = access.getRoot().getType().getElement();
  for (Value index : access.getIndices()) {
    path.push_back(*getConstantIntValue(index));
    if (path.back() < 0 || path.back() >= getPartCount(type))
      return std::nullopt;
    type = getPartType(type, path.back());
  }
  return path;
}

Slots::Slots(FuncOp kernel) {
  kernel.walk([&](VariableOp variable) {
    if (llvm::all_of(variable->getUsers(), namesOneScalar))
      number(variable);
  });
}

void Slots::number(VariableOp variable) {
  std::map<SmallVector<int64_t>, SmallVector<AccessOpInterface>> accesses;
  for (Operation *user : variable->getUsers())
    if (auto path = getPath(cast<AccessOpInterface>(user)))
      accesses[*path].push_back(cast<AccessOpInterface>(user));
  SmallVector<Type> &slotTypes = types[variable];
  for (auto &[path, users] : accesses) {
    for (Operation *user : users)
      slots[user] = slotTypes.size();
    slotTypes.push_back(getAccessedType(users.front()));
  }
}

std::optional<unsigned> Slots::getSlot(Operation *access) const {
  auto found = slots.find(access);
  return found == slots.end() ? std::nullopt : std::optional(found->second);
}
