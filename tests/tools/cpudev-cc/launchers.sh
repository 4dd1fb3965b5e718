#!/bin/sh
# launchers.sh COMPILER LIBRARY: one call makes an object for several targets and a header, with
# which a program in C or C++ needs only libcpudev and libm.
set -eu
compiler=$(realpath "$1")
library=$(realpath "$2")
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

targets=--target=aarch64
if [ "$(uname -m)" = x86_64 ]; then
  targets='--target=x86-64 --target=x86-64-v3 --target=x86-64-v4'
fi
# shellcheck disable=SC2086 # they are several words
"$compiler" "$here/launchers.cl" $targets --table-symbol typed -o typed.o --emit-header launchers.h

for build in 'cc -std=c99 -x c' 'c++ -std=c++11 -x c++'; do
  $build -Wall -Wextra -Wpedantic -Wno-psabi -Werror -I . -I "$here/../../../include" \
    "$here/launchers_host.in" -x none typed.o "$library" -Wl,-rpath,"${library%/*}" -lm -o app
  printed=$(./app)
  if [ "$printed" != "0 11 22 31 6" ]; then
    echo "with $build, the program printed: $printed" >&2
    exit 1
  fi
done
