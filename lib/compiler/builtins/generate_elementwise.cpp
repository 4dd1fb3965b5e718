// The vector overloads of the library's scalar functions.
#include "builtins/generate.hpp"
#include "builtins/widen_function.hpp"
#include "ir/address_space.hpp"
#include "ir/structured_control.hpp"

namespace cpudev::compiler {
namespace {

llvm::Value *call_for_each_element(Definition &body, const llvm::Function &scalar,
                                   llvm::ArrayRef<llvm::Value *> arguments, unsigned count) {
  const auto blank = [&](llvm::Type *element) -> llvm::Value * {
    return llvm::PoisonValue::get(count > 1 ? llvm::FixedVectorType::get(element, count) : element);
  };
  const auto with_element = [&](llvm::Value *vector, llvm::Value *element, unsigned index) {
    return count > 1 ? body.CreateInsertElement(vector, element, index) : element;
  };
  // A scalar function stores a second result through its pointer, which is its last parameter.
  llvm::Type *second_type =
      body.overload.parameters.back().value_type(body.getContext())->getScalarType();
  llvm::Value *slot =
      arguments.back()->getType()->isPointerTy() ? body.CreateAlloca(second_type) : nullptr;
  llvm::Value *result = blank(scalar.getReturnType());
  llvm::Value *second_result = slot != nullptr ? blank(second_type) : nullptr;

  for (unsigned index = 0; index < count; ++index) {
    llvm::SmallVector<llvm::Value *, 3> elements;
    for (llvm::Value *argument : arguments) {
      elements.push_back(argument->getType()->isPointerTy() ? slot
                         : argument->getType()->isVectorTy()
                             ? body.CreateExtractElement(argument, index)
                             : argument);
    }
    result = with_element(result, body.CreateCall(body.library.declare(scalar), elements), index);
    if (slot != nullptr) {
      second_result = with_element(second_result, body.CreateLoad(second_type, slot), index);
    }
  }
  if (slot != nullptr) {
    body.CreateAlignedStore(second_result, arguments.back(),
                            llvm::Align(second_type->getScalarSizeInBits() / 8));
  }
  return result;
}

/// For a long function of a long vector, whose copies would spill registers and take long to build.
llvm::Value *loop_over_elements(Definition &body, const llvm::Function &scalar,
                                llvm::ArrayRef<llvm::Value *> arguments, unsigned count) {
  const auto add_array = [&](llvm::Type *element) {
    return add_variable(body, llvm::ArrayType::get(element, count));
  };
  const auto element_of = [&](llvm::AllocaInst *array, llvm::Value *index) {
    return body.CreateInBoundsGEP(array->getAllocatedType(), array, {body.getInt64(0), index});
  };
  llvm::SmallVector<llvm::AllocaInst *, 3> inputs;
  for (llvm::Value *argument : arguments) {
    llvm::Value *vector =
        argument->getType()->isVectorTy() ? argument : body.CreateVectorSplat(count, argument);
    inputs.push_back(add_array(argument->getType()->getScalarType()));
    for (unsigned index = 0; index < count; ++index) {
      llvm::Value *element = body.CreateExtractElement(vector, index);
      body.CreateStore(element, element_of(inputs.back(), body.getInt64(index)));
    }
  }
  llvm::AllocaInst *outputs = add_array(scalar.getReturnType());
  build_count(body, body.getInt64(count), body.getInt64(1), [&](llvm::Value *index) {
    llvm::SmallVector<llvm::Value *, 3> elements;
    for (llvm::AllocaInst *input : inputs) {
      elements.push_back(body.CreateLoad(input->getAllocatedType()->getArrayElementType(),
                                         element_of(input, index)));
    }
    llvm::Value *element = body.CreateCall(body.library.declare(scalar), elements);
    body.CreateStore(element, element_of(outputs, index));
  });
  llvm::Value *result =
      llvm::PoisonValue::get(llvm::FixedVectorType::get(scalar.getReturnType(), count));
  for (unsigned index = 0; index < count; ++index) {
    llvm::Value *element =
        body.CreateLoad(scalar.getReturnType(), element_of(outputs, body.getInt64(index)));
    result = body.CreateInsertElement(result, element, index);
  }
  return result;
}

/// The same function of `count` elements, with any pointer to private memory.
Overload with_element_count(Overload overload, unsigned count) {
  for (BuiltinType &type : overload.parameters) {
    type.element_count = count;
    if (type.is_pointer()) {
      type.address_space = space::private_memory;
    }
  }
  return overload;
}

bool fits_element_count(const BuiltinType &type, unsigned count) {
  return type.is_pointer()
             ? type.element_count == count && type.address_space != space::constant_memory
             : type.element_count == count || type.element_count == 1;
}

} // namespace

llvm::Value *apply_elementwise(Definition &body, const llvm::Function &scalar,
                               llvm::ArrayRef<llvm::Value *> arguments, unsigned count) {
  // Two elements are quicker to take apart than to test together for a slow path.
  if (count > (scalar.size() == 1 ? 1 : 2) && can_widen(scalar, count, body.library.machine())) {
    return widen_function(body, scalar, arguments, count);
  }
  // LLVM unrolls the loop again if the function is short.
  return count >= 8 && !arguments.back()->getType()->isPointerTy()
             ? loop_over_elements(body, scalar, arguments, count)
             : call_for_each_element(body, scalar, arguments, count);
}

llvm::Value *generate_elementwise(Definition &body) {
  const unsigned count = element_count(body.result_type());
  const llvm::Function *scalar = body.library.find(with_element_count(body.overload, 1));
  // A function whose vector overloads are in the library, such as normalize(), is not elementwise.
  if (scalar == nullptr || scalar->getName() == body.function.getName() ||
      body.library.find(with_element_count(body.overload, 2)) != nullptr ||
      !llvm::all_of(body.overload.parameters,
                    [&](const BuiltinType &type) { return fits_element_count(type, count); })) {
    return nullptr;
  }
  const llvm::StringRef name = body.overload.name;
  const bool is_predicate = name.starts_with("is") || name == "signbit";
  if (is_predicate ? count == 1 || !body.result_type()->isIntOrIntVectorTy()
                   : body.result_type()->getScalarType() != scalar->getReturnType()) {
    return nullptr;
  }

  const llvm::SmallVector<llvm::Value *, 3> arguments(
      llvm::make_pointer_range(body.function.args()));
  llvm::Value *result = apply_elementwise(body, *scalar, arguments, count);
  // In a vector, true is all ones.
  return is_predicate ? body.CreateSExt(body.CreateIsNotNull(result), body.result_type()) : result;
}

} // namespace cpudev::compiler
