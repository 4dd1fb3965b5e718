# shellcheck shell=bash disable=SC2154
# clang-tidy on everything that CMake compiles, or the files that match $TIDY_FILES
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${clang_packages[@]}" \
  "${optional_packages[@]}" clang-tidy-19 libomp-19-dev libpthreadpool-dev jq
stage=lint configure_stage "${with_clang[@]}" "${with_every_part[@]}" \
  -DCPUDEV_BUILD_{BENCHMARKS,FUZZERS}=ON -DCMAKE_{EXPORT_COMPILE_COMMANDS,DISABLE_PRECOMPILE_HEADERS}=ON

# An example includes this.
mkdir -p "$folder/examples/monte_carlo_headers"
"$(native_compiler)" examples/monte_carlo/prices.cl --table-symbol prices -o /dev/null \
  --emit-header "$folder/examples/monte_carlo_headers/prices.h"

tidy=$folder/tidy
mkdir -p "$tidy"
clang++-19 -std=c++20 -shared -fPIC -isystem "$(llvm-config-19 --includedir)" \
  scripts/lib/skip_system_headers.cpp -o "$tidy/plugin.so"
# A precompiled header serves only files that have the same options.
options=(-std=c++20 -O2 -fPIC -pthread)
clang++-19 "${options[@]}" -fpch-instantiate-templates scripts/lib/common_headers.hpp \
  -o "$tidy/common.pch"

# Kernels are compiled once for each target, but need checking only once. Generated files need none,
# except those that gather sources. These take longest, so they go first.
jq --arg generated "$folder/" --arg wanted "${TIDY_FILES-}" \
  --arg precompiled " ${options[*]} -include-pch \"$tidy/common.pch\"" '
  def gathers: contains("UnifiedSource");
  map(select(.file | test($wanted) and (gathers or (startswith($generated) | not))))
  | unique_by(.file) | sort_by(.file | gathers | not)
  | .[].command |= gsub(" -f(sanitize|align)[^ ]*"; "")
  | (.[].command | select(contains("-std=c++20") and (test("-march|-fopenmp") | not))) += $precompiled' \
  "$folder/compile_commands.json" >"$tidy/compile_commands.json"
jq -j '.[].file + "\u0000"' "$tidy/compile_commands.json" |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-19 -p "$tidy" --quiet --load "$tidy/plugin.so" \
    --extra-arg=-fno-caret-diagnostics
