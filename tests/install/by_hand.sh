#!/usr/bin/env bash
# The commands under "Building by hand" in docs/guide/kernels.md work as they stand.
set -euo pipefail
if [[ $("$CC" -dumpmachine) != x86_64-* ]]; then
  echo "The commands are for x86-64"
  exit 77
fi
# shellcheck source=tests/install/installed.sh
source "$SOURCE/tests/install/installed.sh"

# blocks LANGUAGE
blocks() {
  sed -n '/^## Building by hand/,/^## /p' "$SOURCE/docs/guide/kernels.md" | sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}"
}
# shellcheck disable=SC2317 # the manual's commands call it
cc() { command "$CC" "$@"; }

# Those commands are for a prefix without spaces.
ln -s "$prefix" "$scratch/prefix"
sed -i "s|^prefix=.*|prefix=$scratch/prefix|" "$libdir/pkgconfig/cpudev.pc"

# It collides with the program's own unless it is sealed in.
echo 'int main(void) { return 1; }' | cc -x c -c - -o helpers_v3.o
eval "$(blocks sh)"
{ printf '#include <cpudev/program.h>\nCPUDEV_DECLARE_VARIANTS(blur);\n' && blocks c; } >variants.c
eval "cc app.c variants.c blur_v1.o sealed_v3.o $(pkg-config --cflags --libs cpudev) -o app"

export LD_LIBRARY_PATH=$libdir
expect_best ./app
expect_best ./app ./blur
