find_package(OpenMP REQUIRED COMPONENTS C)
find_library(PTHREADPOOL_LIBRARY pthreadpool REQUIRED)
find_package(OpenCL REQUIRED)
pkg_check_modules(TBB REQUIRED IMPORTED_TARGET ${CPUDEV_TBB_MODULE})

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
include_directories(. ${PROJECT_SOURCE_DIR}/include)
add_compile_definitions(_GNU_SOURCE)
# Where a short loop falls within a cache line can change its speed by half.
add_compile_options(-falign-functions=64 -falign-loops=64)

add_library(bench_harness STATIC harness/measure.c harness/process.c)
target_link_libraries(bench_harness PUBLIC Threads::Threads m)

add_library(bench_axpby STATIC harness/axpby.c)
target_compile_options(bench_axpby PRIVATE -march=native)
target_link_libraries(bench_axpby PUBLIC bench_harness)

add_library(bench_commands STATIC harness/commands.c)
target_link_libraries(bench_commands PUBLIC bench_axpby cpudev::cpudev)

add_library(bench_opencl STATIC opencl/client.c)
target_link_libraries(bench_opencl PUBLIC bench_harness OpenCL::OpenCL)

function(add_runtime name source)
  add_library(bench_runtime_${name} STATIC runtimes/${source})
  target_link_libraries(bench_runtime_${name} PUBLIC bench_harness ${ARGN})
endfunction()

set(runtimes serial cpudev openmp pthreadpool tbb_auto tbb_static)
add_runtime(serial serial.c)
add_runtime(cpudev cpudev.c cpudev::cpudev)
add_runtime(openmp openmp.c OpenMP::OpenMP_C)
add_runtime(pthreadpool pthreadpool.c ${PTHREADPOOL_LIBRARY})
foreach(kind auto static)
  add_runtime(tbb_${kind} tbb.cpp PkgConfig::TBB)
  target_compile_definitions(bench_runtime_tbb_${kind} PRIVATE PARTITIONER=${kind}_partitioner)
endforeach()

# cpudev_add_benchmark(<name> SOURCES <file>... [LIBRARIES <library>...] [EACH_RUNTIME])
#
# Builds the measuring program <name>, target bench_program_<name>, for the current suite. With
# EACH_RUNTIME, the sources are compiled once and linked as <name>_<runtime> to every runtime.
function(cpudev_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EACH_RUNTIME" "" "SOURCES;LIBRARIES")
  if(arg_EACH_RUNTIME)
    add_library(bench_program_${name} OBJECT ${arg_SOURCES})
    target_link_libraries(bench_program_${name} PUBLIC ${arg_LIBRARIES})
    foreach(runtime IN LISTS runtimes)
      cpudev_add_benchmark(${name}_${runtime}
        LIBRARIES bench_program_${name} bench_runtime_${runtime})
    endforeach()
  else()
    add_executable(bench_program_${name} ${arg_SOURCES})
    set_target_properties(bench_program_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(bench_program_${name} PRIVATE ${arg_LIBRARIES} bench_harness)
    add_dependencies(bench_${suite} bench_program_${name})
  endif()
endfunction()

file(GLOB definitions CONFIGURE_DEPENDS suites/*/suite.py)
foreach(definition IN LISTS definitions)
  cmake_path(GET definition PARENT_PATH directory)
  cmake_path(GET directory FILENAME suite)
  add_custom_target(bench_${suite})
  if(EXISTS "${directory}/CMakeLists.txt")
    add_subdirectory("${directory}")
  endif()
endforeach()
