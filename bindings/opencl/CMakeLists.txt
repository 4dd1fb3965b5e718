pkg_check_modules(OPENCL_HEADERS QUIET IMPORTED_TARGET OpenCL-Headers)
cpudev_part_needs(CPUDEV_BUILD_OPENCL "the OpenCL headers" OPENCL_HEADERS_FOUND)
if(NOT CPUDEV_BUILD_OPENCL)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS api/*.cpp core/*.cpp)
add_library(cpudev_opencl MODULE ${sources})
target_compile_options(cpudev_opencl PRIVATE -Wconversion -Wno-sign-conversion)
target_include_directories(cpudev_opencl SYSTEM PRIVATE ${CPUDEV_XXHASH_INCLUDE_DIRS})
# Of lib/, the driver includes only the headers of os/, support/ and target/ that stand alone.
target_include_directories(cpudev_opencl PRIVATE . ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(cpudev_opencl PRIVATE cpudev PkgConfig::OPENCL_HEADERS Threads::Threads)
# nodelete: commands in flight call back into the driver, even after a loader has closed it.
target_link_options(cpudev_opencl PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/opencl.map LINKER:-z,nodelete)
set_target_properties(cpudev_opencl PROPERTIES
  OUTPUT_NAME cpudev-opencl
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/opencl.map)
if(CPUDEV_UNITY_BUILD)
  set_target_properties(cpudev_opencl PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_opencl)
endif()

# OCL_ICD_VENDORS can name this file or its folder.
file(GENERATE OUTPUT vendors/cpudev.icd CONTENT "$<TARGET_FILE:cpudev_opencl>\n")

cpudev_find_library_from(cpudev_opencl "${CMAKE_INSTALL_FULL_LIBDIR}")
install(TARGETS cpudev_opencl LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

# The bare name serves every architecture, but only where the dynamic linker looks by itself.
set(driver libcpudev-opencl.so)
set(settings "${CMAKE_INSTALL_FULL_SYSCONFDIR}")
if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  set(driver "${CMAKE_INSTALL_FULL_LIBDIR}/${driver}")
  set(settings "${CMAKE_INSTALL_SYSCONFDIR}")
endif()
file(GENERATE OUTPUT installed/cpudev.icd CONTENT "${driver}\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/cpudev.icd
        DESTINATION ${settings}/OpenCL/vendors)

# `cmake --install --prefix` moves the driver, and the file must follow.
if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  install(CODE "
    set(driver [[${CMAKE_INSTALL_LIBDIR}/libcpudev-opencl.so]])
    set(entry [[${settings}/OpenCL/vendors/cpudev.icd]])")
  install(CODE [[
    set(prefix "${CMAKE_INSTALL_PREFIX}/")
    cmake_path(ABSOLUTE_PATH prefix NORMALIZE)
    cmake_path(ABSOLUTE_PATH driver BASE_DIRECTORY "${prefix}")
    cmake_path(ABSOLUTE_PATH entry BASE_DIRECTORY "${prefix}")
    file(WRITE "$ENV{DESTDIR}${entry}" "${driver}\n")]])
endif()
