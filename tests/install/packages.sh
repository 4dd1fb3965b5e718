#!/usr/bin/env bash
# The installed Debian packages work with no environment set. scripts/package --try runs this.
set -euo pipefail
# shellcheck source=tests/install/consumer.sh
source "$SOURCE/tests/install/consumer.sh"

expect_first_program

recipe CMake cmake >CMakeLists.txt
cmake -B build >/dev/null
cmake --build build >/dev/null
expect_best build/app

echo 'kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }' >twice.cl
cpudev-cc twice.cl -o twice.so
cpudev select twice.so
cpudev info compiler_path | grep -x /usr/bin/cpudev-cc
clinfo --list | grep -i cpudev
test -s /usr/share/doc/cpudev/html/index.html
