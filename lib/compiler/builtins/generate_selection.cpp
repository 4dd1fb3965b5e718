// The functions that choose among bits, values or elements.
#include "builtins/generate.hpp"
#include "ir/permutation.hpp"
#include "ir/vector_operations.hpp"

#include <functional>

namespace cpudev::compiler {
namespace {

/// Whether the first `count` parameters all have that type.
bool starts_with_type(const Definition &body, unsigned count, const llvm::Type *type) {
  return llvm::all_of(body.function.getFunctionType()->params().take_front(count),
                      [&](const llvm::Type *each) { return each == type; });
}

/// Whether the last parameter has an integer for each element of the result.
bool ends_with_selector(const Definition &body) {
  const BuiltinType &last = body.overload.parameters.back();
  return last.has_integers() && last.element_count == element_count(body.result_type());
}

llvm::Value *select_bits(Definition &body) {
  llvm::Type *type = body.result_type();
  if (!starts_with_type(body, 3, type)) {
    return nullptr;
  }
  llvm::Type *integers = shaped_like(type, body.getIntNTy(type->getScalarSizeInBits()));
  const auto bits = [&](unsigned index) {
    return body.CreateBitCast(body.argument(index), integers);
  };
  llvm::Value *changes = body.CreateAnd(body.CreateXor(bits(0), bits(1)), bits(2));
  return body.CreateBitCast(body.CreateXor(bits(0), changes), type);
}

llvm::Value *select_values(Definition &body) {
  if (!starts_with_type(body, 2, body.result_type()) || !ends_with_selector(body)) {
    return nullptr;
  }
  llvm::Value *choice = body.argument(2);
  llvm::Value *second =
      choice->getType()->isVectorTy() ? body.CreateIsNeg(choice) : body.CreateIsNotNull(choice);
  return body.CreateSelect(second, body.argument(1), body.argument(0));
}

llvm::Value *test_signs(Definition &body, bool wants_all) {
  if (!body.parameter(0).has_integers() || !body.result_type()->isIntegerTy(32)) {
    return nullptr;
  }
  llvm::Value *value = body.argument(0);
  return body.CreateZExt(wants_all ? body.CreateNot(any_of_mask(body, body.CreateIsNotNeg(value)))
                                   : any_of_mask(body, body.CreateIsNeg(value)),
                         body.result_type());
}

/// `vector`, repeated or cut to `count` elements.
llvm::Value *resized(Definition &body, llvm::Value *vector, unsigned count) {
  const unsigned size = element_count(vector->getType());
  llvm::SmallVector<int> order;
  for (unsigned index = 0; index < count; ++index) {
    order.push_back(static_cast<int>(index % size));
  }
  return count == size ? vector : body.CreateShuffleVector(vector, order);
}

llvm::Value *shuffle_elements(Definition &body, unsigned inputs) {
  llvm::Type *element = body.result_type()->getScalarType();
  const unsigned input_size = element_count(body.argument(0)->getType());
  const unsigned count = element_count(body.result_type());
  if (input_size == 1 || !llvm::isPowerOf2_32(input_size) || count == 1 ||
      !llvm::isPowerOf2_32(count) || !starts_with_type(body, inputs, body.argument(0)->getType()) ||
      body.argument(0)->getType()->getScalarType() != element || !ends_with_selector(body) ||
      body.argument(inputs)->getType()->getScalarSizeInBits() != element->getScalarSizeInBits()) {
    return nullptr;
  }
  const unsigned length = std::max(count, input_size);
  Permutation permutation{input_size, resized(body, body.argument(inputs), length), {}};
  for (unsigned input = 0; input < inputs; ++input) {
    permutation.sources.push_back(resized(body, body.argument(input), length));
  }
  return resized(body, permutation.emit(body), count);
}

} // namespace

llvm::Value *generate_selection(Definition &body) {
  if (!llvm::all_of(body.overload.parameters, std::mem_fn(&BuiltinType::is_number))) {
    return nullptr;
  }
  return body.is("bitselect", 3)  ? select_bits(body)
         : body.is("select", 3)   ? select_values(body)
         : body.is("any", 1)      ? test_signs(body, /*wants_all=*/false)
         : body.is("all", 1)      ? test_signs(body, /*wants_all=*/true)
         : body.is("shuffle", 2)  ? shuffle_elements(body, 1)
         : body.is("shuffle2", 3) ? shuffle_elements(body, 2)
                                  : nullptr;
}

} // namespace cpudev::compiler
