// Built-in functions in the neutral form.
//
// A front end declares each built-in that a program calls under a symbol that spells out the
// overload, and link-builtins defines it:
//
//   declare <4 x float> @"cpudev.builtin.clamp(float4, float, float)"(<4 x float>, float, float)
//   declare i32 @"cpudev.builtin.atomic_max(global uint*, uint)"(ptr addrspace(1), i32)
//
// The names and types are those of OpenCL, whatever the source language. They say what LLVM's types
// leave out: signedness, and what a pointer points to. The result's type is the declaration's.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace cpudev::compiler {

inline constexpr llvm::StringLiteral builtin_prefix = "cpudev.builtin.";

/// The one variadic built-in. It takes a format in constant memory, and gives an i32.
inline constexpr llvm::StringLiteral printf_symbol = "cpudev.builtin.printf";

/// What precedes the type that a pointer points to, by the number of its address space.
inline constexpr llvm::StringLiteral address_space_qualifiers[] = {"", "global ", "constant ",
                                                                   "local ", "generic "};

enum class ElementKind : uint8_t {
  Char,
  Short,
  Int,
  Long,
  UChar,
  UShort,
  UInt,
  ULong,
  Half,
  Float,
  Double,
  Event,
  MemoryOrder,
  MemoryScope,
  Sampler,
  Image,
};

/// The type of a built-in's parameter: a scalar, a vector, or a pointer to either.
struct BuiltinType {
  /// Reads a type such as "uint4" or "global atomic_int*". It skips `const`, `volatile` and
  /// an image's access qualifier.
  static std::optional<BuiltinType> parse(llvm::StringRef text);

  bool operator==(const BuiltinType &) const = default;

  bool is_pointer() const { return address_space.has_value(); }
  /// Whether it is a scalar or a vector of numbers, and no pointer.
  bool is_number() const { return !is_pointer() && has_numbers(); }

  // These ask about the elements, also behind a pointer.
  bool has_numbers() const { return element <= ElementKind::Double; }
  bool has_integers() const { return element <= ElementKind::ULong; }
  bool has_signed_integers() const { return element <= ElementKind::Long; }

  /// LLVM's type for the value, or for what the pointer points to.
  llvm::Type *value_type(llvm::LLVMContext &context) const;

  ElementKind element = ElementKind::Int;
  unsigned element_count = 1;
  bool is_atomic = false;
  /// Only a pointer has one.
  std::optional<unsigned> address_space = std::nullopt;
  /// For an image, its row of target::image_types.
  unsigned image_type = 0;
};

/// A built-in's name and the types of its parameters.
struct Overload {
  /// Reads a text such as "clamp(float4, float, float)".
  static std::optional<Overload> parse(llvm::StringRef text);

  /// The overload that `function` is named after, if it has that overload's parameters.
  static std::optional<Overload> of(const llvm::Function &function);

  std::string symbol() const;

  bool has_parameters_of(const llvm::Function &function) const;

  std::string name;
  llvm::SmallVector<BuiltinType, 3> parameters;
};

} // namespace cpudev::compiler
