// Building, compiling and linking programs. Each function does all of its work before it returns.
// It leaves the status, the log and the binary in each device's Build, and returns the compiler's
// verdict as an error code. It throws only if it could not begin.
#pragma once

#include "core/compilation.hpp"

#include <span>

namespace cpudev::opencl {

/// Makes an executable of the program's source, or of its binaries.
cl_int run_build(Program &program, const Devices &devices, Compilation &compilation);
/// Makes an object of the program's source.
cl_int run_compile(Program &program, const Devices &devices, Compilation &compilation);
/// Links `inputs` into the new `program`, for each of its devices that they have objects for.
cl_int run_link(Program &program, std::span<Program *const> inputs, Compilation &compilation);

} // namespace cpudev::opencl
