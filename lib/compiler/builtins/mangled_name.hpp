// The names that Clang gives to overloaded functions, as far as the built-ins need them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace cpudev::compiler {

/// Such as _Z5clampDv4_fS_S_.
struct MangledName {
  static std::optional<MangledName> parse(llvm::StringRef symbol);

  std::string symbol() const;

  /// The overload with scalars for vectors, and with its pointers to private memory.
  MangledName scalar() const;

  /// The letter of the scalar type that the first parameter is, is made of, or points to.
  char first_element() const;

  /// LLVM's types do not tell.
  bool first_is_signed() const { return llvm::StringRef("csil").contains(first_element()); }

  std::string name;
  std::string parameters;
};

} // namespace cpudev::compiler
