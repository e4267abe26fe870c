//===- Sample.cpp - The text and the data of a random kernel --------------===//

#include "Sample.h"

#include "kernel-runtime/Numbers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace kernelfuzz;
using llvm::formatv;
using llvm::StringRef;

/// The first eight are ordinary, and their sums round and cancel.
static Buffer makeEdges() {
  static constexpr float edges[] = {
      1,    -1,    0.1F,     16777216,  -16777216, 3,     1e-3F,  1e10F,
      0.0F, -0.0F, INFINITY, -INFINITY, NAN,       3e38F, 1e-38F, 1e-45F};
  Buffer buffer = {.name = "edges", .isOutput = false};
  for (float edge : edges) {
    buffer.flag += buffer.words.empty() ? "" : ",";
    kernel::runtime::appendFloat(buffer.flag, edge);
    buffer.words.push_back(std::bit_cast<uint32_t>(edge));
  }
  return buffer;
}

static Buffer makeZeros(StringRef name, uint32_t length,
                        bool hasFloats = false) {
  return {name.str(), formatv("zeros:{0}", length),
          std::vector<uint32_t>(length), /*isOutput=*/true, hasFloats};
}

std::string IntegerKind::getName() const {
  return formatv("{0}int{1}", isSigned ? "" : "u",
                 width == 32 ? "" : std::to_string(width));
}

/// `count` is a multiple of four, so that the elements fill words.
static Buffer makeOthers(StringRef name, IntegerKind kind, uint32_t count,
                         bool isOutput) {
  Buffer buffer = {name.str(),
                   formatv("{0}:{1}", isOutput ? "zeros" : "iota", count),
                   std::vector<uint32_t>(count * kind.width / 32), isOutput};
  for (uint32_t index : llvm::seq(isOutput ? 0 : count))
    buffer.words[index * kind.width / 32] |= index << (index * kind.width % 32);
  return buffer;
}

static Buffer makeRandom(StringRef name, uint64_t seed, uint32_t length) {
  Buffer buffer = {.name = name.str(),
                   .flag = formatv("random:{0}:{1}", length, seed),
                   .isOutput = false};
  for (uint32_t index : llvm::seq(length))
    buffer.words.push_back(kernel::runtime::getRandomBits(seed, index));
  return buffer;
}

/// `count` is a multiple of four.
static Buffer makeRandomBytes(uint64_t seed, uint32_t count) {
  Buffer buffer = makeRandom("bytes", seed, count);
  std::vector<uint32_t> bytes =
      std::exchange(buffer.words, std::vector<uint32_t>(count / 4));
  for (auto [index, bits] : llvm::enumerate(bytes))
    buffer.words[index / 4] |= (bits & 0xff) << index % 4 * 8;
  return buffer;
}

std::vector<Buffer> Sample::getBuffers() const {
  uint32_t length = getInvocationCount();
  Buffer input =
      makeRandom(language == Language::Miri ? "input" : "in", seed,
                 language == Language::Textbook ? bufferLength : inputLength);
  if (language == Language::Textbook)
    return {input, makeRandomBytes(seed, llvm::alignTo(bufferLength, 4)),
            makeZeros("out", bufferLength), makeZeros("sums", sumCount)};
  Buffer scratch = {"scratch", formatv("iota:{0}", length)};
  llvm::append_range(scratch.words, llvm::seq(length));

  if (language == Language::IR)
    return {input, makeEdges(), makeZeros("out", length)};
  if (language == Language::Miri)
    return {input, makeZeros("out", length), scratch,
            makeZeros("sums", sumCount)};
  std::vector<Buffer> buffers = {
      input,
      makeEdges(),
      makeZeros("out", length),
      scratch,
      makeZeros("sums", sumCount),
      makeZeros("reals", 2 * length, /*hasFloats=*/true),
      makeZeros("mail", mailLength * llvm::product_of(groups))};
  if (other) {
    buffers.push_back(makeOthers("others", *other, 124, /*isOutput=*/false));
    buffers.push_back(makeOthers("packed", *other, llvm::alignTo(length, 4),
                                 /*isOutput=*/true));
  }
  return buffers;
}

