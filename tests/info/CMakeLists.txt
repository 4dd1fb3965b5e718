foreach(name protocol answers)
  cpudev_add_test(info_${name} SOURCES ${name}.c LIBRARIES cpudev_test_discovery)
endforeach()

# These tools describe the machine that runs them, which is not the one that an emulator shows.
if(NOT CMAKE_CROSSCOMPILING)
  cpudev_add_test(info_system_tools SOURCES system_tools.c LIBRARIES cpudev_test_discovery)
endif()

cpudev_add_test(info_reference SOURCES reference.cpp)
target_compile_definitions(test_info_reference PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
