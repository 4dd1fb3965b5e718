// The names that cl_khr_fp16 adds: half2 to half16, HALF_MAX, M_PI_H, as_half and the like. A
// program that does not use the extension may have its own, which Clang's header would clash with.
// So a vector type is declared only when Clang has looked for its name in vain, and the macros only
// once the program enables the extension.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace clang {
class LookupResult;
class Preprocessor;
} // namespace clang

namespace cpudev::compiler {

/// Preprocessor lines within which `source` gives the vector types other names.
std::string without_half_vectors(std::string_view source);

/// False if `name` is not that of such a type.
bool declare_half_vector(clang::LookupResult &found, llvm::StringRef name);

/// Call it before Clang's header is read.
void withhold_half_macros(clang::Preprocessor &preprocessor);

} // namespace cpudev::compiler
