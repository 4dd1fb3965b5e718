# shellcheck shell=bash disable=SC2154
# The README's build, with its default options, and what it installs
# shellcheck source=scripts/lib/opencl.sh
source "$root/scripts/lib/opencl.sh"
require_packages "${core_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}" make \
  python3 libegl1
folder=$root/build-$stage
say "Building in ${folder#"$root/"}"
# The commands themselves, but for the name of the folder.
# shellcheck disable=SC2016 # the shell that runs them expands it
commands=$(sed -nE 's/^(cmake (-B|--build)) build\b/\1 "$1"/p' "$root/README.md")
[[ $commands == *-B*--build* ]] || die "README.md gives no commands that configure and build"
# Optimising would double the time.
export CMAKE_CXX_COMPILER_LAUNCHER=$root/scripts/lib/unoptimised
(cd "$root" && quietly nice bash -ec "$commands" bash "$folder")

say "Running what it installs"
installed=$folder/installed
rm -rf "$installed"
DESTDIR=$installed quietly cmake --install "$folder"
quietly "$installed/usr/local/bin/cpudev" info
quietly "$installed/usr/local/bin/cpudev-cc" "$root/examples/histogram/kernels.cl" -o "$folder/k.so"
use_driver "$folder"
run_piglit program/execute/{calls,local-memory,'*-loop'}
