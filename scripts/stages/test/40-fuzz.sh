# shellcheck shell=bash disable=SC2154
# Each libFuzzer target in tests/fuzz, from a fixed seed
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${clang_packages[@]}" \
  "${optional_packages[@]}"
configure_asan
build "$folder" fuzzers

ran=0
for source in "$root"/tests/fuzz/*.cpp; do
  name=$(basename "$source" .cpp)
  [[ $name =~ $test_filter ]] || continue
  # libFuzzer adds to the corpus that it is given, so it gets a copy.
  corpus=$folder/corpus/$name
  rm -rf "$corpus"
  mkdir -p "$corpus"
  if [[ -d $root/tests/fuzz/corpus/$name ]]; then
    cp -R "$root/tests/fuzz/corpus/$name/." "$corpus"
  fi
  say "Fuzzing $name for $fuzz_seconds s"
  quietly "$folder/tests/fuzz/fuzz_$name" -seed=1 -max_total_time="$fuzz_seconds" -timeout=20 \
    -verbosity=0 -artifact_prefix="$folder/$name-" "$corpus"
  ran=$((ran + 1))
done
((ran > 0)) || die "no fuzzer matches '$test_filter'"
