//===- Sample.cpp - A random kernel, and how it shrinks -------------------===//

#include "Sample.h"

#include "llvm/Support/FormatVariadic.h"

using namespace kernelfuzz;

static void print(const std::vector<Statement> &statements, unsigned indent,
                  std::string &text) {
  for (const Statement &statement : statements) {
    text += "\n" + std::string(indent, ' ') + statement.head;
    print(statement.body, indent + 2, text);
    if (llvm::count(statement.head, '(') > llvm::count(statement.head, ')'))
      text += ')';
  }
}

std::string Sample::getSource() const {
  std::string text = llvm::formatv(
      R"(;; kernelc run FILE --groups {0},{9} --arg n={1} --arg in=random:{2}:{3} --arg out=zeros:{4} --arg scratch=iota:{4} --arg sums=zeros:{5} --print out --print scratch --print sums
(define-shader-constant +width+ {6})

(define-shader-function pass-round ((cells (:array :uint)) (value :uint) (from :uint))
  (setf (aref cells (local-invocation-index)) value)
  (barrier)
  (aref cells from))

(define-shader sample (:compute :workgroup-size ({7} {8}))
    (&uniform (n :uint) (in (:array :uint) :storage :read)
              (out (:array :uint) :storage :read-write)
              (scratch (:array :uint) :storage :read-write)
              (sums (:array :uint {5}) :storage :read-write)
     &shared (a (:array :uint +width+)) (b (:array :uint (* 2 +width+)))
             (grid (:array (:array :uint {7}) {8})) (tally (:array :uint {5})) (cell :uint))
  (let* ((me (local-invocation-index))
         (column (x (workgroup-id)))
         (row {10})
         (group (+ column (* row (x (num-workgroups)))))
         (base (* group +width+))
         (v (aref in (+ base me)))
         (w me)))",
      groups[0], uniform, inputLength, seed, getInvocationCount(), sumCount,
      getWidth(), workgroupSize[0], workgroupSize[1], groups[1],
      groups[1] > 1 ? "(y (workgroup-id))" : "(uint 0)");
  print(body, 4, text);
  return text + "\n    (setf (aref out (+ base me)) (+ v (* 31 w)))))\n";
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
