# shellcheck shell=bash disable=SC2154
# A cross-build for 32-bit x86, which stands for the architectures whose target is native_cpu
if [[ $(uname -m) != x86_64 ]]; then
  say "Skipped: only an x86-64 machine runs this stage"
  exit
fi
require_packages cmake ninja-build pkgconf python3 g++-i686-linux-gnu libc6-i386 lib32stdc++6
configure_cross i386 -DCPUDEV_LIBRARY_OPTIONS=-O1
build_and_test
