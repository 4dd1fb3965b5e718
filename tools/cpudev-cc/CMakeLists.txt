file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cpudev_cc ${sources})
add_executable(cpudev::cc ALIAS cpudev_cc)
set_target_properties(cpudev_cc PROPERTIES OUTPUT_NAME cpudev-cc)
target_link_libraries(cpudev_cc PRIVATE cpudev_compiler)
if(CPUDEV_SANITIZE)
  target_sources(cpudev_cc PRIVATE sanitizer_options.c)
endif()

# The loader may not know LLVM's folder. In a cross build, it has another path at run time.
if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND NOT DEFINED CMAKE_INSTALL_RPATH
   AND NOT CMAKE_CROSSCOMPILING)
  set_target_properties(cpudev_cc PROPERTIES INSTALL_RPATH "${llvm_libdir}")
endif()
install(TARGETS cpudev_cc)
