find_file(CPUDEV_LIBCLC nvptx64--.bc PATHS /usr/lib/clc REQUIRED)

add_library(cpudev_cc_builtins STATIC bitcode.cpp link.cpp sleef.cpp)
target_link_libraries(cpudev_cc_builtins PRIVATE cpudev_cc_llvm)
set_source_files_properties(bitcode.cpp PROPERTIES
  COMPILE_DEFINITIONS CPUDEV_BUILTINS_BITCODE="${CPUDEV_LIBCLC}")
