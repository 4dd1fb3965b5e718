// Replaces the generic pointers of one function with pointers in a named address space.
//
// How it works. A cast to a generic pointer has the space of its operand. Offsets, phis and selects
// have the space that all their operands share, where null agrees with any. Each such instruction
// gets its space's type, and so do the accesses, comparisons and casts that use it. A question for
// its space becomes a constant. Any other user gets a cast back to a generic pointer. LLVM's own
// inference would leave volatile accesses, and phis that can be null.
//
// Why it is correct. A pointer has the same bits in every space, null included. A value gets a
// space only if each of its sources is null or was a pointer in that space.
//
// Cost. Linear in the function: a value's space changes at most twice.
#pragma once

#include "ir/address_space.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

bool is_generic_pointer(const llvm::Value &value);

/// Where each generic pointer of a function points.
class PointerSpaces {
public:
  /// The space of null and of undefined pointers.
  static constexpr unsigned any_space = ~0U;

  static unsigned join(unsigned one, unsigned other);

  /// Gives the space of a call's result, from what is known of its arguments so far.
  using CallRule = llvm::function_ref<unsigned(const llvm::CallInst &, const PointerSpaces &)>;

  /// `parameters` has a space for each parameter, or is empty if none is known.
  explicit PointerSpaces(const llvm::Function &function, llvm::ArrayRef<unsigned> parameters = {},
                         CallRule of_call = nullptr);

  /// For a generic pointer. It is `generic_memory` if the space is unknown.
  unsigned of(const llvm::Value *pointer) const;

private:
  unsigned derive(const llvm::Instruction &pointer, CallRule of_call) const;

  llvm::DenseMap<const llvm::Value *, unsigned> spaces_;
};

/// Returns whether it has changed anything.
bool infer_address_spaces(llvm::Function &function);

} // namespace cpudev::compiler
