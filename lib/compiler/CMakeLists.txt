set(library ${CMAKE_CURRENT_SOURCE_DIR}/builtins/library)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/builtins.bc)
# Bitcode records the path of its main file, which would tie cpudev-cc to the checkout's place.
add_custom_command(OUTPUT ${bitcode}
  COMMAND ${llvm_clang} @${library}/flags.txt -include ${library}/library.cl /dev/null
          -o ${bitcode} -MD -MF ${bitcode}.d
  DEPENDS ${library}/flags.txt ${library}/library.cl
  DEPFILE ${bitcode}.d
  VERBATIM)
add_custom_command(OUTPUT bitcode.c
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/builtins/embed.sh ${bitcode} bitcode.c
  DEPENDS builtins/embed.sh ${bitcode}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_library(cpudev_compiler STATIC ${sources} frontend/base_header.c bitcode.c)
target_include_directories(cpudev_compiler PUBLIC . .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cpudev_compiler PUBLIC cpudev_base cpudev_llvm)

set_source_files_properties(frontend/base_header.c PROPERTIES
  COMPILE_DEFINITIONS "OPENCL_BASE_HEADER=\"${llvm_base_header}\""
  OBJECT_DEPENDS "${llvm_base_header}")

# Most of a source's time goes to LLVM's headers. A debug build is for editing, so it keeps the
# sources apart and recompiles less.
if(CPUDEV_UNITY_BUILD OR NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  cpudev_gather_folders(cpudev_compiler)
else()
  target_precompile_headers(cpudev_compiler PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/precompiled.hpp>")
endif()
