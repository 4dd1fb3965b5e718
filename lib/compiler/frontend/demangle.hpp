// Reads the symbols that Clang gives to overloaded functions.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cpudev::compiler {

bool is_mangled(llvm::StringRef symbol);

/// How the symbols of all the overloads of `name` start.
std::string mangled_prefix(llvm::StringRef name);

/// Spells the function as OpenCL C does: `_Z5fractDv4_fPU3AS1S_` is "fract(float4, global
/// float4*)". Any other symbol comes back unchanged.
std::string readable_name(llvm::StringRef symbol);

} // namespace cpudev::compiler
