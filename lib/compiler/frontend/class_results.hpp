// Repairs the calls whose result initialises a member or a program-scope variable in C++.
//
// A function returns a class through a pointer to private memory, but Clang passes it the address
// of the object in whatever space that has. Such a call gets a private temporary, which is then
// copied. C++ allows that for a class that is trivially copyable. Any other is reported as an
// error.
#pragma once

#include <clang/CodeGen/ModuleBuilder.h>

namespace cpudev::compiler {

void return_classes_in_private_memory(clang::CodeGenerator &generator);

} // namespace cpudev::compiler
