#!/bin/sh
# linkage.sh COMPILER LIBRARY: of the code that the two share, only the library takes what uses hwloc
# and what installs fork handlers at load time.
set -eu
compiler=$(nm --dynamic --undefined-only "$1")
library=$(nm --dynamic --undefined-only "$2")

for name in hwloc_ atfork; do
  if echo "$compiler" | grep "$name"; then
    echo "the compiler has taken code that only the runtime needs" >&2
    exit 1
  fi
  if ! echo "$library" | grep -q "$name"; then
    echo "the library imports nothing named like $name" >&2
    exit 1
  fi
done
