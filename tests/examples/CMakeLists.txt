if(NOT CPUDEV_BUILD_EXAMPLES)
  return()
endif()

# These compare their result with a serial run or a formula, and fail if it differs.
foreach(example matmul pipeline reduction stencil)
  cpudev_register_test(example_${example} COMMAND example_${example})
endforeach()
cpudev_register_test(example_stencil_per_unit COMMAND example_stencil --per-unit)
if(TARGET example_histogram)
  cpudev_register_test(example_histogram COMMAND example_histogram)
endif()

foreach(example example_monte_carlo example_monte_carlo_openmp)
  if(TARGET ${example})
    cpudev_register_test(${example} COMMAND ${example} NOT_IN asan tsan)
    set_tests_properties(${example} PROPERTIES PASS_REGULAR_EXPRESSION
      "^mean 100.0, 35.3% from 75 to 100, 6.7% above 150, the first 198.2\n$")
  endif()
endforeach()

cpudev_register_test(example_query COMMAND example_query)
set_tests_properties(example_query PROPERTIES
  ENVIRONMENT "HWLOC_SYNTHETIC=package:1 l2:3(size=262144) core:1 pu:2"
  PASS_REGULAR_EXPRESSION "Compute units  6\n.*L2 cache +256 KiB, for 2 CPU.s. from CPU 4\n$")

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)

if(TARGET example_heat)
  find_program(CPUDEV_MPIRUN NAMES mpirun.openmpi mpirun)
  if(Python3_FOUND AND CPUDEV_MPIRUN)
    cpudev_register_test(example_heat NOT_IN asan tsan aarch64 i386
      COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_heat.py ${CPUDEV_MPIRUN}
              $<TARGET_FILE:example_heat>)
  else()
    message(STATUS "The heat example is not tested: mpirun or Python 3 is missing")
  endif()
endif()

if(NOT TARGET example_blur)
  return()
endif()

# Its two million pixels take too long when instrumented or emulated.
cpudev_register_test(example_blur_generated COMMAND example_blur NOT_IN asan tsan aarch64)

if(Python3_FOUND)
  cpudev_register_test(example_blur_files
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_blur.py
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:example_blur>)
else()
  message(STATUS "The blur example is not tested on files: Python 3 is missing")
endif()
