# A user's project whose own flags ask for this machine's instructions and for link-time
# optimisation, and whose settings move and rename libraries. Each variant must still be for exactly
# its target, and in its place.
cmake_minimum_required(VERSION 3.20)
project(user_flags C CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../../..)
add_library(cpudev::cpudev SHARED IMPORTED)
set_target_properties(cpudev::cpudev PROPERTIES
  IMPORTED_LOCATION "${LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES ${root}/include)
include(${root}/cmake/CpudevKernels.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(CMAKE_C_FLAGS "-march=native -mavx2 -mfma -mbmi2 -mpopcnt -flto")
set(CMAKE_CXX_FLAGS ${CMAKE_C_FLAGS})
set(CMAKE_BUILD_TYPE Odd)
set(CMAKE_ODD_POSTFIX _odd)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY_ODD ${CMAKE_BINARY_DIR}/elsewhere)
add_link_options(LINKER:--gc-sections)
include(../variants.cmake)

add_executable(test_variants ../variants.c ../support.c ../../../harness/harness.c)
target_include_directories(test_variants PRIVATE ../../..)
target_compile_definitions(test_variants PRIVATE
  _GNU_SOURCE BUILD_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}" ${variant_definitions})
target_compile_options(test_variants PRIVATE -mno-avx -mno-bmi2)
target_link_libraries(test_variants PRIVATE cpudev::cpudev PkgConfig::CMOCKA linked_c linked_cxx)
add_dependencies(test_variants variants)
