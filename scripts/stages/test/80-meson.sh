# shellcheck shell=bash disable=SC2154
# Meson: its default build works, and it plans the same tests and files as CMake
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}" \
  meson make doxygen bash-completion libudev-dev
configure_native "${with_every_part[@]}"
build "$folder" cpudev
cmake_library=$folder/lib/libcpudev.so

folder=$root/build-$stage
prefix='/usr/local/a prefix'
mkdir -p "$folder/cmake/.cmake/api/v1/query"
touch "$folder/cmake/.cmake/api/v1/query/codemodel-v2"
configure "$folder/cmake" --preset everything "${with_gcc[@]}" \
  -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib/multiarch

# --wipe would keep the options with which the last run ended.
rm -rf "$folder/meson"
quietly meson setup "$folder/meson" "$root" --prefix "$prefix" --libdir lib/multiarch \
  --auto-features enabled --default-library both --buildtype plain --unity on --unity-size 1000
say "Building in ${folder#"$root/"}/meson"
quietly meson compile -C "$folder/meson" lib/cpudev:shared_library
python3 -B "$root/tests/install/compare_builds.py" "$folder"/{cmake,meson} \
  "$cmake_library" "$folder/meson/lib/libcpudev.so"

# The installation serves each consumer.
quietly meson configure "$folder/meson" -D{docs,compiler,opencl,tools}=disabled
quietly meson test -C "$folder/meson" --print-errorlogs install_{pkg_config,find_package,static}

# The build that docs/guide/packaging.md gives, but with its sources gathered: the readme stage has
# compiled each alone. The last -O counts, and optimising would double the time.
say "Building in ${folder#"$root/"}/default"
rm -rf "$folder/default"
CXXFLAGS=-O0 quietly meson setup "$folder/default" "$root" --unity on --unity-size 1000
quietly nice meson compile -C "$folder/default" --ninja-args=-k0
# A test of each part shows that it links and loads. The native stage has run the rest.
quietly meson test -C "$folder/default" --print-errorlogs program_variants cpudev_select \
  opencl_kernels cpudev-cc_linkage
# Meson succeeds when no test matches.
[[ $(meson test -C "$folder/default" --list --suite passes) == *passes/* ]] ||
  die "Meson has no IR tests"
quietly meson test -C "$folder/default" --print-errorlogs --suite passes
