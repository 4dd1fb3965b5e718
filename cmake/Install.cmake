# Installs the library with its headers, and the files by which other builds find it. Meson fills
# in the same templates.
install(TARGETS cpudev)
install(DIRECTORY include/cpudev TYPE INCLUDE)

block()
  set(private_modules "")
  set(private_libraries "")
  if(CPUDEV_BUILD_STATIC)
    install(TARGETS cpudev_static)
    list(JOIN CPUDEV_MODULES ", " private_modules)
    set(runtime stdc++)
    if("c++" IN_LIST CMAKE_CXX_IMPLICIT_LINK_LIBRARIES)
      set(runtime c++)
    endif()
    set(private_libraries "-l${runtime} -lm -ldl -pthread")
  endif()
  get_target_property(CPUDEV_LIBRARY_VERSION cpudev VERSION)
  get_target_property(CPUDEV_SOVERSION cpudev SOVERSION)

  foreach(file cpudevConfig.cmake cpudevConfigVersion.cmake)
    configure_file(cmake/${file}.in package/${file} @ONLY)
    list(APPEND package ${PROJECT_BINARY_DIR}/package/${file})
  endforeach()
  file(GLOB kernel_support CONFIGURE_DEPENDS cmake/CpudevKernels*)
  install(FILES ${package} ${kernel_support} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cpudev)

  # A prefix is found from the file's own place, so that it can be moved. /usr is spelled out:
  # only then does pkg-config know the system's folders, and leave them off the command line.
  if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" OR IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
    set(pc_prefix "${CMAKE_INSTALL_PREFIX}")
  else()
    file(RELATIVE_PATH up "/prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /prefix)
    string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${up}")
  endif()
  # The loader looks in the system's folders by itself, and distributions forbid naming them.
  set(pc_runpath "")
  if(NOT CMAKE_INSTALL_PREFIX MATCHES "^/(usr)?$")
    set(pc_runpath "-Wl,-rpath,\${libdir} ")
  endif()
  cmake_path(APPEND pc_libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
  cmake_path(APPEND pc_includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
  foreach(path pc_prefix pc_libdir pc_includedir)
    string(REPLACE " " "\\ " ${path} "${${path}}")
  endforeach()
  configure_file(cmake/cpudev.pc.in package/cpudev.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/cpudev.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endblock()
