# Each NAME.cpp here is the libFuzzer target fuzz_NAME, with its seeds in corpus/NAME.
add_custom_target(fuzzers)
target_compile_options(cpudev_base PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(cpudev_objects PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} "${source}")
  target_link_libraries(fuzz_${name} PRIVATE cpudev_objects)
  target_compile_options(fuzz_${name} PRIVATE -O1 -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
