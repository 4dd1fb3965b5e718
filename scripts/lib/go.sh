# shellcheck shell=bash
# shellcheck disable=SC2154 # shared with common.sh and testing.sh
# What the Go binding's tests, linters and benchmark share.

# The oldest release that the binding supports, with its last patches.
oldest_go=1.21.13
export GOTOOLCHAIN=local GOWORK=off CGO_ENABLED=1

# fetch_oldest_go: prints the bin folder of that release, which any go command can download.
fetch_oldest_go() {
  local modules=$root/build-go/modules toolchain file
  toolchain=golang.org/toolchain@v0.0.1-go$oldest_go.linux-$(go env GOHOSTARCH)
  if [[ ! -x $modules/$toolchain/bin/go ]]; then
    say "Downloading Go $oldest_go"
    (cd / && GOMODCACHE=$modules GOFLAGS=-modcacherw quietly go mod download "$toolchain") || return
    # A module can hold neither permissions nor another module's go.mod.
    while IFS= read -r -d '' file; do
      cp -f "$file" "${file%_go.mod}go.mod"
    done < <(find "$modules/$toolchain" -name _go.mod -print0)
    chmod -R +x "$modules/$toolchain"/{pkg/tool,bin}
  fi
  echo "$modules/$toolchain/bin"
}

# require_go: puts a go command that is new enough on the PATH.
require_go() {
  command -v go >/dev/null || require_packages golang-go ca-certificates
  local version bin
  version=$(go env GOVERSION) || version=go0
  if ! printf 'go%s\n%s\n' "${oldest_go%.*}" "$version" | sort --check=quiet --version-sort; then
    bin=$(fetch_oldest_go) || die "install Go ${oldest_go%.*} or later, and put it on the PATH"
    PATH=$bin:$PATH
    unset GOROOT
  fi
}

# use_library_in FOLDER: builds the library of a configured build folder, and installs it for cgo.
use_library_in() {
  local prefix=$1/go-prefix pc
  build "$1" cpudev
  # Only the top folder's rules: the library, its headers and cpudev.pc. Stages share the prefix.
  quietly flock "$1" cmake -DCMAKE_INSTALL_LOCAL_ONLY=ON -DCMAKE_INSTALL_PREFIX="$prefix" \
    -P "$1/cmake_install.cmake"
  pc=$(find "$prefix" -name cpudev.pc -printf %h)
  export PKG_CONFIG_PATH=$pc LD_LIBRARY_PATH=${pc%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  # Go's cache does not see a change to a header outside the package, but does one to this.
  CGO_CPPFLAGS=-DHEADERS_CHECKSUM=$(cat "$root"/include/cpudev/*.h | cksum | tr ' ' _)
  export CGO_CPPFLAGS
}

# Readies a stage to build Go code against the native stage's library.
prepare_go_stage() {
  require_packages "${test_packages[@]}" "${tool_packages[@]}"
  require_go
  configure_native
  build "$folder" cpudev_static
  use_library_in "$folder"
}
