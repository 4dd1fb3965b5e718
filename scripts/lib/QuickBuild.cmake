# Makes a build from scratch cheap, for the stages of the tests and linters. They name this file in
# CMAKE_PROJECT_cpudev_INCLUDE, and the library's own options in CPUDEV_LIBRARY_OPTIONS.

# Optimising the C++ of tests and tools takes longer than running it. A target can ask for more.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
set(CPUDEV_UNITY_BUILD ON CACHE BOOL "" FORCE)
# LLVM's archives would call our unoptimised copies of its inline functions.
set(CPUDEV_STATIC_LLVM OFF CACHE BOOL "" FORCE)

function(targets_below directory out)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    targets_below("${child}" more)
    list(APPEND targets ${more})
  endforeach()
  set(${out} ${targets} PARENT_SCOPE)
endfunction()

# Compiles the target's C++ sources as one file, which parses their headers and instantiates their
# templates once.
function(gather_sources target)
  get_target_property(directory ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}")
    # Clang's analyzer follows the sources that a file includes only if it is named like this.
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
                                PROPERTIES UNITY_GROUP UnifiedSource)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  endforeach()
endfunction()

# The C++ tests are small programs that include the same headers.
function(precompile_test_headers tests)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(test_headers OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
  target_link_libraries(test_headers PRIVATE cpudev_dispatch_harness)
  target_precompile_headers(test_headers
    PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/common_headers.hpp")
  foreach(test IN LISTS tests)
    target_precompile_headers(${test} REUSE_FROM test_headers)
  endforeach()
endfunction()

function(make_targets_quick)
  separate_arguments(options UNIX_COMMAND "${CPUDEV_LIBRARY_OPTIONS}")
  target_compile_options(cpudev_base PRIVATE ${options})
  target_compile_options(cpudev_objects PRIVATE ${options})

  targets_below("${PROJECT_SOURCE_DIR}" targets)
  set(dispatch_tests "")
  foreach(target IN LISTS targets)
    get_target_property(directory ${target} SOURCE_DIR)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    file(RELATIVE_PATH directory "${PROJECT_SOURCE_DIR}" "${directory}")
    if(directory MATCHES "^(lib|tools|bindings)(/|$)")
      gather_sources(${target})
    elseif(cpudev_dispatch_harness IN_LIST libraries)
      list(APPEND dispatch_tests ${target})
    endif()
  endforeach()
  if(dispatch_tests)
    precompile_test_headers("${dispatch_tests}")
    # It holds the tests' long loops.
    target_compile_options(cpudev_dispatch_harness PRIVATE -O1)
  endif()
endfunction()

cmake_language(DEFER CALL make_targets_quick)
