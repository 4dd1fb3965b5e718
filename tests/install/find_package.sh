#!/usr/bin/env bash
# A CMake project finds an installation, and so do the examples. The installed command runs.
set -euo pipefail
# shellcheck source=tests/install/installed.sh
source "$SOURCE/tests/install/installed.sh"

recipe CMake cmake >CMakeLists.txt
"$CMAKE" -B build -DCMAKE_PREFIX_PATH="$search_path"
grep -F "cpudev_DIR:PATH=$prefix/" build/CMakeCache.txt
"$CMAKE" --build build
expect_best build/app

# Debug information refers to every section, so sealing a variant must drop none that has contents.
"$CMAKE" -B debug -DCMAKE_PREFIX_PATH="$search_path" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-g3
"$CMAKE" --build debug
expect_best debug/app
[[ $(readelf --wide --section-headers debug/app) != *.note.cpudev* ]]

if command -v clang-19 && command -v ld.lld-19; then
  "$CMAKE" -B hardened -DCMAKE_PREFIX_PATH="$search_path" -DCMAKE_C_COMPILER=clang-19 \
    -DCMAKE_C_FLAGS='-flto=thin -fsanitize=cfi -fno-sanitize-ignorelist -fvisibility=hidden' \
    -DCMAKE_EXE_LINKER_FLAGS='-fuse-ld=lld-19 -Wl,--icf=safe,--fatal-warnings'
  "$CMAKE" --build hardened
  expect_best hardened/app
fi

cp -R "$SOURCE/examples" examples
"$CMAKE" -S examples -B examples/build -DCMAKE_PREFIX_PATH="$search_path"
"$CMAKE" --build examples/build --target example_reduction
examples/build/reduction

# refused ARGUMENTS REASON
refused() {
  local output
  mkdir -p refused
  printf 'cmake_minimum_required(VERSION 3.20)\nproject(refused NONE)\nfind_package(cpudev %s)\n' \
    "$1" >refused/CMakeLists.txt
  output=$("$CMAKE" --fresh -S refused -B refused/build -Dcpudev_DIR="$libdir/cmake/cpudev" 2>&1) &&
    exit 1
  grep -F "$2" <<<"$output"
}
refused "99 REQUIRED" 'requested version "99"'
refused 'REQUIRED COMPONENTS gpu' 'no component'

if [[ -x $prefix/bin/cpudev ]]; then
  "$prefix/bin/cpudev" --version | grep -Fx "cpudev $(pkg-config --modversion cpudev)"
fi
