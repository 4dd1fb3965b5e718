# shellcheck shell=bash disable=SC2154
# Each file of the library and the command compiles alone, though the other stages gather them
require_packages "${core_packages[@]}" "${tool_packages[@]}"
headers=$root/build-lint/common_headers.hpp
mkdir -p "${headers%/*}"
cp scripts/lib/common_headers.hpp "$headers"
compile=(g++ -std=c++20 -Ilib -Iinclude -DCPUDEV_BINDIR_FROM_LIBDIR='""')
"${compile[@]}" "$headers"
find lib tools/cli -name '*.cpp' -print0 |
  xargs -0 -n 8 -P "$(nproc)" "${compile[@]}" -fsyntax-only -include "$headers"
