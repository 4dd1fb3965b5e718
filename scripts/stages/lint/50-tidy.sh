# shellcheck shell=bash disable=SC2154
# clang-tidy on everything that CMake compiles
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${clang_packages[@]}" clang-tidy-19 \
  libomp-19-dev libpthreadpool-dev jq
folder=$root/build-lint
configure "$folder" "${with_clang[@]}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DCPUDEV_BUILD_{BENCHMARKS,FUZZERS}=ON -DCPUDEV_UNITY_BUILD=ON

# Kernels are compiled once for each target, but need checking only once. Generated files need none,
# except those that gather the library's sources: most of a check's time goes on system headers.
mkdir -p "$folder/tidy"
jq --arg generated "$folder/" \
  'map(select(.file | contains("UnifiedSource") or (startswith($generated) | not))) | unique_by(.file)' \
  "$folder/compile_commands.json" >"$folder/tidy/compile_commands.json"
jq -j '.[].file + "\u0000"' "$folder/tidy/compile_commands.json" |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-19 -p "$folder/tidy" --quiet \
    --extra-arg=-fno-caret-diagnostics
