// Address decomposition: writes the address of a load or store as a root pointer, a sum of scaled
// values and a constant. Two accesses that differ only in the constant lie that far apart.
//
// How it works. It collects the offsets of a chain of getelementptrs, and splits each index that is
// a sum. So `a[i + 1]` becomes `a + 4 * i + 4`.
//
// Why it is correct. A 64-bit sum wraps as addresses do. A narrower sum is split only if `nsw`,
// `nuw` or `disjoint` says that it does not wrap before it is extended. An item in which the flag
// is wrong has a poison address, and may not make the access. So the result holds for each item
// that makes it, and says nothing about inactive lanes.
//
// Cost. Linear in the length of the chain. Sums are split to a depth of four.
#pragma once

#include <llvm/IR/Instruction.h>

#include <compare>
#include <optional>
#include <vector>

namespace cpudev::compiler {

/// A part of an address: `value`, extended by that opcode unless it is zero, times `scale`.
struct AddressTerm {
  llvm::Value *value;
  unsigned extension;
  int64_t scale;

  auto operator<=>(const AddressTerm &) const = default;
};

/// What accesses of one kind have in common if they lie a constant distance apart.
struct SymbolicAddress {
  llvm::Value *root = nullptr;
  std::vector<AddressTerm> terms;
  llvm::Type *element = nullptr;
  bool is_store = false;

  auto operator<=>(const SymbolicAddress &) const = default;
};

/// The symbolic part, and the constant in bytes. Nothing if the distances are too large to work
/// with.
std::optional<std::pair<SymbolicAddress, int64_t>> decompose_address(llvm::Instruction &access);

} // namespace cpudev::compiler
