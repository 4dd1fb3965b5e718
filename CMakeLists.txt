cmake_minimum_required(VERSION 3.25)

include(cmake/ReadVersion.cmake)
project(cpudev VERSION ${CPUDEV_VERSION} LANGUAGES C CXX
        DESCRIPTION "The host CPU as a compute device")

include(cmake/Layout.cmake)
include(cmake/Parts.cmake)

cpudev_part(CPUDEV_BUILD_TOOLS "the cpudev command")
cpudev_part(CPUDEV_BUILD_OPENCL "the OpenCL driver")
cpudev_part(CPUDEV_BUILD_DOCS "the HTML manual")
option(CPUDEV_BUILD_STATIC "Also build the static library" OFF)
option(CPUDEV_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(CPUDEV_BUILD_BENCHMARKS "Build the benchmarks" OFF)
if(PROJECT_IS_TOP_LEVEL)
  cpudev_part(BUILD_TESTING "the tests")
else()
  # The cache entry of this name belongs to the outer project.
  set(BUILD_TESTING OFF)
endif()

# A level of optimisation in the user's own flags stands.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The build folder's name would otherwise reach the installed programs, through their build ids.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
add_compile_options(-Wall -Wextra -Wshadow)
include(cmake/Sanitizers.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Modules.cmake)

include(cmake/CpudevKernels.cmake)
add_subdirectory(lib)
include(cmake/Install.cmake)

# CPUDEV_BUILD_TOOLS=OFF leaves out the compiler too, unless it is asked for by name.
if(CPUDEV_BUILD_TOOLS OR CPUDEV_BUILD_COMPILER)
  add_subdirectory(lib/compiler)
endif()
if(TARGET cpudev_compiler)
  add_subdirectory(tools/cpudev-cc)
  add_subdirectory(tools/cpudev-opt EXCLUDE_FROM_ALL)
endif()

if(CPUDEV_BUILD_TOOLS)
  find_package(CLI11 2.1 QUIET)
  find_package(fmt 9 QUIET)
  find_package(nlohmann_json 3.11 QUIET)
  cpudev_part_needs(CPUDEV_BUILD_TOOLS
    "CLI11 2.1" CLI11_FOUND "fmt 9" fmt_FOUND "nlohmann-json 3.11" nlohmann_json_FOUND)
endif()
if(CPUDEV_BUILD_TOOLS)
  add_subdirectory(tools/cpudev)
endif()
add_subdirectory(tools/help)

if(CPUDEV_BUILD_OPENCL)
  add_subdirectory(bindings/opencl)
endif()
if(CPUDEV_BUILD_DOCS)
  add_subdirectory(docs)
endif()
if(CPUDEV_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CPUDEV_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(CPUDEV_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(BUILD_TESTING)
  pkg_check_modules(CMOCKA QUIET cmocka)
  cpudev_part_needs(BUILD_TESTING cmocka CMOCKA_FOUND)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