void kernelfuzz::print(const Statements &statements, unsigned indent,
                       unsigned step, std::string &text) {
  auto append = [&](StringRef lines) {
    text +=
        llvm::join(llvm::split(lines, '\n'), "\n" + std::string(indent, ' '));
  };
  for (const Statement &statement : statements) {
    append("\n" + statement.head);
    print(statement.body, indent + step, step, text);
    append(statement.tail);
    if (llvm::count(statement.head, '(') > llvm::count(statement.head, ')'))
      text += ')';
  }
}

static std::string getCommand(const Sample &sample) {
  std::string command = formatv(
      "kernelc run FILE --groups {0:$[,]} --threads {1:$[,]} --arg n={2}",
      llvm::make_range(sample.groups.begin(), sample.groups.end()),
      llvm::make_range(sample.workgroupSize.begin(),
                       sample.workgroupSize.end()),
      sample.uniform);
  for (const Buffer &buffer : sample.getBuffers()) {
    command += " --arg " + buffer.name + "=" + buffer.flag;
    if (buffer.isOutput)
      command += " --print " + buffer.name;
  }
  return command;
}

/// The parameters, shared variables and variable of the other type, if any.
static std::array<std::string, 3> declareOthers(const Sample &sample) {
  if (!sample.other)
    return {};
  std::string type = sample.other->getName();
  return {formatv("\n              (others (:array :{0}) :storage :read) "
                  "(packed (:array :{0}) :storage :read-write)",
                  type),
          formatv("\n             (slim (:array :{0} (* 2 +width+))) (wide-sum "
                  ":uint64) (wide-top :int64) (real-sums (:array :float 4))",
                  type),
          formatv(" (o ({0} v))", type)};
}

