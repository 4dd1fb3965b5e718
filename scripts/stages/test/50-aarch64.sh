# shellcheck shell=bash disable=SC2154
# A cross-build for AArch64, with GCC, run under QEMU
if [[ $(uname -m) == aarch64 ]]; then
  say "This machine is AArch64: the native stage covers it"
  exit
fi
require_packages cmake ninja-build pkgconf python3 qemu-user g++-aarch64-linux-gnu

sysroot=$root/build-$stage/sysroot
"$root/scripts/lib/unpack-packages" "$sysroot" arm64 libtbb-dev libtbb12 libtbbmalloc2 \
  libhwloc-dev libxxhash-dev libhwloc15 libudev1 libcmocka-dev libcmocka0 libpng-dev \
  libpng16-16 zlib1g-dev zlib1g
configure_stage --toolchain "$root/cmake/toolchains/aarch64.cmake" -DCPUDEV_SYSROOT="$sysroot" \
  -DCPUDEV_BUILD_TOOLS=OFF -DCPUDEV_UNITY_BUILD=ON
build_and_test
