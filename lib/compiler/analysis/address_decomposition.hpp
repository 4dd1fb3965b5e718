// Where a load or store goes, in a form that shows which lie a constant distance apart.
#pragma once

#include <llvm/IR/Instruction.h>

#include <compare>
#include <optional>
#include <vector>

namespace cpudev::compiler {

/// A part of an address: `value`, extended by that opcode unless it is zero, times `scale`.
struct Term {
  llvm::Value *value;
  unsigned extension;
  int64_t scale;

  auto operator<=>(const Term &) const = default;
};

/// What accesses of one kind have in common if they lie a constant distance apart.
struct SymbolicAddress {
  llvm::Value *root = nullptr;
  std::vector<Term> terms;
  llvm::Type *element = nullptr;
  bool is_store = false;

  auto operator<=>(const SymbolicAddress &) const = default;
};

/// The place, and the bytes past it. Nothing if the distances are too large to work with.
std::optional<std::pair<SymbolicAddress, int64_t>> decompose_address(llvm::Instruction &access);

} // namespace cpudev::compiler
