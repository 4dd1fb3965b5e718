# shellcheck shell=bash disable=SC2154
# The ordinary build, with GCC and warnings as errors
require_packages "${test_packages[@]}" "${tool_packages[@]}" libhwloc-plugins libopenmpi-dev
configure_stage "${with_gcc[@]}" -DCPUDEV_BUILD_MPI_EXAMPLE=ON
build_and_test
