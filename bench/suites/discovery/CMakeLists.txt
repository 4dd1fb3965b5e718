pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)

cpudev_add_benchmark(discovery_start SOURCES start.c)
cpudev_add_benchmark(discovery_calls SOURCES calls.c LIBRARIES cpudev::cpudev)

set(library_cpudev cpudev::cpudev)
set(library_hwloc PkgConfig::HWLOC)
foreach(library cpudev hwloc)
  foreach(program answer growth)
    cpudev_add_benchmark(discovery_${program}_${library}
      SOURCES ${program}.c with_${library}.c LIBRARIES ${library_${library}})
  endforeach()
endforeach()
