if(NOT TARGET cpudev_cc OR CMAKE_CROSSCOMPILING)
  return()
endif()

cpudev_register_test(cpudev-cc_linkage NOT_IN asan tsan
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/linkage.sh $<TARGET_FILE:cpudev_cc> $<TARGET_FILE:cpudev>)
cpudev_register_test(cpudev-cc_add_kernels NOT_IN asan tsan
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/add_kernels.sh $<TARGET_FILE:cpudev_cc>
          $<TARGET_FILE:cpudev>)
cpudev_register_test(cpudev-cc_launchers NOT_IN asan tsan
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/launchers.sh $<TARGET_FILE:cpudev_cc> $<TARGET_FILE:cpudev>)
