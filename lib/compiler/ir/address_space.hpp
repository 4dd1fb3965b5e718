// OpenCL's address spaces, as the front end numbers them. On a CPU all are ordinary memory.
#pragma once

namespace cpudev::compiler::space {

inline constexpr unsigned private_memory = 0;
inline constexpr unsigned global_memory = 1;
inline constexpr unsigned constant_memory = 2;
inline constexpr unsigned local_memory = 3;
/// Any of private, global and local memory.
inline constexpr unsigned generic_memory = 4;

} // namespace cpudev::compiler::space
