#include "vectorize/lane_values.hpp"

#include "ir/cloning.hpp"

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

const Forms &LaneValues::forms_of(const Value *value) const {
  const auto found = forms_.find(value);
  assert(found != forms_.end() && "a value is widened before its users");
  return found->second;
}

Value *LaneValues::base(Value *value) const {
  assert(shape(value).is_strided());
  return isa<Instruction, Argument>(value) ? forms_of(value).base : value;
}

Value *LaneValues::holds(Value *value) const {
  assert(shape(value).is_strided());
  return shape(value).conditional ? forms_of(value).holds : builder_.getTrue();
}

Value *LaneValues::vector(Value *value) {
  const Shape known = shape(value);
  if (!known.is_exact()) {
    const Forms &forms = forms_of(value);
    return forms.vector ? forms.vector : builder_.interleave(forms.components);
  }
  if (known.stride == 0) {
    return builder_.splat(base(value));
  }
  if (value->getType()->isPointerTy()) {
    return builder_.CreateGEP(builder_.getInt8Ty(), base(value),
                              builder_.steps(builder_.getInt64Ty(), known.stride));
  }
  return builder_.CreateAdd(builder_.splat(base(value)),
                            builder_.steps(value->getType(), known.stride));
}

Value *LaneValues::component(Value *value, unsigned index) {
  if (!value->getType()->isVectorTy()) {
    return vector(value);
  }
  if (shape(value).is_uniform()) {
    return builder_.splat(builder_.CreateExtractElement(base(value), index));
  }
  const Forms &forms = forms_of(value);
  return forms.components.empty() ? builder_.component(forms.vector, index)
                                  : forms.components[index];
}

Instruction *LaneValues::copy_on_bases(const Instruction &instruction) {
  return builder_.Insert(
      copy_with_operands(instruction, [this](Use &operand) { return base(operand); }));
}

} // namespace cpudev::compiler
