// The shape of every value in a function, and the divergence that follows from those.
#pragma once

#include "analysis/divergence.hpp"
#include "analysis/strides.hpp"

#include <llvm/ADT/DenseSet.h>

namespace cpudev::compiler {

/// On a load or an interleaved variable: its value is known to have this stride.
inline constexpr llvm::StringLiteral stride_metadata = "cpudev.stride";
llvm::MDNode *stride_hint(llvm::LLVMContext &context, int64_t stride);

/// The work-items that are compared.
struct Across {
  static Across group() { return {.in_turns = true}; }
  /// An exact stride across these holds at every width.
  static Across longest_vector() { return {.lanes = 64, .in_turns = true}; }

  /// Neighbours on axis 0; zero for all the items of a group.
  unsigned lanes = 0;
  /// The code may give up on a vector, as long as it has had no effect. So a stride that usually
  /// holds can be tested once, and then taken for exact.
  bool speculate = false;
  /// They may run one after another, and so find different values behind a lock.
  bool in_turns = false;
};

/// For an item function or a region, in the form that Passes::Structure gives.
class Shapes {
public:
  Shapes(llvm::Function &function, Across across);

  Shape of(const llvm::Value *value) const;
  const Derivation &derivation(const llvm::Instruction &instruction) const;
  /// Whether the code gives up when this instruction's check fails.
  bool speculates_on(const llvm::Instruction &instruction) const;
  const Flow &flow() const { return flow_; }

private:
  Shape of_parameter(const llvm::Argument &parameter) const;
  Derivation derive_phi(const llvm::PHINode &phi) const;
  Derivation derive_any(const llvm::Instruction &instruction) const;
  bool update();
  void find_steering_values();
  void find_open_instructions();
  bool is_worth_speculating(const llvm::Instruction &instruction, const Derivation &derived) const;

  Across across_;
  Flow flow_;
  llvm::DenseMap<const llvm::Instruction *, Derivation> derivations_;
  /// Reads that differ from item to item even at one address.
  llvm::DenseSet<const llvm::Instruction *> changing_reads_;
  /// Those that addresses and branches depend on.
  llvm::DenseSet<const llvm::Value *> steering_;
  /// Those before which no lane has had an effect.
  llvm::DenseSet<const llvm::Instruction *> open_;
  llvm::DenseSet<const llvm::BasicBlock *> after_loop_;
};

} // namespace cpudev::compiler
