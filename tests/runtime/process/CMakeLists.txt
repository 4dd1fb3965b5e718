include(../../harness/Dispatch.cmake)

add_library(guest_kernels MODULE guest.c)
target_include_directories(guest_kernels PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(guest_kernels PRIVATE m)

add_library(cpudev_test_guest INTERFACE)
target_compile_definitions(cpudev_test_guest INTERFACE GUEST_LIBRARY="$<TARGET_FILE:guest_kernels>")
add_dependencies(cpudev_test_guest guest_kernels)

# ThreadSanitizer does not let a program replace operator new.
if(NOT CPUDEV_SANITIZE MATCHES "thread")
  cpudev_add_dispatch_test(process_allocation
    SOURCES allocation.cpp WORKERS 1 3 LIBRARIES cpudev_test_guest)
endif()

add_executable(test_process_plugin_host plugin_host.c)
target_link_libraries(test_process_plugin_host PRIVATE cpudev_test_harness ${CMAKE_DL_LIBS})
target_compile_definitions(test_process_plugin_host
  PRIVATE CPUDEV_LIBRARY_FILE="$<TARGET_FILE:cpudev>")
add_dependencies(test_process_plugin_host cpudev)
target_link_libraries(test_process_plugin_host PRIVATE cpudev_test_guest)
cpudev_register_test(process_plugin_host COMMAND test_process_plugin_host)

cpudev_register_test(process_exports COMMAND ${CMAKE_COMMAND}
  -DLIBRARY=$<TARGET_FILE:cpudev> -DHEADERS=${PROJECT_SOURCE_DIR}/include/cpudev
  -DNM=${CMAKE_NM} -DREADELF=${CMAKE_READELF} -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)

# Clients built with ThreadSanitizer, against the ordinary library.
if(NOT CPUDEV_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  include(CheckSourceRuns)
  block(PROPAGATE HAVE_TSAN)
    set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
    check_source_runs(C "int main(void) { return 0; }" HAVE_TSAN)
  endblock()
endif()
if(HAVE_TSAN)
  add_executable(tsan_correct_client
    ../queue/random_graphs.cpp ../../harness/dispatch.cpp ../../harness/process.cpp)
  add_executable(tsan_planted_race planted_race.c)
  foreach(client tsan_correct_client tsan_planted_race)
    target_compile_options(${client} PRIVATE -fsanitize=thread -O0 -g1)
    target_link_options(${client} PRIVATE -fsanitize=thread)
    target_link_libraries(${client} PRIVATE cpudev_test_harness cpudev PkgConfig::TEST_TBB)
  endforeach()
  cpudev_register_test(process_tsan_correct_client COMMAND tsan_correct_client 3)
  cpudev_register_test(process_tsan_planted_race COMMAND tsan_planted_race)
  set_tests_properties(process_tsan_planted_race PROPERTIES
    PASS_REGULAR_EXPRESSION "data race.*global 'contested'")
elseif(DEFINED HAVE_TSAN)
  message(STATUS "Not testing ThreadSanitizer clients: a program built with it does not run")
endif()
