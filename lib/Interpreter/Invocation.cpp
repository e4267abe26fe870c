//===- Invocation.cpp - Execute one invocation's instructions -------------===//

#include "Workgroup.h"

#include <bit>
#include <cmath>
#include <cstring>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;

static Bits read(const char *address, unsigned bytes) {
  Bits bits = 0;
  // A constant size makes the common case one instruction.
  if (bytes == 4)
    std::memcpy(&bits, address, 4);
  else
    std::memcpy(&bits, address, bytes);
  return bits;
}

static void write(char *address, unsigned bytes, Bits bits) {
  if (bytes == 4)
    std::memcpy(address, &bits, 4);
  else
    std::memcpy(address, &bits, bytes);
}

Bits Workgroup::getId(const Invocation &invocation, IdKind kind,
                      unsigned axis) const {
  switch (kind) {
  case IdKind::Local:
    return invocation.localId[axis];
  case IdKind::Global:
    return id[axis] * grid.workgroupSize[axis] + invocation.localId[axis];
  case IdKind::Workgroup:
    return id[axis];
  case IdKind::WorkgroupSize:
    return grid.workgroupSize[axis];
  case IdKind::WorkgroupCount:
    return grid.sourceCount[axis];
  case IdKind::LocalIndex:
    return invocation.local;
  case IdKind::Lane:
    return invocation.local % grid.subgroupSize;
  case IdKind::Subgroup:
    return invocation.local / grid.subgroupSize;
  case IdKind::SubgroupSize:
    return grid.subgroupSize;
  case IdKind::SubgroupCount:
    return grid.getSubgroupCount();
  case IdKind::Vertex:
    break;
  }
  return 0;
}

