#!/usr/bin/env bash
# A CMake project fetches the library and builds it, and nothing else of ours.
set -euo pipefail
# shellcheck source=tests/install/snapshot.sh
source "$SOURCE/tests/install/snapshot.sh"

recipe FetchContent cmake | sed "s|REPOSITORY_URL|$repository|" >fetch.cmake
recipe CMake cmake | sed 's/^find_package.*/include(fetch.cmake)/' >CMakeLists.txt
cmake -B build -G Ninja -DBUILD_TESTING=ON -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
cmake --build build
expect_best build/app

[[ -z $(find build/_deps/cpudev-build -name tests -o -name compiler -o -name cpudev-cc \
  -o -path '*/tools/cpudev' -o -name examples -o -name docs) ]]
grep -x 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
