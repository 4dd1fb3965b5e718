// The built-ins whose bodies are generated: those that differ only in types, and so would fill the
// library with thousands of overloads. Each generate_*.cpp has one family of them.
#pragma once

#include "builtins/library.hpp"
#include "ir/builtin.hpp"
#include "ir/types.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// Writes the body of one overload.
struct Definition : llvm::IRBuilder<> {
  Definition(llvm::Function &declaration, const Overload &described, Library &functions)
      : IRBuilder(llvm::BasicBlock::Create(declaration.getContext(), "", &declaration)),
        function(declaration), overload(described), library(functions) {}

  bool is(llvm::StringRef name, unsigned arity) const {
    return overload.name == name && function.arg_size() == arity;
  }

  const BuiltinType &parameter(unsigned index) const { return overload.parameters[index]; }
  llvm::Value *argument(unsigned index) const { return function.getArg(index); }
  llvm::Type *result_type() const { return function.getReturnType(); }

  llvm::Function &function;
  const Overload &overload;
  Library &library;
};

// The families. Each gives the result, or any value if the function has none. It gives null, and
// writes nothing, unless the name, the parameters and the result all fit: a program may declare an
// overload of its own, and leave it undefined.
llvm::Value *generate_address_space(Definition &body);
llvm::Value *generate_async_copy(Definition &body);
llvm::Value *generate_atomic(Definition &body);
llvm::Value *generate_bit_field(Definition &body);
llvm::Value *generate_conversion(Definition &body);
llvm::Value *generate_dot_product(Definition &body);
llvm::Value *generate_elementwise(Definition &body);
llvm::Value *generate_image(Definition &body);
llvm::Value *generate_selection(Definition &body);
llvm::Value *generate_sub_group(Definition &body);
llvm::Value *generate_through_float(Definition &body);
llvm::Value *generate_vector_access(Definition &body);
llvm::Value *generate_work_group(Definition &body);

// What the families share.

/// Defines `function`, or finds it in the library. False if no built-in fits it.
bool define_builtin(llvm::Function &function, Library &library);

/// The scalar or vector of `element` that has as many elements as `shape`.
inline llvm::Type *shaped_like(const llvm::Type *shape, llvm::Type *element) {
  return shape->isVectorTy() ? llvm::FixedVectorType::get(element, element_count(shape)) : element;
}

/// Applies a scalar function of the library to each of `count` elements. A scalar argument serves
/// them all, and a pointer gets a vector.
llvm::Value *apply_elementwise(Definition &body, const llvm::Function &scalar,
                               llvm::ArrayRef<llvm::Value *> arguments, unsigned count);

/// Intel's block read or write of an image. `lane` builds the work-item's place in its sub-group.
llvm::Value *access_image_block(Definition &body, bool writes,
                                llvm::function_ref<llvm::Value *()> lane);

enum class Rounding { unstated, nearest, toward_zero, upward, downward };

/// Removes a suffix such as _rtz.
Rounding take_rounding(llvm::StringRef &name);

/// The bits of the halves that stand for floats or doubles.
llvm::Value *round_to_half(Definition &body, llvm::Value *value, Rounding rounding);
llvm::Value *half_to_float(Definition &body, llvm::Value *bits);

} // namespace cpudev::compiler
