if(NOT TARGET cpudev_cli)
  return()
endif()

cpudev_add_test(peak SOURCES peak.c ../cli/run.c)
add_dependencies(test_peak cpudev_cli)
target_compile_definitions(test_peak PRIVATE COMMAND="$<TARGET_FILE:cpudev_cli>")
