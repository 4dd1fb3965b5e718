cmake_minimum_required(VERSION 3.20)
project(add_kernels C)

add_library(cpudev::cpudev SHARED IMPORTED)
set_target_properties(cpudev::cpudev PROPERTIES
  IMPORTED_LOCATION "${LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${CHECKOUT}/include")
include("${CHECKOUT}/cmake/CpudevKernels.cmake")

set(arguments SOURCES kernel.cl helper.cl TARGETS x86-64 x86-64-v3 aarch64
  INCLUDE_DIRECTORIES headers COMPILE_DEFINITIONS "SUM=10 + 10" $<0:SUM=0> $<1:THREE=3>
  COMPILE_OPTIONS -Werror)
cpudev_add_kernels(as_files ${arguments} OUTPUT_DIRECTORY out)
cpudev_add_kernels(linked LINKED ${arguments})

add_executable(app app.c)
target_link_libraries(app PRIVATE linked cpudev::cpudev)

add_library(plug_in MODULE app.c)
target_link_libraries(plug_in PRIVATE linked cpudev::cpudev)
