// Finds the uses of what Clang accepts but the device lacks: pipes, blocks and device-side
// enqueue. Only a use that a kernel reaches fails the build, and that shows only after linking.
#pragma once

#include <string>

namespace clang {
class FunctionDecl;
}

namespace cpudev::compiler {

/// The error for the first such use in the function, with its place. Empty if it has none.
std::string find_absent_feature(const clang::FunctionDecl &function);

} // namespace cpudev::compiler
