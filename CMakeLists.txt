cmake_minimum_required(VERSION 3.25)

include(cmake/ReadVersion.cmake)
project(cpudev VERSION ${CPUDEV_VERSION} LANGUAGES C CXX
        DESCRIPTION "The host CPU as a compute device")

include(GNUInstallDirs)

option(BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CPUDEV_BUILD_TOOLS "Build the cpudev command" ${PROJECT_IS_TOP_LEVEL})
option(CPUDEV_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(CPUDEV_BUILD_BENCHMARKS "Build the benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wshadow)
include(cmake/Sanitizers.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

include(cmake/CpudevKernels.cmake)
add_subdirectory(lib)
include(cmake/Install.cmake)

if(CPUDEV_BUILD_TOOLS AND EXISTS ${PROJECT_SOURCE_DIR}/tools/cli/CMakeLists.txt)
  add_subdirectory(tools/cli)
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
  enable_testing()
  add_subdirectory(tests)
endif()
