#!/usr/bin/env bash
# A Meson project finds an installation.
set -euo pipefail
if ! command -v meson; then
  echo "Meson is missing"
  exit 77
fi
# shellcheck source=tests/install/installed.sh
source "$SOURCE/tests/install/installed.sh"

recipe Meson meson >meson.build
meson setup build --wrap-mode=nofallback
meson compile -C build
export LD_LIBRARY_PATH=$libdir
expect_best build/app
expect_best build/app build/blur
