# The binding promises C++17, and silence under the warnings that its users turn on.
set(CMAKE_CXX_STANDARD 17)
set(headers ${PROJECT_SOURCE_DIR}/include)

cpudev_add_kernels(cpp_shared kernels.c TARGETS native_cpu)
cpudev_add_kernels(cpp_linked LINKED kernels.c TARGETS native_cpu)

# Lists the tags that the headers define, so that a new one is tested without being named here.
function(list_tags output)
  set(text "")
  foreach(header IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(STRINGS ${header} lines REGEX "^(namespace [a-z_]*info|using [a-z0-9_]+ =|template <int Rank)")
    set(arguments "")
    foreach(line IN LISTS lines)
      if(line MATCHES "^namespace ([a-z_]+)")
        set(space ${CMAKE_MATCH_1})
      elseif(line MATCHES "^template")
        set(arguments "<3>")
      elseif(line MATCHES "^using ([a-z0-9_]+)" AND NOT CMAKE_MATCH_1 STREQUAL query)
        string(APPEND text "TAG(${space}, ${CMAKE_MATCH_1}${arguments})\n")
        set(arguments "")
      endif()
    endforeach()
  endforeach()
  file(GENERATE OUTPUT ${output} CONTENT "${text}")
endfunction()
file(GLOB tag_headers CONFIGURE_DEPENDS ${headers}/cpudev/cpp/*_info*.hpp)
list_tags(${CMAKE_CURRENT_BINARY_DIR}/tags.inc ${tag_headers})

cpudev_add_test(cpp_queries SOURCES queries.cpp)
target_include_directories(test_cpp_queries PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

cpudev_add_test(cpp_work SOURCES work.cpp)

cpudev_add_test(cpp_launches SOURCES launches.cpp LIBRARIES cpp_linked)
add_dependencies(test_cpp_launches cpp_shared)
target_compile_definitions(test_cpp_launches PRIVATE
  STEM="$<TARGET_PROPERTY:cpp_shared,CPUDEV_STEM>")

# The quick start is the manual's first block of C++, and the next block is what it prints.
block()
  set(manual ${PROJECT_SOURCE_DIR}/docs/cpp.md)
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
  target_compile_options(test_cpp_quick_start PRIVATE -Wpedantic -Wconversion -Wsign-conversion)
  cpudev_register_test(cpp_quick_start COMMAND test_cpp_quick_start)
  set_tests_properties(cpp_quick_start PROPERTIES PASS_REGULAR_EXPRESSION "^${output}$")
endblock()

cpudev_register_test(cpp_coverage NOT_IN asan tsan aarch64
  COMMAND ${CMAKE_COMMAND} -DHEADERS=${headers}/cpudev -P ${CMAKE_CURRENT_SOURCE_DIR}/Coverage.cmake)

cpudev_register_test(cpp_rejected NOT_IN asan tsan aarch64
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DHEADERS=${headers}
          -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/rejected.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Rejected.cmake)
