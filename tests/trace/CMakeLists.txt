find_package(nlohmann_json QUIET)
if(NOT nlohmann_json_FOUND)
  message(STATUS "Not testing traces: nlohmann-json is missing")
  return()
endif()

include(../harness/Dispatch.cmake)
cpudev_add_dispatch_test(file WORKERS 3 NOT_IN aarch64)
target_link_libraries(test_trace_file PRIVATE nlohmann_json::nlohmann_json)
