// Lets OpenCL C 3.0 parse blocks and device-side enqueue, so that a function that no kernel calls
// may use them. absent_features.hpp refuses the other uses.
//
// Clang's own switch for the feature would define its macro and `__BLOCKS__`, and take names such
// as `queue_t` from programs. So blocks are turned on only once Clang has set itself up, and each
// name is declared when a program uses it without having declared it.
#pragma once

#include "frontend/builtins_on_use.hpp"

namespace cpudev::compiler {

class EnqueueNames {
public:
  /// Call it before parsing begins.
  static void allow_blocks(clang::Preprocessor &preprocessor, clang::LangOptions &language);

  /// For a use of a name that nothing else has declared. Returns whether it is one of these.
  bool declare(clang::LookupResult &found, clang::IdentifierInfo &name, BuiltinsOnUse &of_clang);

private:
  /// Null if it is no type's name.
  clang::QualType type_named(llvm::StringRef name, clang::ASTContext &types);

  clang::QualType range_type_;
};

} // namespace cpudev::compiler
