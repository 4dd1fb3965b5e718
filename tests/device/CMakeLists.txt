add_library(cpudev_test_discovery STATIC ../harness/discovery.c)
target_link_libraries(cpudev_test_discovery PUBLIC cpudev_test_harness)

pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)

foreach(name discovery partition hardware binding)
  cpudev_add_test(device_${name} SOURCES ${name}.c LIBRARIES cpudev_test_discovery)
endforeach()
cpudev_add_test(device_native SOURCES native.c LIBRARIES cpudev_test_discovery PkgConfig::HWLOC)
cpudev_add_test(device_prefetch_lines SOURCES prefetch_lines.cpp INTERNAL)
