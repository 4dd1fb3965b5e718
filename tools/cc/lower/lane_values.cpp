#include "lane_values.hpp"

#include "copies.hpp"

namespace cpudev::cc {
using namespace llvm;

Value *LaneValues::base(Value *value) const {
  return isa<Instruction, Argument>(value) ? forms_.find(value)->second.base : value;
}

Value *LaneValues::holds(Value *value) const {
  return shape(value).conditional ? forms_.find(value)->second.holds : builder_.getTrue();
}

Value *LaneValues::vector(Value *value) {
  const Shape known = shape(value);
  if (!known.is_exact()) {
    const Forms &forms = forms_.find(value)->second;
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
  const Forms &forms = forms_.find(value)->second;
  return forms.components.empty() ? builder_.component(forms.vector, index)
                                  : forms.components[index];
}

Instruction *LaneValues::copy_on_bases(const Instruction &instruction) {
  return builder_.Insert(
      copy_with_operands(instruction, [this](Use &operand) { return base(operand); }));
}

} // namespace cpudev::cc
