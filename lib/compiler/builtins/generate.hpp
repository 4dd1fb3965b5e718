// The built-ins whose bodies are generated: those that differ only in types, and so would fill the
// library with thousands of overloads.
#pragma once

#include "builtins/library.hpp"
#include "builtins/mangled_name.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// Writes the body of one overload.
struct Definition : llvm::IRBuilder<> {
  Definition(llvm::Function &declaration, MangledName mangled, Library &functions)
      : IRBuilder(llvm::BasicBlock::Create(declaration.getContext(), "", &declaration)),
        function(declaration), overload(std::move(mangled)), library(functions) {}

  bool is(llvm::StringRef name, unsigned arity) const {
    return overload.name == name && function.arg_size() == arity;
  }

  llvm::Value *argument(unsigned index) const { return function.getArg(index); }
  llvm::Type *result_type() const { return function.getReturnType(); }

  llvm::Function &function;
  MangledName overload;
  Library &library;
};

/// One for a scalar.
inline unsigned lanes_in(const llvm::Type *type) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

/// The scalar or vector of `element` that has as many lanes as `shape`.
inline llvm::Type *shaped_like(const llvm::Type *shape, llvm::Type *element) {
  return shape->isVectorTy() ? llvm::FixedVectorType::get(element, lanes_in(shape)) : element;
}

/// Applies a scalar function of the library in each of `lanes` lanes. A scalar argument serves them
/// all, and a pointer gets a vector.
llvm::Value *apply_elementwise(Definition &body, const llvm::Function &scalar,
                               llvm::ArrayRef<llvm::Value *> arguments, unsigned lanes);

enum class Rounding { unstated, nearest, toward_zero, upward, downward };

/// Removes a suffix such as _rtz.
Rounding take_rounding(llvm::StringRef &name);

/// The bits of the halves that stand for floats or doubles.
llvm::Value *round_to_half(Definition &body, llvm::Value *value, Rounding rounding);
llvm::Value *half_to_float(Definition &body, llvm::Value *bits);

// The families. Each gives null for a function that is not one of its own. Otherwise it gives the
// result, or any value if the function has none.
llvm::Value *define_atomic(Definition &body);
llvm::Value *define_conversion(Definition &body);
llvm::Value *define_elementwise(Definition &body);
llvm::Value *define_selection(Definition &body);
llvm::Value *define_transfer(Definition &body);

/// Replaces each call, since a variadic function can be neither inlined nor vectorized.
void expand_printf(llvm::Function &printf, Library &library);

/// Removes what holds an event, which says nothing and has a type that no back end knows.
void remove_events(llvm::Module &module);

} // namespace cpudev::compiler
