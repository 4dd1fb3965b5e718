#include "analysis/address_decomposition.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned deepest_sum = 4;

AddressTerm term_of(Value *index, int64_t scale) {
  if (!index->getType()->isIntegerTy(64)) {
    return {index, Instruction::SExt, scale};
  }
  if (!isa<SExtInst, ZExtInst>(index)) {
    return {index, 0, scale};
  }
  const auto &extension = *cast<CastInst>(index);
  const bool is_signed = isa<SExtInst>(index) || extension.hasNonNeg();
  return {extension.getOperand(0), is_signed ? Instruction::SExt : Instruction::ZExt, scale};
}

/// Whether the term is a sum that does not wrap before it is extended.
bool is_exact_sum(const AddressTerm &term) {
  using namespace PatternMatch;
  if (term.extension == 0) {
    return match(term.value, m_AddLike(m_Value(), m_Value()));
  }
  return term.extension == Instruction::SExt
             ? match(term.value, m_NSWAddLike(m_Value(), m_Value()))
             : match(term.value, m_NUWAddLike(m_Value(), m_Value()));
}

void add_term(const AddressTerm &term, unsigned depth, SymbolicAddress &address, int64_t &offset) {
  const auto *constant = dyn_cast<ConstantInt>(term.value);
  if (constant && constant->getValue().isSignedIntN(16) &&
      (term.extension != Instruction::ZExt || !constant->isNegative())) {
    offset += constant->getSExtValue() * term.scale;
  } else if (depth < deepest_sum && is_exact_sum(term)) {
    for (Value *part : cast<User>(term.value)->operand_values()) {
      add_term(term.extension == 0 ? term_of(part, term.scale)
                                   : AddressTerm{part, term.extension, term.scale},
               depth + 1, address, offset);
    }
  } else {
    address.terms.push_back(term);
  }
}

} // namespace

std::optional<std::pair<SymbolicAddress, int64_t>> decompose_address(Instruction &access) {
  MapVector<Value *, APInt> indices;
  APInt constant(64, 0);
  SymbolicAddress address{
      getLoadStorePointerOperand(&access), {}, getLoadStoreType(&access), isa<StoreInst>(access)};
  while (auto *step = dyn_cast<GetElementPtrInst>(address.root)) {
    step->collectOffset(access.getDataLayout(), 64, indices, constant);
    address.root = step->getPointerOperand();
  }
  if (!constant.isSignedIntN(32) ||
      !all_of(indices, [](const auto &index) { return index.second.isSignedIntN(32); })) {
    return std::nullopt;
  }
  int64_t offset = constant.getSExtValue();
  for (const auto &[index, scale] : indices) {
    add_term(term_of(index, scale.getSExtValue()), 0, address, offset);
  }
  sort(address.terms);
  return std::pair(std::move(address), offset);
}

} // namespace cpudev::compiler
