find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
  message(STATUS "The code in the manual is not tested: that needs Python 3.10 and a native build")
  return()
endif()

pkg_check_modules(HWLOC REQUIRED hwloc)
set(strictness $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror>)
cpudev_register_test(docs NOT_IN asan tsan aarch64 i386
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.py
          --has-compiler=$<TARGET_EXISTS:cpudev_cc>
          "--cc='${CMAKE_C_COMPILER}' ${CMAKE_C_FLAGS} ${strictness}"
          "--cxx='${CMAKE_CXX_COMPILER}' ${CMAKE_CXX_FLAGS} ${strictness}" --
          $<TARGET_FILE:cpudev_test_harness> $<TARGET_LINKER_FILE:cpudev>
          -Wl,-rpath,$<TARGET_FILE_DIR:cpudev> ${CMOCKA_CFLAGS} ${CMOCKA_LDFLAGS}
          ${HWLOC_CFLAGS} ${HWLOC_LDFLAGS})
