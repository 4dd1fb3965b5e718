# shellcheck shell=bash disable=SC2154
# Everything, with GCC and warnings as errors
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}" \
  libhwloc-plugins meson make bash-completion libudev-dev pocl-opencl-icd \
  gcc-aarch64-linux-gnu libc6-dev-arm64-cross gdb valgrind
require_spirv_translator
configure_native "${with_every_part[@]}"
require_ir_tests
build_and_test
