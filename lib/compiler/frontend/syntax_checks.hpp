// Errors that Clang does not report by itself, and that only the syntax tree shows.
#pragma once

namespace clang {
class ASTContext;
}

namespace cpudev::compiler {

/// Clang reads `(int4)(p)[i]` as `((int4)(p))[i]`, and fills the vector with the pointer's bits.
void refuse_misread_casts(const clang::ASTContext &tree);

} // namespace cpudev::compiler
