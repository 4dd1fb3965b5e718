if(NOT TARGET cpudev_compiler OR CMAKE_CROSSCOMPILING)
  return()
endif()
if(NOT llvm_test_tools OR NOT llvm_lit)
  message(STATUS "Leaving out the IR tests, since this is missing: LLVM's FileCheck and lit")
  return()
endif()

set(build ${PROJECT_BINARY_DIR})
set(lit ${llvm_lit})
set(test_tools ${llvm_test_tools})
configure_file(run.in run @ONLY)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.ll *.cl)
foreach(file IN LISTS files)
  cpudev_register_test(passes/${file}
    COMMAND ${CMAKE_CURRENT_BINARY_DIR}/run ${CMAKE_CURRENT_SOURCE_DIR}/${file})
endforeach()
