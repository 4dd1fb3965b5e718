#!/usr/bin/env bash
# The examples build as a project of their own, and a multi-target kernel runs.
set -euo pipefail
# shellcheck source=tests/install/installed.sh
source "$SOURCE/tests/install/installed.sh"

cp -R "$SOURCE/examples" 'the examples'
"$CMAKE" -S 'the examples' -B build -DCMAKE_PREFIX_PATH="$prefix"
grep -F "cpudev_DIR:PATH=$prefix/" build/CMakeCache.txt
"$CMAKE" --build build --target example_matmul
build/matmul
