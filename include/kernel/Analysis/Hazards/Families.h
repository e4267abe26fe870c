//===- Families.h - Ask about many accesses at once -------------*- C++ -*-===//
//
// Accesses that are alike but for constants, or multiples of a size, in their
// indices are a family. Its hull is one made-up access that may touch all that
// they do:
//
//     out[i*3] = a;  out[i*3 + 1] = b;  out[i*3 + 2] = c
//     out[i*3 + t] = ?,  for any t from 0 to 2
//
// If two hulls cannot meet, no two of their members can. So a long run of such
// accesses costs a few questions, not one for each pair.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_HAZARDS_FAMILIES_H
#define KERNEL_ANALYSIS_HAZARDS_FAMILIES_H

#include "kernel/Analysis/Symbolic/Trace.h"

namespace mlir::kernel {

class Families {
public:
  /// Fewer accesses than this are each a family of their own.
  static constexpr size_t leastAccesses = 32;

  struct Family {
    const Step *hull;
    /// Positions among the accesses, in order.
    SmallVector<unsigned, 1> members;
  };

  Families(Terms &terms, ArrayRef<const Step *> accesses);
  Families(const Families &) = delete;

  /// `access` itself if it has no family here.
  const Step &getHull(const Step &access) const;
  /// The families on the memory of `access`, less those that read if it does.
  ArrayRef<const Family *> getRivals(const Step &access) const;

  /// For a hull, those of the families asked so far that may meet it.
  struct Rivals {
    SmallVector<unsigned, 2> families;
    size_t asked = 0;
  };
  /// Serves the searches that have one `mayMeet`.
  using Memo = DenseMap<const Step *, Rivals>;
  using Relation = function_ref<bool(const Step &, const Step &)>;
  using Predicate = function_ref<bool(const Step &)>;

  /// Gives `visit` the accesses to the memory of `first`, from the position
  /// `from` on, until it returns false. Left out are reads if `first` reads,
  /// and each family whose hull fails `mayMeet` with `first` or its `hull`.
  void search(const Step &first, const Step &hull, size_t from, Memo &memo,
              Relation mayMeet, Predicate visit) const;

private:
  struct Memory {
    SmallVector<const Family *> all, writing;
  };

  void addFamily(Terms &terms, ArrayRef<unsigned> members);

  SmallVector<const Step *> accesses;
  std::deque<Step> hulls;
  std::deque<Family> families;
  DenseMap<Value, Memory> memories;
  DenseMap<const Step *, const Step *> hullsByMember;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_HAZARDS_FAMILIES_H
