# Where things are installed. Installed files find one another by relative paths, so that a prefix
# can be moved as a whole.
include(GNUInstallDirs)

file(RELATIVE_PATH CPUDEV_BINDIR_FROM_LIBDIR
     "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
file(RELATIVE_PATH CPUDEV_INCLUDEDIR_FROM_LIBDIR
     "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

# cpudev_find_library_from(<target> <folder>)
#
# Lets a target that is installed in the absolute <folder> find libcpudev. The loader searches /usr
# by itself.
function(cpudev_find_library_from target folder)
  if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND NOT DEFINED CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH libraries "${folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
  endif()
endfunction()
