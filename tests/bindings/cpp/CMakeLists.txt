# The binding promises C++17, and silence under the warnings that its users turn on.
set(CMAKE_CXX_STANDARD 17)
set(headers ${PROJECT_SOURCE_DIR}/include)

cpudev_add_kernels(cpp_shared kernels.c TARGETS native_cpu)
cpudev_add_kernels(cpp_linked LINKED kernels.c TARGETS native_cpu)

file(GLOB tag_headers CONFIGURE_DEPENDS ${headers}/cpudev/cpp/*_info*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tags.awk ${tag_headers})
execute_process(COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/tags.awk ${tag_headers}
                OUTPUT_VARIABLE tags COMMAND_ERROR_IS_FATAL ANY)
file(GENERATE OUTPUT tags.inc CONTENT "${tags}")

cpudev_add_test(cpp_queries SOURCES queries.cpp)
target_include_directories(test_cpp_queries PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

cpudev_add_test(cpp_work SOURCES work.cpp)

cpudev_add_test(cpp_launches SOURCES launches.cpp LIBRARIES cpp_linked)
add_dependencies(test_cpp_launches cpp_shared)
target_compile_definitions(test_cpp_launches PRIVATE
  STEM="$<TARGET_PROPERTY:cpp_shared,CPUDEV_STEM>")

# The quick start is the manual's first block of C++, and the next block is what it prints.
block()
  set(manual ${PROJECT_SOURCE_DIR}/docs/guide/cpp.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
  file(READ ${manual} text)
  if(NOT text MATCHES "```cpp\n([^`]*)```[^`]*```sh\n[^`]*```[^`]*```text\n([^`]*)```")
    message(FATAL_ERROR "${manual} has no quick start")
  endif()
  set(program "${CMAKE_MATCH_1}")
  string(REGEX REPLACE "[][().*+?^$|\\]" "\\\\\\0" output "${CMAKE_MATCH_2}")
  file(CONFIGURE OUTPUT quick_start.cpp CONTENT "@program@" @ONLY)
  add_executable(test_cpp_quick_start ${CMAKE_CURRENT_BINARY_DIR}/quick_start.cpp)
  target_link_libraries(test_cpp_quick_start PRIVATE cpudev)
  target_compile_options(test_cpp_quick_start PRIVATE -O2 -Wpedantic -Wsign-conversion)
  # Its loop takes the 64-bit index as a size_t.
  if(CMAKE_SIZEOF_VOID_P EQUAL 8)
    target_compile_options(test_cpp_quick_start PRIVATE -Wconversion)
  endif()
  cpudev_register_test(cpp_quick_start COMMAND test_cpp_quick_start)
  set_tests_properties(cpp_quick_start PROPERTIES PASS_REGULAR_EXPRESSION "^${output}$")
endblock()

cpudev_register_test(cpp_coverage NOT_IN asan tsan aarch64 i386
  COMMAND ${CMAKE_COMMAND} -DHEADERS=${headers}/cpudev -P ${CMAKE_CURRENT_SOURCE_DIR}/Coverage.cmake)

cpudev_register_test(cpp_rejected NOT_IN asan tsan aarch64 i386
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DHEADERS=${headers}
          -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/rejected.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Rejected.cmake)
