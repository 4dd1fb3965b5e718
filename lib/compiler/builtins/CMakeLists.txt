set(library ${CMAKE_CURRENT_SOURCE_DIR}/library)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/builtins.bc)
# Bitcode records the path of its main file, which would tie cpudev-cc to the checkout's place.
add_custom_command(OUTPUT ${bitcode}
  COMMAND ${CPUDEV_CLANG} @${library}/flags.txt -include ${library}/library.cl /dev/null
          -o ${bitcode} -MD -MF ${bitcode}.d
  DEPENDS library/flags.txt library/library.cl
  DEPFILE ${bitcode}.d
  VERBATIM)
add_custom_command(OUTPUT bitcode.c
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/embed.sh ${bitcode} bitcode.c
  DEPENDS embed.sh ${bitcode}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cpudev_cc_builtins STATIC ${sources} bitcode.c)
target_include_directories(cpudev_cc_builtins PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cpudev_cc_builtins PRIVATE cpudev_cc_llvm)
# Nearly all the time of compiling these small files goes on LLVM's headers.
set_target_properties(cpudev_cc_builtins PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_builtins)
