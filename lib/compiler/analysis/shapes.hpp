// Shape analysis: how each value of a function differs between work-items, and so which branches
// diverge. It decides what stays scalar in vector code, and which accesses become gathers. The pass
// print-shapes shows its results.
//
// Terms. A value is uniform if it is the same in all the active lanes, strided if it grows by a
// constant from each lane to the next, and otherwise varying. Uniform is a stride of zero. A stride
// is exact if it always holds, and conditional if it holds only when a check at run time passes.
//
// How it works. The ids on axis 0 have a stride of one, other parameters are uniform, and a private
// variable has the distance between its copies. strides.hpp has the rule for each operation. The
// analysis starts from the assumption that no branch diverges, and derives shapes and divergence
// from each other until neither changes.
//
// Why it is correct. Shapes only get weaker, and the last round confirms each from the final shapes
// of its operands. Beyond the rules for operations, it rests on these:
// - The lanes of an id do not wrap, as the entry forms no vector whose ids pass a multiple of 2^31.
// - A phi has the common shape of its inputs only if all active lanes arrive by one edge. That
//   holds at a loop's header, since the lanes that stay in a loop are all in one iteration. At a
//   divergent join the phi is varying. Loops are in LCSSA form, so this covers every value that
//   leaves a divergent loop.
// - A plain load from a uniform address is uniform, as an item that wrote there would race with the
//   others. An atomic or volatile load is varying. For items that run one after another, so is a
//   load that a lock may guard.
// - A value keeps its stride across a barrier, where the metadata of its load says so. Every item
//   has computed it as a base is computed, so any item can be a vector's first.
//
// Cost. A round is linear in the size of the function. Each shape weakens at most a few times, and
// the rounds needed grow with the longest chain of values that loops carry.
#pragma once

#include "analysis/divergence.hpp"
#include "analysis/speculation.hpp"
#include "analysis/strides.hpp"

#include <llvm/ADT/DenseSet.h>

namespace cpudev::compiler {

/// On a load or an interleaved variable: its value is known to have this stride.
inline constexpr llvm::StringLiteral stride_metadata = "cpudev.stride";
llvm::MDNode *stride_hint(llvm::LLVMContext &context, int64_t stride);

/// The attributes of a subroutine's parameter give its shape. Without any, it is varying.
void state_shape(const Shape &shape, llvm::AttrBuilder &attributes);
Shape stated_shape(llvm::AttributeSet attributes);

/// The work-items whose values a shape compares.
struct ComparedItems {
  static ComparedItems group() { return {.serial = true}; }
  static ComparedItems launch() { return {.serial = true, .all_groups = true}; }
  /// An exact stride across these holds at every width.
  static ComparedItems longest_vector() { return {.lanes = 64, .serial = true}; }

  /// This many neighbours on axis 0, or zero for all the items of a group.
  unsigned lanes = 0;
  /// The code may bail out: see speculation.hpp.
  bool speculate = false;
  /// The items may run one after another, and so find different values behind a lock.
  bool serial = false;
  /// They are of any group.
  bool all_groups = false;
};

/// For an item function, a region or a subroutine, in the form that Passes::Structure gives.
class Shapes {
public:
  Shapes(llvm::Function &function, ComparedItems items);

  Shape of(const llvm::Value *value) const;
  const Derivation &derivation(const llvm::Instruction &instruction) const;
  /// Whether the code bails out when this instruction's check fails.
  bool speculates_on(const llvm::Instruction &instruction) const;
  const Flow &flow() const { return flow_; }

private:
  Shape of_parameter(const llvm::Argument &parameter) const;
  Derivation derive_phi(const llvm::PHINode &phi) const;
  bool is_same_in_sub_group(const llvm::Instruction &instruction) const;
  Derivation derive_any(const llvm::Instruction &instruction) const;
  bool update();

  ComparedItems items_;
  bool is_subroutine_;
  Flow flow_;
  llvm::DenseMap<const llvm::Instruction *, Derivation> derivations_;
  /// Reads that differ from item to item even at one address.
  llvm::DenseSet<const llvm::Instruction *> changing_reads_;
  std::optional<Speculation> speculation_;
};

} // namespace cpudev::compiler
