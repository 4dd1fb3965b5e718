if(NOT TARGET cpudev_cc OR CMAKE_CROSSCOMPILING)
  set_property(GLOBAL APPEND PROPERTY cpudev_absent_helpers builtins)
  return()
endif()

add_library(cpudev_test_builtins STATIC builds.c support.c)
target_link_libraries(cpudev_test_builtins PUBLIC cpudev_test_cc m)
target_compile_definitions(cpudev_test_builtins PUBLIC
  CLANG="${llvm_clang}" BUILTINS_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
