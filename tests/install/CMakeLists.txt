if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}" OR IS_ABSOLUTE "${CMAKE_INSTALL_INCLUDEDIR}")
  message(STATUS "The installation is not tested: its folders are absolute, so it cannot move")
  return()
endif()

set(environment
  "CMAKE=${CMAKE_COMMAND}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "CC=${CMAKE_C_COMPILER}"
  "PREFIX=${CMAKE_INSTALL_PREFIX}" "LIBDIR=${CMAKE_INSTALL_LIBDIR}"
  "SOURCE=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}")

set(consumers pkg_config by_hand find_package meson static)
if(TARGET cpudev_opencl)
  list(APPEND consumers driver_entry)
endif()

# The consumers are built as a user's are: natively, and without sanitizers. Those that build the
# library again are a stage of scripts/test.
foreach(consumer IN LISTS consumers)
  cpudev_register_test(install_${consumer}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${consumer}.sh NOT_IN asan tsan aarch64 i386)
  set_tests_properties(install_${consumer} PROPERTIES
    ENVIRONMENT "${environment}" RESOURCE_LOCK install_manifest)
endforeach()
