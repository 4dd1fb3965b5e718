#!/usr/bin/env bash
# A plain compiler command builds the README's program, and Make builds one with kernels.
set -euo pipefail
# shellcheck source=tests/install/installed.sh
source "$SOURCE/tests/install/installed.sh"

expect_first_program

recipe Make make >Makefile
make CC="$CC"
expect_best ./app
expect_best ./app ./blur

eval "$CC app.c variants.c blur.*.o $(pkg-config --cflags --libs cpudev) -o plain"
expect_best ./plain