static std::string getClslSource(const Sample &sample) {
  auto [otherBuffers, otherShared, otherVariable] = declareOthers(sample);
  // A kernel that reads no y may be taken to be launched along x alone.
  std::string text = formatv(
      R"(;; {0}
(define-shader-constant +width+ {1})
(define-shader-constant +mail+ {2})

(define-shader-function across ((id :uvec3)) (x id))

(define-shader-function pass-round ((cells (:array :uint)) (value :uint) (from :uint))
  (setf (aref cells (local-invocation-index)) value)
  (barrier)
  (aref cells from))

(define-shader sample (:compute :workgroup-size ({3} {4}))
    (&uniform (n :uint) (in (:array :uint) :storage :read) (edges (:array :float 16) :storage :read)
              (out (:array :uint) :storage :read-write) (scratch (:array :uint) :storage :read-write)
              (sums (:array :uint {5}) :storage :read-write) (reals (:array :float) :storage :read-write)
              (mail (:array :uint) :storage :read-write){8}
     &shared (a (:array :uint +width+)) (b (:array :uint (* 2 +width+))) (cell :uint)
             (grid (:array (:array :uint {3}) {4})) (tally (:array :uint 8)) (ticket :uint)
             (shelf (:array :float +width+)) (note :uint) (flags (:array :uint +mail+)){9})
  (let* ((me (local-invocation-index)) (column {6}) {7}
         (group (+ column (* row (x (num-workgroups)))))
         (base (* group +width+))
         (v (aref in (+ base me))) (w me) (f 0.0) (g 0.0){10}))",
      getCommand(sample), sample.getWidth(), Sample::mailLength,
      sample.workgroupSize[0], sample.workgroupSize[1], Sample::sumCount,
      sample.passesWholeIds ? "(let ((id (workgroup-id))) (across id))"
                            : "(x (workgroup-id))",
      sample.isRead[1] ? "(row (y (workgroup-id))) (rows (y (num-workgroups)))"
                       : "(row (uint 0)) (rows (uint 1))",
      otherBuffers, otherShared, otherVariable);
  print(sample.body, /*indent=*/4, /*step=*/2, text);
  if (sample.other)
    text += "\n    (incf v (uint (mod (uint64 o) 4294967291)))";
  if (sample.hasFloats)
    text += "\n    (setf (aref reals (* 2 (+ base me))) f (aref reals (1+ (* 2 "
            "(+ base me)))) g)";
  return text + "\n    (setf (aref out (+ base me)) (+ v (* 31 w)))))\n";
}

static std::string getTextbookSource(const Sample &sample) {
  std::string text = formatv(
      R"(;; {0}
(define-shader-struct entry (value :uint) (place :uint))
(define-shader sample (:compute :workgroup-size ({1} {2}))
    (&uniform (n :uint) (in (:array :uint) :storage :read) (bytes (:array :int8) :storage :read)
              (out (:array :uint) :storage :read-write) (sums (:array :uint {3}) :storage :read-write){4}{5})
  (let* ((me (local-invocation-index)) (tx (x (local-invocation-id))) (ty (y (local-invocation-id)))
         (left (* {1} (x (workgroup-id)))) (top {6}) (col (+ left tx)) (row (+ top ty))
         (width (* {1} (x (num-workgroups)))) (v (uint 0)) (w (uint 0))))",
      getCommand(sample), sample.workgroupSize[0], sample.workgroupSize[1],
      Sample::sumCount, sample.shared.empty() ? "" : "\n     &shared",
      sample.shared,
      phrase(sample.isRead[1] ? "(* {0} (y (workgroup-id)))" : "(uint 0)",
             sample.workgroupSize[1]));
  print(sample.body, /*indent=*/4, /*step=*/2, text);
  return text + "))\n";
}

/// Numbers the invocations, as far as the kernel tells them apart.
static std::string getMiriPlace(const Sample &sample) {
  StringRef id = sample.passesWholeIds ? "id" : "kernel.block_idx";
  std::string group = "0";
  for (unsigned axis : {2, 1, 0})
    if (sample.isRead[axis])
      group = formatv("({0} * {1} + {2}.{3})", group, sample.groups[axis], id,
                      "xyz"[axis]);
  return formatv("{0}let place = {1} * {2} + kernel.thread_idx.x",
                 sample.passesWholeIds ? "let id = kernel.block_idx\n    " : "",
                 group, sample.getWidth());
}

static std::string getMiriHost(const Sample &sample) {
  std::array<std::string, 3> grid = {"columns", "rows", "layers"};
  for (unsigned axis : llvm::seq(3U))
    if (!sample.isKnownAtRunTime[axis])
      grid[axis] = std::to_string(sample.groups[axis]);
  return formatv(R"(
fn go(columns int, rows int, layers int)
    gpu let input = Array<u32, {0}>()
    gpu var out = Array<u32, {1}>()
    gpu var scratch = Array<u32, {1}>()
    gpu var sums = Array<Atomic<u32>, {2}>()
    sample({3}, input, out, scratch, sums).launch(Dim3({4}), Dim3({5}, 1, 1))

go({6})
)",
                 Sample::inputLength, sample.getInvocationCount(),
                 Sample::sumCount, sample.uniform, llvm::join(grid, ", "),
                 sample.getWidth(),
                 llvm::make_range(sample.groups.begin(), sample.groups.end()));
}

static std::string getMiriSource(const Sample &sample) {
  std::string text = formatv(R"(// {0}
use system.math

fn lowest_bit(bits u32, otherwise u32) u32
    var rest = bits
    for place in 0..6
        if rest & 1 == 1: return place as u32
        rest /= 2
    otherwise

gpu fn sample(n u32, input [u32; {1}], out out [u32; {2}], scratch out [u32; {2}], sums out [Atomic<u32>; {3}])
    shared tile Array<u32, {4}>
    let me = kernel.thread_idx.x as u32
    let zero = n - n
    {5}
    var v = input[place]
    var w = me
    var own = Array<u32, 3>()
    var fuel = 12)",
                             getCommand(sample), Sample::inputLength,
                             sample.getInvocationCount(), Sample::sumCount,
                             sample.getWidth(), getMiriPlace(sample));
  print(sample.body, /*indent=*/4, /*step=*/4, text);
  return text + "\n    out[place] = v + w * 31 + own[1]\n" +
         (sample.isLaunched ? getMiriHost(sample) : "");
}

