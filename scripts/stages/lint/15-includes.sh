# shellcheck shell=bash disable=SC2154
# Each header compiles alone. The meson stage of the tests shows that each source does
require_packages "${core_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}"

# A source that includes its own header first has shown it already.
unproven_headers() {
  local header source
  while IFS= read -r header; do
    source=${header%.hpp}.cpp
    [[ -f $source && $(grep -m 1 '^#include' "$source") == *[\"/]"${header##*/}"\" ]] ||
      printf '%s\0' "$header"
  done < <(find lib tools bindings/opencl -name '*.hpp')
}

# As the main file, a header would draw a warning for its #pragma once.
unproven_headers | xargs -0 -n 1 -P "$(nproc)" g++ -std=c++20 -fsyntax-only -Ilib -Iinclude \
  -Ibindings/opencl \
  -Itools/cc -Itools/cli -isystem "$(llvm-config-19 --includedir)" -xc++ /dev/null -include
