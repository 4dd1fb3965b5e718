# A user's project that measures the coverage of optimised, linked variants.
cmake_minimum_required(VERSION 3.20)
project(coverage C)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../../..)
add_library(cpudev::cpudev SHARED IMPORTED)
set_target_properties(cpudev::cpudev PROPERTIES
  IMPORTED_LOCATION "${LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES ${root}/include)
include(${root}/cmake/CpudevKernels.cmake)

add_compile_options(--coverage -Wall -Wextra -Werror)
add_link_options(--coverage LINKER:--gc-sections)
cpudev_add_kernels(counted LINKED kernel.c TARGETS x86-64 x86-64-v3)
add_executable(app app.c)
target_link_libraries(app PRIVATE counted cpudev::cpudev)
