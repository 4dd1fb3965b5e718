# shellcheck shell=bash disable=SC2154
# The ordinary build, with GCC and warnings as errors
require_packages "${test_packages[@]}" "${tool_packages[@]}" libhwloc-plugins
configure_stage "${with_gcc[@]}"
build_and_test
