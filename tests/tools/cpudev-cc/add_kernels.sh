#!/bin/sh
# add_kernels.sh COMPILER LIBRARY: cpudev_add_kernels builds OpenCL C, as files and linked in, and
# again when a header changes.
set -eu
compiler=$(realpath "$1")
library=$(realpath "$2")
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source="$work/my source"
build="$work/my build"
cp -R "$here/add_kernels" "$source"
mkdir "$source/headers"

expect() {
  echo "#define FROM_HEADER $1" >"$source/headers/value.h"
  cmake --build "$build"
  printed=$("$build/app" "$build/out/as_files")
  if [ "$printed" != "$2" ]; then
    echo "expected $2, not $printed" >&2
    exit 1
  fi
}

cmake -S "$source" -B "$build" -DCHECKOUT="$here/../../.." \
  -DCPUDEV_CC="$compiler" -DLIBRARY="$library"
expect 100 "123 123"
expect 400 "423 423"

exported=$(nm --dynamic --defined-only "$build/libplug_in.so")
if echo "$exported" | grep linked_; then
  echo "another library's kernels could take the place of these" >&2
  exit 1
fi
