# Sets CPUDEV_VERSION from the public header, the one place that states it.
set(_header "${CMAKE_CURRENT_LIST_DIR}/../include/cpudev/version.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${_header}")
file(STRINGS "${_header}" _parts REGEX "^#define CPUDEV_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM _parts REPLACE "^#define [A-Z_]+ ([0-9]+).*" "\\1")
list(JOIN _parts "." CPUDEV_VERSION)
