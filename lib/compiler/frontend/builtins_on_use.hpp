// Lets a program in OpenCL C give a built-in's name to a function or variable of its own.
//
// Clang declares a built-in when it first looks for the name, even if it only looks for an earlier
// declaration to compare a new one with. Each extension would then take names away from programs,
// such as `bit_reverse`. So Clang's own lookup is turned off, and is called for uses alone. Once a
// program has declared a name, the lookup ends there. C++ keeps Clang's way, since a qualified
// name comes past no hook.
#pragma once

#include <clang/Sema/Lookup.h>
#include <llvm/ADT/DenseMap.h>

namespace cpudev::compiler {

class BuiltinsOnUse {
public:
  explicit BuiltinsOnUse(clang::LangOptions &language) : language_(language) {}

  /// Call it before parsing begins.
  void withhold(clang::IdentifierTable &identifiers);

  /// For a use of a name that Clang has not found. Returns whether it has found a built-in.
  bool declare(clang::LookupResult &found, clang::IdentifierInfo &name);

private:
  clang::LangOptions &language_;
  /// Clang's numbers for the built-ins that are not in its table of overloads.
  llvm::SmallDenseMap<const clang::IdentifierInfo *, unsigned> numbers_;
};

} // namespace cpudev::compiler
