# shellcheck shell=bash disable=SC2154
# Everything, with GCC and warnings as errors
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}" \
  libhwloc-plugins meson make bash-completion libudev-dev pocl-opencl-icd
configure_native "${with_every_part[@]}"
build_and_test
