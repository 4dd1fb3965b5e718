#!/bin/sh
# embed.sh BITCODE SOURCE: writes the compiled library as an array in C. A compiler cache would not
# see a change to a file that the assembler includes.
set -eu
{
  echo 'const unsigned char cpudev_builtins[] = {'
  od -An -v -tu1 "$1" | sed 's/[0-9][0-9]*/&,/g'
  echo '};'
  echo 'const unsigned cpudev_builtins_size = sizeof cpudev_builtins;'
} >"$2"
