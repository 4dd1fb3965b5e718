# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # shared with common.sh, stages.sh and the stages
# What the stages of scripts/test share.

test_filter=.
fuzz_seconds=5

test_packages=("${core_packages[@]}" libcmocka-dev libpng-dev qemu-user python3)
tool_packages=(libcli11-dev libfmt-dev nlohmann-json3-dev)
clang_packages=(clang-19 libclang-rt-19-dev llvm-19)

with_gcc=(-DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++)
with_clang=(-DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19)

# Quick to compile, with assertions on and line numbers in reports.
for_sanitizers=(-DCMAKE_BUILD_TYPE=Debug -DCMAKE_{C,CXX}_FLAGS_DEBUG='-O1 -gline-tables-only'
  -DCPUDEV_UNITY_BUILD=ON)

# lacks_toolchain REASON: a visible skip, but in CI a failure.
lacks_toolchain() {
  [[ -z ${CI-} ]] || die "$1"
  say "Skipped: $1"
}

# configure_stage [CMAKE-OPTION...]: sets $folder to the stage's build folder, and configures it.
configure_stage() {
  folder=$root/build-$stage
  configure "$folder" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "$@"
}

# Builds $folder and runs its tests, except those labelled no-STAGE.
build_and_test() {
  build "$folder"
  ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    --no-label-summary --tests-regex "$test_filter" --label-exclude "^no-$stage\$"
}
