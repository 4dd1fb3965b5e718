# Finds LLVM by its files: its CMake packages insist on every tool and library of every project.
set(CPUDEV_BUILD_COMPILER AUTO CACHE STRING "Build cpudev-cc: AUTO, ON or OFF")
set_property(CACHE CPUDEV_BUILD_COMPILER PROPERTY STRINGS AUTO ON OFF)
if(NOT CPUDEV_BUILD_COMPILER)
  return()
endif()

set(CPUDEV_LLVM_ROOT /usr/lib/llvm-19 CACHE PATH "The prefix of LLVM, Clang and lld 19")
set(in_llvm PATHS ${CPUDEV_LLVM_ROOT} PATH_SUFFIXES include lib lib64 NO_DEFAULT_PATH)
find_path(CPUDEV_LLVM_INCLUDE llvm/IR/Module.h ${in_llvm})
find_path(CPUDEV_CLANG_INCLUDE clang/Frontend/CompilerInstance.h ${in_llvm})
find_path(CPUDEV_LLD_INCLUDE lld/Common/Driver.h ${in_llvm})
find_file(CPUDEV_OPENCL_BASE_HEADER clang/19/include/opencl-c-base.h ${in_llvm})
find_library(CPUDEV_LLVM_LIBRARY LLVM-19 ${in_llvm})
find_library(CPUDEV_CLANG_LIBRARY clang-cpp ${in_llvm})
find_library(CPUDEV_LLD_ELF_LIBRARY lldELF ${in_llvm})
find_library(CPUDEV_LLD_COMMON_LIBRARY lldCommon ${in_llvm})
find_program(CPUDEV_CLANG clang PATHS ${CPUDEV_LLVM_ROOT}/bin NO_DEFAULT_PATH)
find_library(CPUDEV_ZLIB_LIBRARY z)
find_library(CPUDEV_ZSTD_LIBRARY zstd)

set(missing "")
macro(needs variable package)
  if(NOT ${variable})
    list(APPEND missing ${package})
  endif()
endmacro()
needs(CPUDEV_LLVM_INCLUDE llvm-19-dev)
needs(CPUDEV_LLVM_LIBRARY llvm-19-dev)
needs(CPUDEV_CLANG_INCLUDE libclang-19-dev)
needs(CPUDEV_CLANG_LIBRARY libclang-cpp19-dev)
needs(CPUDEV_OPENCL_BASE_HEADER libclang-common-19-dev)
needs(CPUDEV_LLD_INCLUDE liblld-19-dev)
needs(CPUDEV_LLD_ELF_LIBRARY liblld-19-dev)
needs(CPUDEV_LLD_COMMON_LIBRARY liblld-19-dev)
needs(CPUDEV_ZLIB_LIBRARY zlib1g-dev)
needs(CPUDEV_ZSTD_LIBRARY libzstd-dev)
needs(CPUDEV_CLANG clang-19)
_cpudev_architecture(C architecture)
if(architecture STREQUAL "native_cpu")
  set(missing "x86-64 or AArch64")
endif()
if(missing)
  list(REMOVE_DUPLICATES missing)
  list(JOIN missing ", " missing)
  if(CPUDEV_BUILD_COMPILER STREQUAL "AUTO")
    message(STATUS "Not building cpudev-cc, which needs ${missing}")
    return()
  endif()
  message(FATAL_ERROR "cpudev-cc needs ${missing}")
endif()

add_library(cpudev_cc_llvm INTERFACE)
target_include_directories(cpudev_cc_llvm SYSTEM INTERFACE
  ${CPUDEV_LLVM_INCLUDE} ${CPUDEV_CLANG_INCLUDE} ${CPUDEV_LLD_INCLUDE})
target_link_libraries(cpudev_cc_llvm INTERFACE ${CPUDEV_LLVM_LIBRARY})

set(library ${CMAKE_CURRENT_SOURCE_DIR}/builtins/library)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/builtins.bc)
# Bitcode records the path of its main file, which would tie cpudev-cc to the checkout's place.
add_custom_command(OUTPUT ${bitcode}
  COMMAND ${CPUDEV_CLANG} @${library}/flags.txt -include ${library}/library.cl /dev/null
          -o ${bitcode} -MD -MF ${bitcode}.d
  DEPENDS ${library}/flags.txt ${library}/library.cl
  DEPFILE ${bitcode}.d
  VERBATIM)
add_custom_command(OUTPUT bitcode.c
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/builtins/embed.sh ${bitcode} bitcode.c
  DEPENDS builtins/embed.sh ${bitcode}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
file(GLOB shared_sources CONFIGURE_DEPENDS ../target/*.cpp ../os/cpu_report.cpp)
add_library(cpudev_compiler STATIC ${sources} ${shared_sources} frontend/base_header.c bitcode.c)
target_include_directories(cpudev_compiler PUBLIC . .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cpudev_compiler PUBLIC
  ${CPUDEV_LLD_ELF_LIBRARY} ${CPUDEV_LLD_COMMON_LIBRARY} ${CPUDEV_CLANG_LIBRARY} cpudev_cc_llvm
  ${CPUDEV_ZLIB_LIBRARY} ${CPUDEV_ZSTD_LIBRARY} Threads::Threads)

set_source_files_properties(frontend/base_header.c PROPERTIES
  COMPILE_DEFINITIONS "OPENCL_BASE_HEADER=\"${CPUDEV_OPENCL_BASE_HEADER}\""
  OBJECT_DEPENDS "${CPUDEV_OPENCL_BASE_HEADER}")

if(CPUDEV_UNITY_BUILD)
  set_target_properties(cpudev_compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" folder "${source}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
else()
  target_precompile_headers(cpudev_compiler PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/precompiled.hpp>")
endif()
