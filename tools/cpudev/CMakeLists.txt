include(CheckCCompilerFlag)
set(targets x86-64 x86-64-v3 x86-64-v4 aarch64 aarch64+asimdhp)
check_c_compiler_flag(-mavx512fp16 CPUDEV_COMPILES_AVX512_FP16)
if(CPUDEV_COMPILES_AVX512_FP16)
  list(APPEND targets x86-64-v4+avx512_fp16)
endif()
# They measure the CPU, so they are optimised in every kind of build.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS peak/flags.txt)
file(READ peak/flags.txt flags)
separate_arguments(flags UNIX_COMMAND "${flags}")
cpudev_add_kernels(peak_kernels LINKED SOURCES peak/kernels.c TARGETS ${targets}
  COMPILE_OPTIONS ${flags})
# Without this, Clang splits each 512-bit vector in two.
get_target_property(variants peak_kernels CPUDEV_VARIANTS)
list(FILTER variants INCLUDE REGEX x86_64_v4)
foreach(variant IN LISTS variants)
  target_compile_options(${variant} PRIVATE -mprefer-vector-width=512)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp peak/*.cpp)
add_executable(cpudev_cli ${sources})
target_link_libraries(cpudev_cli
  PRIVATE peak_kernels cpudev::cpudev CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(cpudev_cli PROPERTIES OUTPUT_NAME cpudev)

cpudev_find_library_from(cpudev_cli "${CMAKE_INSTALL_FULL_BINDIR}")
install(TARGETS cpudev_cli)
