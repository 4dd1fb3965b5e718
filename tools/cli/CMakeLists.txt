find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cpudev_cli ${sources})
target_link_libraries(cpudev_cli
  PRIVATE cpudev::cpudev CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(cpudev_cli PROPERTIES OUTPUT_NAME cpudev)

# The loader searches /usr by itself. Any other prefix can be moved as a whole.
if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND NOT DEFINED CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(cpudev_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
endif()
install(TARGETS cpudev_cli)
