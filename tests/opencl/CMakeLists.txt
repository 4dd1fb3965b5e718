pkg_check_modules(OPENCL_LOADER QUIET IMPORTED_TARGET OpenCL)
if(NOT TARGET cpudev_opencl OR NOT OPENCL_LOADER_FOUND)
  message(STATUS "Leaving out the tests of the OpenCL driver, which need it and an ICD loader")
  set_property(GLOBAL APPEND PROPERTY cpudev_absent_helpers opencl opencl_c)
  return()
endif()

add_library(cpudev_test_opencl STATIC support.c)
target_link_libraries(cpudev_test_opencl PUBLIC cpudev_test_harness PkgConfig::OPENCL_LOADER)
target_compile_definitions(cpudev_test_opencl PRIVATE
  ICD_FOLDER="${PROJECT_BINARY_DIR}/bindings/opencl/vendors"
  CACHE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/cache")
add_dependencies(cpudev_test_opencl cpudev_opencl)

if(TARGET cpudev_cc)
  pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
  add_library(cpudev_test_opencl_c INTERFACE)
  target_link_libraries(cpudev_test_opencl_c INTERFACE cpudev_test_opencl PkgConfig::XXHASH)
  add_dependencies(cpudev_test_opencl_c cpudev_cc)
else()
  set_property(GLOBAL APPEND PROPERTY cpudev_absent_helpers opencl_c)
endif()
