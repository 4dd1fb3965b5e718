foreach(name settings machines containers affinity quiet_start late_topology)
  cpudev_add_test(host_${name} SOURCES ${name}.c LIBRARIES cpudev_test_discovery)
endforeach()
target_compile_definitions(test_host_machines
  PRIVATE MACHINES_DIR="${PROJECT_SOURCE_DIR}/../shared/machines")
# These stand in for functions of the C library, of hwloc, and of drivers that hwloc may load.
foreach(name affinity quiet_start late_topology)
  set_target_properties(test_host_${name} PROPERTIES ENABLE_EXPORTS ON)
  target_link_libraries(test_host_${name} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

cpudev_add_test(host_cgroup_files SOURCES cgroup_files.cpp INTERNAL)
cpudev_add_test(host_facts SOURCES facts.cpp INTERNAL)
