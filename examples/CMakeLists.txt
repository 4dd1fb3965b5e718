# This folder also builds on its own, against an installed library.
cmake_minimum_required(VERSION 3.25)
project(cpudev_examples C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(cpudev REQUIRED)
endif()

function(add_example name)
  add_executable(example_${name} ${ARGN})
  target_link_libraries(example_${name} PRIVATE cpudev::cpudev)
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

add_example(query query/query.c)
add_example(reduction reduction/reduction.c)
add_example(pipeline pipeline/pipeline.c)
add_example(stencil stencil/stencil.c)

cpudev_add_kernels(matmul_kernels LINKED SOURCES matmul/kernels.c)
add_example(matmul matmul/matmul.c)
target_link_libraries(example_matmul PRIVATE matmul_kernels)

find_package(PNG QUIET)
if(PNG_FOUND)
  cpudev_add_kernels(blur_kernels LINKED SOURCES blur/kernels.c)
  add_example(blur blur/blur.c blur/image.c blur/reference.c)
  target_link_libraries(example_blur PRIVATE blur_kernels PNG::PNG m)
else()
  message(STATUS "The blur example is left out: libpng is missing")
endif()

set(CPUDEV_BUILD_MPI_EXAMPLE AUTO CACHE STRING "Build the MPI example: AUTO, ON or OFF")
if(CPUDEV_BUILD_MPI_EXAMPLE)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(OPEN_MPI QUIET IMPORTED_TARGET ompi-c)
  string(TOUPPER "${CPUDEV_BUILD_MPI_EXAMPLE}" wanted)
  if(OPEN_MPI_FOUND)
    add_example(heat heat/heat.c)
    target_link_libraries(example_heat PRIVATE PkgConfig::OPEN_MPI m)
  elseif(wanted STREQUAL AUTO)
    message(STATUS "The heat example is left out: Open MPI (libopenmpi-dev) is missing")
  else()
    message(FATAL_ERROR "CPUDEV_BUILD_MPI_EXAMPLE is on, but Open MPI (libopenmpi-dev) is missing")
  endif()
endif()
