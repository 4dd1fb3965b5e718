# shellcheck shell=bash disable=SC2154
# rustfmt, clippy and rustdoc on the Rust crates and the Rust benchmark, and bindgen's output
# shellcheck source=scripts/lib/rust.sh
source "$root/scripts/lib/rust.sh"
require_rust fmt clippy
require_packages bindgen libclang1-14 libclang-common-19-dev
"$root/scripts/bindgen" --check

# Nothing is linked, so the build need not look for the library.
export CARGO_TARGET_DIR=$root/build-lint/rust DOCS_RS=1

CPUDEV_CC=$(native_compiler)
export CPUDEV_CC

for workspace in "$root/bench/suites/rust" "$rust_workspace"{/examples/monte-carlo,}; do
  cd "$workspace" || exit
  cargo fmt --all --check
  cargo clippy --quiet --workspace --all-targets -- -D warnings
done
RUSTDOCFLAGS='-D warnings' cargo doc --quiet --workspace --no-deps
