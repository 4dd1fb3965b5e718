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

# Headers for awkward names and types compile, two at a time.
"$compiler" -w "$here/launchers_names.cl" -DKERNEL=one -DFIELD=int --emit-header one.h
"$compiler" -w "$here/launchers_names.cl" -DKERNEL=two -DFIELD=int --emit-header two.h
for build in 'cc -std=c99 -x c' 'c++ -std=c++11 -x c++'; do
  $build -Wall -Wextra -Wpedantic -Werror -I "$here/../../../include" -fsyntax-only \
    -include one.h -include two.h /dev/null
done

# A struct of the same name and layout must not pass for another.
"$compiler" -w "$here/launchers_names.cl" -DKERNEL=two -DFIELD=float --emit-header two.h
cc -x c -I "$here/../../../include" -fsyntax-only -include one.h -include two.h /dev/null 2>&1 |
  grep -q 'two sources define cell in different ways'
