#!/usr/bin/env bash
# C programs link the static library, with no more than cpudev.pc or the CMake package names.
set -euo pipefail
# shellcheck source=tests/install/installed.sh
source "$SOURCE/tests/install/installed.sh"

if [[ ! -f $libdir/libcpudev.a ]]; then
  echo "The static library is not built"
  exit 77
fi

expect_static() {
  [[ $(readelf --dynamic "$1") != *libcpudev* ]]
  expect_best "$1"
}

recipe CMake cmake |
  sed 's/cpudev REQUIRED/& COMPONENTS static/; s/cpudev::cpudev/cpudev::static/' >CMakeLists.txt
"$CMAKE" -B build -DCMAKE_PREFIX_PATH="$search_path"
"$CMAKE" --build build
expect_static build/app

if ! echo 'int main(void) {}' | eval "$CC -x c - $(pkg-config --static --libs hwloc) -o probe"; then
  echo "What hwloc names for a static link is missing"
  exit 77
fi
rm "$libdir"/libcpudev.so*
recipe Make make >Makefile
make CC="$CC" LDLIBS="$(pkg-config --static --libs cpudev)" app
expect_static ./app
