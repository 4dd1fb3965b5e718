#!/bin/sh
# coverage.sh LIBRARY: a program with Clang's --coverage can fork on a CPU that runs only some of its
# linked variants, and the child does not count again what its parent ran.
set -eu
library=$(realpath "$1")
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if ! command -v qemu-x86_64 || ! command -v llvm-cov-19 ||
  ! echo 'int main(void) {}' | clang-19 --coverage -x c - -o probe; then
  echo "This needs qemu-user, llvm-19, clang-19 and libclang-rt-19-dev"
  exit 77
fi

CFLAGS='' LDFLAGS='' cmake -S "$here/coverage" -B . -DCMAKE_C_COMPILER=clang-19 -DLIBRARY="$library"
cmake --build .
qemu-x86_64 -cpu Nehalem ./app
llvm-cov-19 gcov --stdout CMakeFiles/counted_x86_64.dir/kernel.c.gcda | grep -E '^ +1: .*\+\+\*total'
