#!/usr/bin/env bash
# A Meson project in C builds the static library as a subproject, and nothing else of ours.
set -euo pipefail
# shellcheck source=tests/install/snapshot.sh
source "$SOURCE/tests/install/snapshot.sh"

mkdir subprojects
recipe 'A Meson subproject' ini | sed "s|REPOSITORY_URL|$repository|" >subprojects/cpudev.wrap
recipe Meson meson >meson.build
meson setup build --force-fallback-for=cpudev -Dcpudev:default_library=static -Dcpp_std=c++14 \
  -Ddebug=false -Dunity=subprojects -Dunity_size=1000
meson compile -C build
expect_best build/app
expect_best build/app build/blur

[[ $(readelf --dynamic build/app) != *libcpudev* ]]
[[ -z $(find build/subprojects -type f -executable) ]]
