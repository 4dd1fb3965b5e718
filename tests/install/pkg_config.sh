#!/usr/bin/env bash
# The README's program compiles against an installation, and prints what the README says.
set -euo pipefail
# shellcheck source=tests/install/installed.sh
source "$SOURCE/tests/install/installed.sh"

awk '/^```c$/ { inside = 1; next } inside && /^```$/ { exit } inside' "$SOURCE/README.md" >first.c

export PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig
options=()
if grep -qx 'prefix=/usr' "$PKG_CONFIG_PATH/cpudev.pc"; then
  options=("--define-variable=prefix=${prefix// /\\ }")
fi
# xargs undoes pkg-config's escaping of spaces, as make's shell would.
"$PKG_CONFIG" "${options[@]}" --cflags --libs cpudev |
  xargs "$CC" -std=c99 -Wall -Wextra -pedantic -Werror first.c -o first

printed=$(LD_LIBRARY_PATH=$prefix/$LIBDIR ./first)
echo "$printed"
grep -qF "# prints $printed" "$SOURCE/README.md"
[[ $printed == *' = '* ]]
