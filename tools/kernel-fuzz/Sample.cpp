//===- Sample.cpp - A random kernel, and how it shrinks -------------------===//

#include "Sample.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kernelfuzz;

static void print(const std::vector<Statement> &statements, unsigned indent,
                  unsigned step, std::string &text) {
  for (const Statement &statement : statements) {
    for (llvm::StringRef line : llvm::split(statement.head, '\n'))
      text += "\n" + std::string(indent, ' ') + line.str();
    print(statement.body, indent + step, step, text);
    if (llvm::count(statement.head, '(') > llvm::count(statement.head, ')'))
      text += ')';
  }
}

static std::string getCommand(const Sample &sample) {
  return llvm::formatv(
      "kernelc run FILE --groups {0},{1} --threads {2},{3} --arg n={4} --arg "
      "{5}=random:{6}:{7} "
      "--arg out=zeros:{8} --arg scratch=iota:{8} --arg sums=zeros:{9} --print "
      "out --print scratch --print sums",
      sample.groups[0], sample.groups[1], sample.workgroupSize[0],
      sample.workgroupSize[1], sample.uniform,
      sample.language == Language::Miri ? "input" : "in", Sample::inputLength,
      sample.seed, sample.getInvocationCount(), Sample::sumCount);
}

static std::string getClslSource(const Sample &sample) {
  // A kernel that reads no y may be taken to be launched along x alone.
  std::string text = llvm::formatv(
      R"(;; {0}
(define-shader-constant +width+ {1})

(define-shader-function pass-round ((cells (:array :uint)) (value :uint) (from :uint))
  (setf (aref cells (local-invocation-index)) value)
  (barrier)
  (aref cells from))

(define-shader sample (:compute :workgroup-size ({2} {3}))
    (&uniform (n :uint) (in (:array :uint) :storage :read)
              (out (:array :uint) :storage :read-write)
              (scratch (:array :uint) :storage :read-write)
              (sums (:array :uint {4}) :storage :read-write)
     &shared (a (:array :uint +width+)) (b (:array :uint (* 2 +width+))) (cell :uint)
             (grid (:array (:array :uint {2}) {3})) (tally (:array :uint {4})) (ticket :uint))
  (let* ((me (local-invocation-index))
         (column (x (workgroup-id)))
         (row {5})
         (group (+ column (* row (x (num-workgroups)))))
         (base (* group +width+))
         (v (aref in (+ base me)))
         (w me)))",
      getCommand(sample), sample.getWidth(), sample.workgroupSize[0],
      sample.workgroupSize[1], Sample::sumCount,
      sample.groups[1] > 1 ? "(y (workgroup-id))" : "(uint 0)");
  print(sample.body, /*indent=*/4, /*step=*/2, text);
  return text + "\n    (setf (aref out (+ base me)) (+ v (* 31 w)))))\n";
}

static std::string getMiriSource(const Sample &sample) {
  std::string text = llvm::formatv(R"(// {0}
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
    var v = input[kernel.global_idx.x]
    var w = me
    var own = Array<u32, 3>()
    var fuel = 12)",
                                   getCommand(sample), Sample::inputLength,
                                   sample.getInvocationCount(),
                                   Sample::sumCount, sample.getWidth());
  print(sample.body, /*indent=*/4, /*step=*/4, text);
  return text + "\n    out[kernel.global_idx.x] = v + w * 31 + own[1]\n";
}

std::string Sample::getSource() const {
  return language == Language::Miri ? getMiriSource(*this)
                                    : getClslSource(*this);
}

/// Gives whether anything went. `statements` is a part of `sample`.
static bool shrinkList(Sample &sample, std::vector<Statement> &statements,
                       llvm::function_ref<bool(const Sample &)> stillFails) {
  bool hasShrunk = false;
  for (size_t index = statements.size(); index-- != 0;) {
    std::vector<Statement> before = statements;
    auto tryInstead = [&](const std::vector<Statement> &replacement) {
      statements.insert(statements.erase(statements.begin() + index),
                        replacement.begin(), replacement.end());
      if (stillFails(sample))
        return true;
      statements = before;
      return false;
    };
    const std::vector<Statement> &body = before[index].body;
    hasShrunk |= tryInstead({}) || (!body.empty() && tryInstead(body)) ||
                 shrinkList(sample, statements[index].body, stillFails);
  }
  return hasShrunk;
}

void kernelfuzz::shrink(Sample &sample,
                        llvm::function_ref<bool(const Sample &)> stillFails) {
  while (shrinkList(sample, sample.body, stillFails))
    continue;
  for (uint32_t &count : sample.groups) {
    do
      --count;
    while (count != 0 && stillFails(sample));
    ++count;
  }
}
