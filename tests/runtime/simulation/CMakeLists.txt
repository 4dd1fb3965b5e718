# The simulation takes the place of ThreadSanitizer's library, so it runs beside no sanitizer.
if(CPUDEV_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()
include(CheckCompilerFlag)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_compiler_flag(CXX -fsanitize=thread HAVE_TSAN_HOOKS)
if(NOT HAVE_TSAN_HOOKS)
  message(STATUS "Leaving out the simulation, since this is missing: -fsanitize=thread")
  return()
endif()

add_executable(test_simulation_many_cores
  scheduler.cpp scenarios.cpp hooks.cpp machine.cpp many_cores.cpp)
set_source_files_properties(scheduler.cpp scenarios.cpp
                            PROPERTIES COMPILE_OPTIONS -fsanitize=thread)
target_compile_options(test_simulation_many_cores PRIVATE -O1 -fno-lto)
target_include_directories(test_simulation_many_cores
  PRIVATE . stand_ins ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/runtime)
target_link_libraries(test_simulation_many_cores PRIVATE cpudev_test_harness)
cpudev_register_test(simulation_many_cores COMMAND test_simulation_many_cores)
