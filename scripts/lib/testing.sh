# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # shared with common.sh, stages.sh and the stages
# What the stages of scripts/test share.

test_filter=.
fuzz_seconds=5

test_packages=("${core_packages[@]}" libcmocka-dev libpng-dev qemu-user python3)
tool_packages=(libcli11-dev libfmt-dev nlohmann-json3-dev)
clang_packages=(clang-19 libclang-rt-19-dev llvm-19 lld-19)
abi_packages=("${test_packages[@]}" "${tool_packages[@]}" abigail-tools clang-19)
# For cpudev-cc and its IR tests, the OpenCL driver, the MPI example and the manual.
optional_packages=(clang-19 llvm-19-dev libclang-19-dev libclang-cpp19-dev liblld-19-dev
  libpolly-19-dev llvm-19-tools zlib1g-dev libzstd-dev libsleef3 ocl-icd-opencl-dev libopenmpi-dev
  doxygen)

with_gcc=(-DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++)
with_clang=(-DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
  -DCMAKE_{EXE,SHARED,MODULE}_LINKER_FLAGS=-fuse-ld=lld-19)
with_every_part=(-DCPUDEV_BUILD_{TOOLS,COMPILER,OPENCL,MPI_EXAMPLE,DOCS}'=ON')
without_optional_parts=(-DCPUDEV_BUILD_{COMPILER,OPENCL,MPI_EXAMPLE,DOCS}'=OFF')

# With line numbers in reports.
for_sanitizers=("${with_clang[@]}" -DCPUDEV_BUILD_{MPI_EXAMPLE,DOCS}'=OFF' -DCMAKE_BUILD_TYPE=Debug
  -DCMAKE_{C,CXX}_FLAGS_DEBUG='-O1 -gline-tables-only' -DCPUDEV_LIBRARY_OPTIONS=-O1)

# Tests that are dear to build or to emulate, and whose subject is the same on every architecture.
portable_tests='bindings/cpp/|runtime/(trace/|queue/(failure|graph|ordering|scale)'
portable_tests+='|scheduler/(limits|placement)|process/(confinement|neighbours)'
portable_tests+='|host/cgroup_files|info/reference)'

# lacks_toolchain REASON: a visible skip, but in CI a failure.
lacks_toolchain() {
  [[ -z ${CI-} ]] || die "$1"
  say "Skipped: $1"
}

# require_spirv_translator: puts llvm-spirv-19 on PATH. Debian 12 lacks it, but conda-forge has it.
require_spirv_translator() (
  program=llvm-spirv-19
  # Two stages may ask at once.
  exec {lock}<"$root/scripts"
  flock "$lock"
  if command -v "$program" >/dev/null; then
    return
  elif [[ $(apt-cache madison "$program" 2>/dev/null) ]]; then
    require_packages "$program"
  elif command -v micromamba >/dev/null; then
    say "Installing $program from conda-forge, in /opt/$program"
    quietly as_root "$(command -v micromamba)" create -y -p "/opt/$program" -c conda-forge "$program"
    as_root ln -sf "/opt/$program/bin/$program" /usr/local/bin/
  else
    lacks_toolchain "the tests of SPIR-V need $program, or micromamba to install it"
  fi
)

# configure_stage [CMAKE-OPTION...]: sets $folder to the stage's build folder, and configures it.
# No build type defines NDEBUG here, so assertions are on.
configure_stage() {
  folder=$root/build-$stage
  configure "$folder" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DBUILD_TESTING=ON \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE=-O3 \
    -DCMAKE_PROJECT_cpudev_INCLUDE="$root/scripts/lib/QuickBuild.cmake" "$@"
}

# configure_native [CMAKE-OPTION...]: the build whose library the ABI gate and the bindings use too.
configure_native() {
  stage=native configure_stage "${with_gcc[@]}" -DCPUDEV_BUILD_STATIC=ON \
    -DCPUDEV_LIBRARY_OPTIONS='-O3 -g -fno-var-tracking' "$@"
}

# native_compiler: builds the native stage's cpudev-cc, and prints its path.
native_compiler() (
  {
    require_packages "${test_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}"
    configure_native "${with_every_part[@]}"
    build "$folder" cpudev_cc
  } >&2
  echo "$folder/tools/cpudev-cc/cpudev-cc"
)

# What each language's Monte Carlo example prints.
monte_carlo_result='mean 100.0, 35.3% from 75 to 100, 6.7% above 150, the first 198.2'

# The build that the tests under AddressSanitizer share with the fuzzers.
configure_asan() {
  # The built-ins' other tests spend their time in kernels, which no sanitizer instruments.
  stage=asan configure_stage "${for_sanitizers[@]}" -DCPUDEV_SANITIZE=address,undefined \
    -DCPUDEV_BUILD_{FUZZERS,TOOLS,COMPILER,OPENCL}=ON \
    -DCPUDEV_TESTS_LEFT_OUT='^compiler/builtins/(conversions|integers|maths|overloads)'
}

# configure_cross ARCHITECTURE [CMAKE-OPTION...]: the core, for this architecture of Debian's, with
# the toolchain file that is named after the stage.
configure_cross() {
  sysroot=$root/build-$stage/sysroot
  "$root/scripts/lib/unpack-packages" "$sysroot" "$1" libtbb-dev libtbb12 libtbbmalloc2 \
    libhwloc-dev libhwloc15 libudev1 libxxhash-dev libxxhash0 libcmocka-dev libcmocka0 \
    libpng-dev libpng16-16 zlib1g-dev zlib1g
  shift
  configure_stage --toolchain "$root/cmake/toolchains/$stage.cmake" -DCPUDEV_SYSROOT="$sysroot" \
    "${without_optional_parts[@]}" -DCPUDEV_BUILD_TOOLS=OFF \
    -DCPUDEV_TESTS_LEFT_OUT="^($portable_tests)" "$@"
}

# require_ir_tests: fails if $folder has left them out, as a build does that lacks lit or FileCheck.
require_ir_tests() {
  [[ $(ctest --test-dir "$folder" --show-only) == *' passes/'* ]] || die "$folder has no IR tests"
}

# build_and_test [CTEST-OPTION...]: builds $folder, and runs its tests but those labelled no-STAGE.
build_and_test() {
  build "$folder"
  ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    --no-label-summary --tests-regex "$test_filter" --label-exclude "^no-$stage\$" "$@"
}
