# Sets CPUDEV_MODULES to the pkg-config modules that the library links, and CPUDEV_TBB_MODULE to
# the name of oneTBB's, which depends on the width of a pointer.
set(CPUDEV_TBB_MODULE tbb)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(CPUDEV_TBB_MODULE tbb32)
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lib/dependencies.txt)
file(STRINGS lib/dependencies.txt CPUDEV_MODULES REGEX "^[^#]")
