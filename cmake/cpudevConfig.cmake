# What find_package(cpudev) reads. It defines the target cpudev::cpudev and cpudev_add_kernels.
include("${CMAKE_CURRENT_LIST_DIR}/cpudevTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CpudevKernels.cmake")
