include(CMakePackageConfigHelpers)

install(TARGETS cpudev EXPORT cpudevTargets)
install(DIRECTORY include/cpudev TYPE INCLUDE)

block()
  set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/cpudev)
  write_basic_package_version_file(cpudevConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  file(GLOB kernel_support CONFIGURE_DEPENDS cmake/CpudevKernels*)
  install(EXPORT cpudevTargets NAMESPACE cpudev:: DESTINATION ${destination})
  install(FILES cmake/cpudevConfig.cmake ${PROJECT_BINARY_DIR}/cpudevConfigVersion.cmake
                ${kernel_support}
          DESTINATION ${destination})
endblock()

block()
  # A prefix is found from the file's own place, so that it can be moved. /usr is spelled out:
  # only then does pkg-config know the system's folders, and leave them off the command line.
  if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" OR IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
    set(pc_prefix "${CMAKE_INSTALL_PREFIX}")
  else()
    file(RELATIVE_PATH up "/prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /prefix)
    string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${up}")
  endif()
  cmake_path(APPEND pc_libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
  cmake_path(APPEND pc_includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
  foreach(path pc_prefix pc_libdir pc_includedir)
    string(REPLACE " " "\\ " ${path} "${${path}}")
  endforeach()
  configure_file(cmake/cpudev.pc.in cpudev.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/cpudev.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endblock()
