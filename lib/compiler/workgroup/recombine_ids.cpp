#include "workgroup/recombine_ids.hpp"

#include "ir/folding_builder.hpp"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct LinearForm {
  /// They wrap as the value's type does.
  SmallVector<uint64_t, 3> multiples;
  Value *rest;
};

class Recombiner {
public:
  Recombiner(Function &item, ArrayRef<Digit> digits) : digits_(digits), builder_(item) {
    for (const auto &[index, digit] : enumerate(digits)) {
      LinearForm form = form_of(builder_.getInt32(0));
      form.multiples[index] = 1;
      forms_[digit.value] = form;
    }
  }

  void visit(Instruction &instruction) {
    if (forms_.contains(&instruction) || !instruction.getType()->isIntegerTy() ||
        instruction.getType()->getIntegerBitWidth() > 64 ||
        none_of(instruction.operand_values(), [&](Value *in) { return forms_.contains(in); })) {
      return;
    }
    builder_.SetInsertPoint(&instruction);
    const std::optional<LinearForm> form = derive(instruction);
    if (!form) {
      return;
    }
    forms_[&instruction] = *form;
    // A sum that finds no more than its operands did keeps its flags.
    const size_t count = combined_digits(&instruction);
    if (all_of(instruction.operand_values(),
               [&](Value *in) { return combined_digits(in) < count; })) {
      replacements_.emplace_back(&instruction, recombined(*form, count));
    }
  }

  void replace() const {
    for (const auto &[instruction, replacement] : replacements_) {
      instruction->replaceAllUsesWith(replacement);
    }
  }

private:
  LinearForm form_of(Value *value) const {
    const auto found = forms_.find(value);
    return found != forms_.end() ? found->second
                                 : LinearForm{SmallVector<uint64_t, 3>(digits_.size()), value};
  }

  LinearForm scaled(LinearForm form, uint64_t factor) {
    for (uint64_t &multiple : form.multiples) {
      multiple *= factor;
    }
    form.rest = builder_.CreateMul(form.rest, ConstantInt::get(form.rest->getType(), factor));
    return form;
  }

  LinearForm sum(LinearForm one, const LinearForm &other) {
    for (auto [multiple, addend] : zip(one.multiples, other.multiples)) {
      multiple += addend;
    }
    one.rest = builder_.CreateAdd(one.rest, other.rest);
    return one;
  }

  std::optional<LinearForm> derive(Instruction &instruction) {
    using namespace PatternMatch;
    Value *left = nullptr;
    Value *right = nullptr;
    uint64_t constant = 0;
    if (match(&instruction, m_AddLike(m_Value(left), m_Value(right)))) {
      return sum(form_of(left), form_of(right));
    }
    if (match(&instruction, m_Sub(m_Value(left), m_Value(right)))) {
      return sum(form_of(left), scaled(form_of(right), -1));
    }
    if (match(&instruction, m_Mul(m_Value(left), m_ConstantInt(constant)))) {
      return scaled(form_of(left), constant);
    }
    if (match(&instruction, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant < 64) {
      return scaled(form_of(left), uint64_t{1} << constant);
    }
    const auto is_left = [&](const Digit &digit) { return digit.value == left; };
    if (match(&instruction, m_Trunc(m_Value(left))) ||
        (match(&instruction, m_ZExtOrSExt(m_Value(left))) && any_of(digits_, is_left))) {
      LinearForm form = form_of(left);
      form.rest = builder_.CreateZExtOrTrunc(form.rest, instruction.getType());
      return form;
    }
    return std::nullopt;
  }

  /// How many of the lowest digits `value` takes in the ratio of their places. One is the least.
  size_t combined_digits(Value *value) const {
    const LinearForm form = form_of(value);
    size_t count = 1;
    while (count < digits_.size() && form.multiples[0] != 0 &&
           form.multiples[count] == form.multiples[0] * digits_[count].place_value) {
      ++count;
    }
    return count;
  }

  Value *recombined(const LinearForm &form, size_t count) {
    Type *type = form.rest->getType();
    Value *result = form.rest;
    for (size_t index = count - 1; index < digits_.size(); ++index) {
      const bool is_number = index == count - 1;
      Value *term = builder_.CreateZExtOrTrunc(
          is_number ? digits_[index].number : digits_[index].value, type);
      result = builder_.CreateAdd(
          result,
          builder_.CreateMul(term, ConstantInt::get(type, form.multiples[is_number ? 0 : index])));
    }
    return result;
  }

  ArrayRef<Digit> digits_;
  FoldingBuilder builder_;
  DenseMap<Value *, LinearForm> forms_;
  SmallVector<std::pair<Instruction *, Value *>> replacements_;
};

} // namespace

void recombine_ids(Function &item, ArrayRef<Digit> digits) {
  if (digits.size() < 2) {
    return;
  }
  Recombiner recombiner(item, digits);
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&item)) {
    for (Instruction &instruction : *block) {
      recombiner.visit(instruction);
    }
  }
  recombiner.replace();
}

} // namespace cpudev::compiler
