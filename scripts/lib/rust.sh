# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # shared with common.sh, testing.sh and the stages
# What the Rust stages and the Rust benchmark share.

rust_workspace=$root/bindings/rust

# The tools need a newer Rust than the crates do: rayon, and Cargo's sparse registry.
rust_for_tools=1.85

# require_rust [TOOL...]: installs Debian's Rust, unless a recent one with these Cargo tools is here.
require_rust() {
  require_packages gcc libc6-dev pkgconf ca-certificates
  local version tool is_usable=true
  version=$(cargo --version 2>/dev/null | cut -d ' ' -f 2) || true
  dpkg --compare-versions "${version:-0}" ge "$rust_for_tools" || is_usable=false
  for tool; do
    cargo "$tool" --version &>/dev/null || is_usable=false
  done
  if ! $is_usable; then
    require_packages rustc-web cargo-web rustfmt-web rust-web-clippy
    export PATH=/usr/bin:$PATH
  fi
}

# use_installed_library FOLDER PREFIX: installs only the library of a CMake build, and has pkg-config
# and the loader find it there.
use_installed_library() {
  quietly cmake -DCMAKE_INSTALL_PREFIX="$2" -DCMAKE_INSTALL_LOCAL_ONLY=ON -P "$1/cmake_install.cmake"
  PKG_CONFIG_PATH=$(find "$2" -type d -name pkgconfig)
  export PKG_CONFIG_PATH LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*}
}

# Sets $folder to the stage's own, and installs the library that the native stage builds.
prepare_rust_stage() {
  require_packages "${test_packages[@]}" "${tool_packages[@]}"
  configure_native
  build "$folder" cpudev cpudev_static
  use_installed_library "$folder" "$root/build-$stage/with a space"
  folder=$root/build-$stage
  export CARGO_TARGET_DIR=$folder/target CARGO_PROFILE_DEV_DEBUG=0 RUSTFLAGS='-D warnings'
}

# cargo_test [OPTION...]: the tests of the workspace. Their names are matched as text.
cargo_test() {
  (cd "$rust_workspace" && timeout 600 cargo test --quiet --locked "$@" -- "${test_filter#.}")
}
