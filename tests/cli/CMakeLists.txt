if(NOT TARGET cpudev_cli)
  return()
endif()

cpudev_add_kernels(cli_kernels SOURCES ../program/kernels/sample.c)
get_target_property(stem cli_kernels CPUDEV_STEM)

foreach(topic info select usage)
  cpudev_add_test(cli_${topic} SOURCES ${topic}.c run.c)
  add_dependencies(test_cli_${topic} cpudev_cli)
  target_compile_definitions(test_cli_${topic} PRIVATE
    COMMAND="$<TARGET_FILE:cpudev_cli>"
    KERNEL_STEM="${stem}"
    MACHINES="${PROJECT_SOURCE_DIR}/../shared/machines")
endforeach()
add_dependencies(test_cli_select cli_kernels)
