#!/usr/bin/env bash
# The driver's .icd file names the driver under the prefix that is chosen at installation.
set -euo pipefail
staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT

if [[ -f $BUILD/CMakeCache.txt ]]; then
  DESTDIR=$staged "$CMAKE" --install "$BUILD/bindings/opencl" --component Unspecified \
    --prefix "/another prefix" >/dev/null
else
  meson install -C "$BUILD" --destdir "$staged" --no-rebuild --quiet
fi
driver=$(find "$staged" -name cpudev.icd -exec cat {} +)
# Under /usr it is a bare name.
if [[ ! -f $staged$driver && ! ($PREFIX == /usr && $driver == libcpudev-opencl.so) ]]; then
  echo "cpudev.icd names '$driver', which was not installed" >&2
  exit 1
fi
