# shellcheck shell=bash disable=SC2154
# A cross-build for AArch64, with GCC, run under QEMU
if [[ $(uname -m) == aarch64 ]]; then
  say "This machine is AArch64: the native stage covers it"
  exit
fi
require_packages cmake ninja-build pkgconf python3 qemu-user g++-aarch64-linux-gnu
configure_cross arm64 -DCPUDEV_LIBRARY_OPTIONS=-O1
build_and_test --exclude-regex '^(process_allocation|example_blur_files)|\.64$'
