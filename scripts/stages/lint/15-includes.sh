# shellcheck shell=bash disable=SC2154
# Each header compiles alone, and so does each source of the compiler
# The default build compiles the other sources alone, in the readme stage of the tests.
require_packages "${core_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}"

plugin=$root/build-lint/skip_system_bodies.so
clang=(clang++-19 -std=c++20 -isystem "$(llvm-config-19 --includedir)")
mkdir -p "${plugin%/*}"
"${clang[@]}" -shared -fPIC scripts/lib/skip_system_bodies.cpp -o "$plugin"
# As in a debug build, the compiler's files get the common parts of LLVM for nothing.
precompiled=$root/build-lint/precompiled.pch
"${clang[@]}" -fpch-instantiate-templates lib/compiler/precompiled.hpp -o "$precompiled"

# unproven_headers FOLDER. A source that includes its own header first has proven it already.
unproven_headers() {
  local header source
  while IFS= read -r header; do
    source=${header%.hpp}.cpp
    [[ -f $source && $(grep -m 1 '^#include' "$source") == *[\"/]"${header##*/}"\" ]] ||
      printf '%s\0' "$header"
  done < <(find "$1" -name '*.hpp')
}

# compile_alone FOLDER [OPTION...]: checks each file that the input names, as a part of that folder.
compile_alone() {
  xargs -0 -r -n 1 -P "$(nproc)" "${clang[@]}" -fsyntax-only -w -fplugin="$plugin" \
    -I"$1" "${@:2}" -Ilib -Iinclude -xc++
}

status=0
for part in lib/*/ tools/cpudev* bindings/opencl; do
  options=()
  [[ $part != @(lib/compiler/|tools/cpudev-*) ]] || options=(-Ilib/compiler -include-pch "$precompiled")
  unproven_headers "$part" | compile_alone "$part" "${options[@]}" || status=1
done
find lib/compiler -name '*.cpp' -print0 |
  compile_alone lib/compiler -include-pch "$precompiled" || status=1
((status == 0))
