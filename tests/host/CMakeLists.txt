foreach(name settings machines containers affinity quiet_start)
  cpudev_add_test(host_${name} SOURCES ${name}.c LIBRARIES cpudev_test_discovery)
endforeach()
target_compile_definitions(test_host_machines
  PRIVATE MACHINES_DIR="${PROJECT_SOURCE_DIR}/../shared/machines")
# These two stand in for functions of the C library, and of drivers that hwloc may load.
set_target_properties(test_host_affinity test_host_quiet_start PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(test_host_affinity PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(test_host_quiet_start PRIVATE ${CMAKE_DL_LIBS})

cpudev_add_test(host_cgroup_files SOURCES cgroup_files.cpp INTERNAL)
cpudev_add_test(host_facts SOURCES facts.cpp INTERNAL)