Bits Workgroup::getLength(uint32_t memory, unsigned axis) const {
  const Memory &declared = program.memories[memory];
  return declared.size ? getPartCount(declared.getType())
                       : bindings[memory].lengths[axis];
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

inline char *Workgroup::locate(Invocation &invocation, uint32_t access) {
  const Access &site = program.accesses[access];
  const BoundMemory &binding = bindings[site.memory];
  uint64_t offset = site.offset;
  for (const Index &index : site.indices) {
    Bits position = invocation.registers[index.source];
    uint32_t length = index.length ? index.length : binding.lengths[0];
    if (LLVM_UNLIKELY(position >= length)) {
      launch.reporter.reportOutOfRange(
          access, ordering.getInvocation(invocation.local), position, length);
      return nullptr;
    }
    offset += position * index.stride;
  }
  if (site.space == Space::Private)
    return invocation.privateBytes + program.memories[site.memory].offset +
           offset;
  return binding.data + offset;
}

void Workgroup::noteDefined(const Invocation &invocation, uint32_t access,
                            const char *address) {
  const Access &site = program.accesses[access];
  auto isDefined = definedBytes[address - sharedBytes.data()];
  bool reads = site.kind != AccessKind::Write &&
               !(isAtomic(site.kind) && site.atomic == AtomicKind::Store);
  if (reads && !isDefined)
    launch.reporter.reportUndefined(access,
                                    ordering.getInvocation(invocation.local),
                                    address - bindings[site.memory].data);
  if (isWrite(site.kind))
    isDefined = true;
}

void Workgroup::touch(const Invocation &invocation, uint32_t access,
                      const char *address, bool changes) {
  const Access &site = program.accesses[access];
  const BoundMemory &binding = bindings[site.memory];
  // Another parameter may see a scalar as several narrower ones.
  if (LLVM_UNLIKELY(binding.firstCell))
    for (unsigned byte = 0; byte < site.bytes; byte += 1U << binding.cellShift)
      binding.shadow->touch((address + byte - binding.firstCell) >>
                                binding.cellShift,
                            access, changes, ordering, invocation.local);
  else if (binding.shadow)
    binding.shadow->touch((address - binding.data) >>
                              program.memories[site.memory].scalarShift,
                          access, changes, ordering, invocation.local);
  if (LLVM_UNLIKELY(program.memories[site.memory].startsUndefined))
    noteDefined(invocation, access, address);
  if (bankConflicts && site.space == Space::Shared)
    bankConflicts->note(access, invocation.local, address - binding.data);
}

inline Bits Workgroup::load(Invocation &invocation, uint32_t access) {
  const Access &site = program.accesses[access];
  const char *address = locate(invocation, access);
  if (!address)
    return 0;
  ++findings.loads[llvm::to_underlying(site.space)];
  touch(invocation, access, address, /*changes=*/false);
  Bits bits = read(address, site.bytes);
  return site.isBool ? bits != 0 : bits;
}

inline void Workgroup::store(Invocation &invocation, uint32_t access,
                             Bits value) {
  const Access &site = program.accesses[access];
  char *address = locate(invocation, access);
  if (!address)
    return;
  ++findings.stores[llvm::to_underlying(site.space)];
  touch(invocation, access, address, read(address, site.bytes) != value);
  write(address, site.bytes, value);
}

Bits Workgroup::change(Invocation &invocation, uint32_t access, Bits first,
                       Bits second) {
  const Access &site = program.accesses[access];
  char *address = locate(invocation, access);
  if (!address)
    return 0;
  ++findings.atomics[llvm::to_underlying(site.space)];
  Bits old = read(address, site.bytes),
       updated = site.change(old, first, second);
  write(address, site.bytes, updated);
  touch(invocation, access, address, updated != old);
  bool reads = site.atomic != AtomicKind::Store;
  if (program.hasFences)
    ordering.passAtomic(
        invocation.local, address, site.space == Space::Storage, reads,
        isWrite(site.kind) &&
            (site.atomic != AtomicKind::CompareExchange || old == first));
  if (!reads)
    return 0;
  // An atomic that changes nothing is how an invocation waits for another.
  if (updated == old) {
    invocation.fuel -= fullFuel / 32;
    pollsDevice |= site.space == Space::Storage;
  }
  return old;
}

/// Makes the record that a device would, but is no access of the kernel's.
void Workgroup::print(const Invocation &invocation, const Print &site) {
  SmallVector<uint32_t, 16> record = {site.format, id[0], id[1], id[2],
                                      invocation.local};
  for (auto [source, isWide] : site.values) {
    record.push_back(llvm::Lo_32(invocation.registers[source]));
    if (isWide)
      record.push_back(llvm::Hi_32(invocation.registers[source]));
  }
  MutableArrayRef<uint32_t> output = launch.output;
  if (output.front() >= output.size())
    return;
  MutableArrayRef<uint32_t> room = output.drop_front(1 + output.front());
  llvm::copy(ArrayRef(record).take_front(room.size()), room.begin());
  output.front() += record.size();
}

//===----------------------------------------------------------------------===//
// Texels
//===----------------------------------------------------------------------===//

char *Workgroup::locateTexel(Invocation &invocation, uint32_t access) {
  const Access &site = program.accesses[access];
  const BoundMemory &image = bindings[site.memory];
  uint64_t cell = 0;
  for (unsigned axis : {1, 0}) {
    Bits position = invocation.registers[site.indices[axis].source];
    if (position >= image.lengths[axis]) {
      launch.reporter.reportOutOfRange(access,
                                       ordering.getInvocation(invocation.local),
                                       position, image.lengths[axis]);
      return nullptr;
    }
    cell = cell * image.lengths[axis] + position;
  }
  ++(isWrite(site.kind) ? findings.stores
                        : findings.loads)[llvm::to_underlying(Space::Image)];
  if (image.shadow)
    image.shadow->touch(cell, access, isWrite(site.kind), ordering,
                        invocation.local);
  return image.data +
         cell * ::kernel::runtime::getInfo(image.format).texelBytes;
}

void Workgroup::loadTexel(Invocation &invocation, uint32_t access,
                          Bits *texel) {
  KernelImageFormat format = bindings[program.accesses[access].memory].format;
  const char *address = locateTexel(invocation, access);
  std::fill_n(texel, 4, 0);
  if (!address)
    return;
  bool holdsIntegers =
      format == KERNEL_IMAGE_R32UI || format == KERNEL_IMAGE_R32I;
  texel[3] = holdsIntegers ? 1 : std::bit_cast<uint32_t>(1.0F);
  for (size_t channel :
       llvm::seq(::kernel::runtime::getInfo(format).channelCount))
    texel[channel] =
        format == KERNEL_IMAGE_RGBA8
            ? std::bit_cast<uint32_t>(
                  static_cast<float>(read(address + channel, 1)) / 255)
            : read(address + 4 * channel, 4);
}

void Workgroup::storeTexel(Invocation &invocation, uint32_t access,
                           const Bits *texel) {
  KernelImageFormat format = bindings[program.accesses[access].memory].format;
  char *address = locateTexel(invocation, access);
  if (!address)
    return;
  for (size_t channel :
       llvm::seq(::kernel::runtime::getInfo(format).channelCount)) {
    float value = std::bit_cast<float>(static_cast<uint32_t>(texel[channel]));
    if (format == KERNEL_IMAGE_RGBA8)
      write(address + channel, 1,
            std::lrint(std::fmin(std::fmax(value, 0.0F), 1.0F) * 255));
    else
      write(address + 4 * channel, 4, texel[channel]);
  }
}

//===----------------------------------------------------------------------===//
// The loop
//===----------------------------------------------------------------------===//

template <bool IsTraced>
void Workgroup::execute(Invocation &invocation) {
  const Instruction *code = program.code.data(),
                    *next = code + invocation.address;
  Bits *values = invocation.registers;
  uint64_t operations = 0;
  auto pause = [&](const Instruction *at, State state) {
    invocation.address = at - code;
    invocation.state = state;
    findings.operations += operations;
  };

  for (;;) {
    const Instruction &step = *next++;
    operations += step.weight;
    switch (step.opcode) {
    case Opcode::Compute:
      values[step.result] =
          step.function(values[step.a], values[step.b], values[step.c]);
      break;
    case Opcode::Move:
      values[step.result] = values[step.a];
      break;
    case Opcode::Jump:
      next = code + step.c;
      break;
    case Opcode::JumpUnless:
      if (!values[step.a])
        next = code + step.c;
      break;
    case Opcode::Repeat:
      ++values[step.result];
      invocation.fuel -= next - (code + step.c);
      next = code + step.c;
      if (invocation.fuel < 0) {
        invocation.fuel = fullFuel;
        invocation.loop = program.origins[&step - code];
        return pause(next, State::Ready);
      }
      break;
    case Opcode::Id:
      values[step.result] =
          getId(invocation, static_cast<IdKind>(step.a), step.b);
      break;
    case Opcode::Length:
      values[step.result] = getLength(step.a, step.b);
      break;
    case Opcode::Lookup: {
      const std::vector<Bits> &table = program.tables[step.c];
      values[step.result] =
          values[step.a] < table.size() ? table[values[step.a]] : 0;
      break;
    }
    case Opcode::Clear:
      std::memset(invocation.privateBytes + program.memories[step.a].offset, 0,
                  program.memories[step.a].size);
      break;
    case Opcode::Load:
      values[step.result] = load(invocation, step.c);
      break;
    case Opcode::Store:
      store(invocation, step.c, values[step.a]);
      break;
    case Opcode::Atomic:
      values[step.result] =
          change(invocation, step.c, values[step.a], values[step.b]);
      break;
    case Opcode::ImageLoad:
      loadTexel(invocation, step.c, values + step.result);
      break;
    case Opcode::ImageStore:
      storeTexel(invocation, step.c, values + step.a);
      break;
    case Opcode::Print:
      print(invocation, program.prints[step.c]);
      break;
    case Opcode::Fence:
      ++findings.fences;
      ordering.passFence(invocation.local, static_cast<Scope>(step.a),
                         static_cast<Spaces>(step.b));
      break;
    case Opcode::Meet:
      return pause(&step, State::Waiting);
    case Opcode::Return:
      return pause(&step, State::Finished);
    }
    if constexpr (IsTraced)
      launch.reporter.trace(program.origins[&step - code], step, values);
  }
}

template void Workgroup::execute<false>(Invocation &invocation);
template void Workgroup::execute<true>(Invocation &invocation);
