add_library(cpudev_test_programs STATIC support.c)
target_link_libraries(cpudev_test_programs PUBLIC cpudev_test_harness m)
target_compile_definitions(cpudev_test_programs PUBLIC
  BUILD_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}")

# Builds a library for the baseline alone, whose path the tests get as the macro <name>.
function(add_sample name)
  string(TOLOWER ${name} library)
  cpudev_add_kernels(${library} TARGETS native_cpu ${ARGN})
  get_target_property(variant ${library} CPUDEV_VARIANTS)
  target_compile_definitions(${variant} PRIVATE _GNU_SOURCE)
  target_compile_options(${variant} PRIVATE -Wpedantic -Wconversion -Wcast-qual -Wundef)
  set_target_properties(${variant} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11)
  target_compile_definitions(cpudev_test_programs INTERFACE ${name}="$<TARGET_FILE:${variant}>")
  add_dependencies(cpudev_test_programs ${library})
endfunction()

add_sample(FIRST_EDITION SOURCES kernels/sample.c)
add_sample(SECOND_EDITION SOURCES kernels/sample.c COMPILE_DEFINITIONS EDITION=2)
add_sample(AS_CXX SOURCES kernels/sample_as_cxx.cpp)
add_sample(WITH_TRIPWIRE SOURCES kernels/sample.c kernels/tripwire.c)
add_sample(DEMANDING SOURCES kernels/sample.c kernels/demanding.c kernels/tripwire.c)

include(variants.cmake)
cpudev_add_test(program_variants SOURCES variants.c LIBRARIES cpudev_test_programs)
target_compile_definitions(test_program_variants PRIVATE ${variant_definitions})
target_link_libraries(test_program_variants PRIVATE linked_c linked_cxx)
add_dependencies(test_program_variants variants)

list(GET targets 0 baseline)
cpudev_register_test(program_variants_capped COMMAND test_program_variants ${baseline})
set_tests_properties(program_variants_capped PROPERTIES ENVIRONMENT CPUDEV_MAX_ISA=${baseline})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS emulated.txt)
file(STRINGS emulated.txt rows REGEX "^${baseline} ")
string(REPLACE "-" "_" family ${baseline})
find_program(QEMU_${family} qemu-${family})
set(emulator ${QEMU_${family}})
if(CMAKE_CROSSCOMPILING_EMULATOR AND baseline STREQUAL "aarch64")
  set(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
endif()
foreach(row IN LISTS rows)
  separate_arguments(row UNIX_COMMAND "${row}")
  list(POP_FRONT row _ name cpu target)
  if(emulator)
    cpudev_register_test(program_variants_${name} NOT_IN asan tsan
      COMMAND ${emulator} -cpu ${cpu} $<TARGET_FILE:test_program_variants> ${target})
  else()
    cpudev_register_test(program_variants_${name} COMMAND sh -c "echo qemu is missing; exit 77")
  endif()
endforeach()

if(baseline STREQUAL "x86-64")
  cpudev_register_test(program_user_flags NOT_IN asan tsan
    COMMAND ${CMAKE_CTEST_COMMAND}
      --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/user_flags "user flags"
      --build-generator ${CMAKE_GENERATOR} --build-noclean
      --build-options -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
                      -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DLIBRARY=$<TARGET_FILE:cpudev>
      --test-command test_variants)
  cpudev_register_test(program_coverage NOT_IN asan tsan
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/coverage.sh $<TARGET_FILE:cpudev>)
endif()
