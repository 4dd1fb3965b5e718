# Instruments everything that is built after this: the library, the tests and their kernels.
set(CPUDEV_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(CPUDEV_BUILD_FUZZERS "Build the libFuzzer targets, with Clang" OFF)

if(CPUDEV_SANITIZE)
  add_compile_options(-fsanitize=${CPUDEV_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CPUDEV_SANITIZE})
endif()
if(CPUDEV_SANITIZE MATCHES "undefined")
  # This check needs a C++ runtime that Clang does not link into C programs.
  add_compile_options(-fno-sanitize=vptr)
endif()
if(CPUDEV_SANITIZE MATCHES "thread")
  # The library's annotations for clients would hide its own races.
  add_compile_definitions(CPUDEV_TSAN_SEES_ATOMICS)
endif()
