# Finds what the compiler needs. Each key that lib/compiler/find-llvm prints becomes a list
# llvm_<key>. Unless llvm_missing names something, the target cpudev_llvm has the headers and the
# libraries.
set(CPUDEV_LLVM_ROOT "" CACHE PATH "The prefix of LLVM, Clang and lld 19; empty to search for it")
option(CPUDEV_STATIC_LLVM "Link LLVM's archives if they are installed, for a quicker start" ON)

_cpudev_architecture(C architecture)
if(architecture STREQUAL "native_cpu")
  set(llvm_missing "x86-64 or AArch64")
  return()
endif()

set(finder ${PROJECT_SOURCE_DIR}/lib/compiler/find-llvm)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${finder})
execute_process(COMMAND sh ${finder} "${CPUDEV_LLVM_ROOT}" ${CMAKE_FIND_ROOT_PATH} ${CMAKE_SYSROOT}
                OUTPUT_VARIABLE facts COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" facts "${facts}")
foreach(fact IN LISTS facts)
  string(REGEX MATCH "^([^=]+)=(.*)" fact "${fact}")
  list(APPEND llvm_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
endforeach()

if(llvm_library AND CMAKE_CROSSCOMPILING)
  # The search ends with this machine's own LLVM.
  try_compile(links SOURCE_FROM_CONTENT empty.cpp "int main() {}" NO_CACHE
              LINK_OPTIONS LINKER:--allow-shlib-undefined LINK_LIBRARIES ${llvm_library})
  if(NOT links)
    set(llvm_missing "LLVM 19 for ${architecture}")
    return()
  endif()
endif()

foreach(row IN LISTS llvm_system_library)
  string(REPLACE ":" ";" row ${row})
  list(POP_FRONT row name package)
  find_library(CPUDEV_LIBRARY_${name} ${name})
  list(APPEND llvm_library ${CPUDEV_LIBRARY_${name}})
  if(NOT CPUDEV_LIBRARY_${name})
    list(APPEND llvm_missing ${package})
  endif()
endforeach()
if(llvm_missing)
  return()
endif()

if(NOT CPUDEV_LLVM_ROOT)
  # A build folder keeps its LLVM when PATH changes.
  set_property(CACHE CPUDEV_LLVM_ROOT PROPERTY VALUE "${llvm_prefix}")
  message(STATUS "Found LLVM: ${llvm_libdir}")
endif()
add_library(cpudev_llvm INTERFACE)
target_include_directories(cpudev_llvm SYSTEM INTERFACE ${llvm_include})
# Loading the shared libraries takes a third of a small kernel's build. Linking the archives takes
# seconds, which a build for debugging should not.
if(CPUDEV_STATIC_LLVM AND llvm_archive AND NOT CPUDEV_SANITIZE AND NOT CMAKE_CROSSCOMPILING
   AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  list(FILTER llvm_library EXCLUDE REGEX "/lib(lld|clang|LLVM)[^/]*$")
  list(PREPEND llvm_library -Wl,--start-group ${llvm_archive} -Wl,--end-group)
  target_link_options(cpudev_llvm INTERFACE -no-pie LINKER:--gc-sections)
endif()
target_link_libraries(cpudev_llvm INTERFACE ${llvm_library})
