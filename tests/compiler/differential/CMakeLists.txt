find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT TARGET cpudev_opencl OR NOT TARGET cpudev_cc OR NOT Python3_FOUND
   OR NOT EXISTS /etc/OpenCL/vendors/pocl.icd)
  message(STATUS "Leaving out the differential test: it needs cpudev-cc, the driver, Python and PoCL")
  return()
endif()

cpudev_register_test(differential NOT_IN asan tsan aarch64 i386
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/differential.py
          $<TARGET_FILE:cpudev_opencl> --compiler $<TARGET_FILE:cpudev_cc>)