/// The attributes of `n`, `in` and `out`, which must not change any result.
static std::array<std::string, 3> stateBindings(const Sample &sample) {
  if (!sample.statedOffset)
    return {};
  return {
      formatv(" {{kernel.push_constant, kernel.offset = {0}}",
              *sample.statedOffset),
      " {kernel.binding = 0}",
      R"( {kernel.set = 1, kernel.binding = 5, kernel.overlap_group = "g"})"};
}

static std::string getIRSource(const Sample &sample) {
  auto [ofCount, ofInput, ofOutput] = stateBindings(sample);
  std::string text = formatv(R"(// {0}
kernel.func @sample(%n: !kernel.ref<ui32, uniform, read>{2}, %in: !kernel.ref<array<? x ui32>, storage, read>{3},
                    %edges: !kernel.ref<array<16 x f32>, storage, read>, %out: !kernel.ref<array<? x ui32>, storage>{4})
    workgroup_size [{1}, 1, 1] {{
  %tile = kernel.shared "tile" : <array<{1} x i32>, shared>
  %v = kernel.variable "v" : <i32, private>
  %w = kernel.variable "w" : <i32, private>
  %wide = kernel.variable "wide" : <i64, private>
  %short = kernel.variable "short" : <i16, private>
  %byte = kernel.variable "byte" : <i8, private>
  %bit = kernel.variable "bit" : <i1, private>
  %me = kernel.id local_index
  %place = kernel.id global x
  %count = kernel.load %n[] : <ui32, uniform, read>
  %length = kernel.length %in : <array<? x ui32>, storage, read>
  %zero = kernel.load %in[%length] : <array<? x ui32>, storage, read>
  %first = kernel.load %in[%place] : <array<? x ui32>, storage, read>
  kernel.store %first, %v[] : i32, <i32, private>
  %signed = arith.extsi %first : i32 to i64
  %square = arith.muli %signed, %signed : i64
  kernel.store %square, %wide[] : i64, <i64, private>
  %first.short = arith.trunci %first : i32 to i16
  kernel.store %first.short, %short[] : i16, <i16, private>
  %first.byte = arith.trunci %first : i32 to i8
  kernel.store %first.byte, %byte[] : i8, <i8, private>
  %odd = arith.trunci %first : i32 to i1
  kernel.store %odd, %bit[] : i1, <i1, private>)",
                             getCommand(sample), sample.getWidth(), ofCount,
                             ofInput, ofOutput);
  print(sample.body, /*indent=*/2, /*step=*/2, text);
  return text + R"(
  %last.v = kernel.load %v[] : <i32, private>
  %last.w = kernel.load %w[] : <i32, private>
  %last.wide = kernel.load %wide[] : <i64, private>
  %last.bit = kernel.load %bit[] : <i1, private>
  %prime = arith.constant 4294967291 : i64
  %rest = arith.remui %last.wide, %prime : i64
  %low = arith.trunci %rest : i64 to i32
  %flag = arith.extui %last.bit : i1 to i32
  %c31 = arith.constant 31 : i32
  %scaled = arith.muli %last.w, %c31 : i32
  %words = arith.addi %last.v, %scaled : i32
  %others = arith.xori %low, %flag : i32
  %last.short = kernel.load %short[] : <i16, private>
  %last.byte = kernel.load %byte[] : <i8, private>
  %from.short = arith.extui %last.short : i16 to i32
  %from.byte = arith.extsi %last.byte : i8 to i32
  %narrow = arith.subi %from.short, %from.byte : i32
  %most = arith.addi %words, %others : i32
  %all = arith.addi %most, %narrow : i32
  kernel.store %all, %out[%place] : i32, <array<? x ui32>, storage>
  kernel.return
}
)";
}

StringRef Sample::getFileName() const {
  return language == Language::Miri ? "sample.mi"
         : language == Language::IR ? "sample.mlir"
                                    : "sample.lisp";
}

std::string Sample::getSource() const {
  return language == Language::Miri       ? getMiriSource(*this)
         : language == Language::IR       ? getIRSource(*this)
         : language == Language::Textbook ? getTextbookSource(*this)
                                          : getClslSource(*this);
}
