# shellcheck shell=bash disable=SC2154
# The Rust crates' tests with the oldest Rust that they support, which is Debian 12's
# shellcheck source=scripts/lib/rust.sh
source "$root/scripts/lib/rust.sh"
oldest=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$rust_workspace/Cargo.toml")
prepare_rust_stage

if [[ $(rustc --version 2>/dev/null) != "rustc $oldest."* ]]; then
  if ! grep -qx VERSION_CODENAME=bookworm /etc/os-release; then
    lacks_toolchain "this needs Rust $oldest on the PATH, or Debian 12"
    exit
  fi
  # Unpacked and not installed, since it conflicts with Debian's newer Rust.
  require_packages libllvm14 libgit2-1.5 libcurl3-gnutls
  "$root/scripts/lib/unpack-packages" "$folder/toolchain" "$(dpkg --print-architecture)" \
    rustc cargo libstd-rust-dev "libstd-rust-$oldest"
  PATH=$folder/toolchain/usr/bin:$PATH
  LD_LIBRARY_PATH+=:$folder/toolchain/usr/lib/$(gcc -print-multiarch)
fi
rustc --version | grep -F "rustc $oldest."
cargo_test --workspace --all-targets
