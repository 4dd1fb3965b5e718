# Sets CPUDEV_MODULES to the library's pkg-config modules, and CPUDEV_TBB_MODULE to oneTBB's name
# among them, which depends on the width of a pointer.
set(CPUDEV_TBB_MODULE tbb)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(CPUDEV_TBB_MODULE tbb32)
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lib/dependencies.txt)
file(STRINGS lib/dependencies.txt CPUDEV_MODULES REGEX "^[^#]")
list(TRANSFORM CPUDEV_MODULES REPLACE "^tbb " "${CPUDEV_TBB_MODULE} ")
