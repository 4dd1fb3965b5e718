# shellcheck shell=bash disable=SC2154
# The Rust crates: their tests, their examples, and a crate outside the checkout
# shellcheck source=scripts/lib/rust.sh
source "$root/scripts/lib/rust.sh"
require_rust
require_packages git
prepare_rust_stage
host=$(rustc -vV | sed -n 's/^host: //p')

# This lets a stable rustdoc check the error code of each example that must not compile.
RUSTC_BOOTSTRAP=1 cargo_test --workspace

say "The same under AddressSanitizer"
if compgen -G "$(rustc --print target-libdir)/*rt.asan.a" >/dev/null; then
  # Some tests forget things on purpose.
  ASAN_OPTIONS=detect_leaks=0 RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zsanitizer=address \
    cargo_test --target "$host" --test api
else
  say "Skipped: this Rust has no AddressSanitizer"
fi

say "The kernel library, built without libcpudev and run from C"
# build_kernels [RUSTC-OPTION...]
build_kernels() {
  PKG_CONFIG=false CARGO_TARGET_DIR=$folder/kernels cargo rustc --quiet --locked --release \
    --manifest-path "$rust_workspace/examples/kernel-library/Cargo.toml" -- "$@"
}
kernels=$folder/kernels/release/libcpudev_example_kernels.so
cc -Wall -Wextra -Werror -I "$root/include" "$rust_workspace/examples/kernel-library/host.c" \
  -L "$LD_LIBRARY_PATH" -lcpudev -o "$folder/host"
if [[ $host == x86_64-* ]]; then
  build_kernels -C target-cpu=x86-64-v3
  refusal=$(CPUDEV_MAX_ISA=x86-64-v2 "$folder/host" "$kernels" 2>&1) && die "it ran without AVX2"
  [[ $refusal == *avx2* ]] || die "the library was refused for another reason: $refusal"
fi
build_kernels
"$folder/host" "$kernels"

say "A new crate that depends on a Git repository"
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
# A repository of its own holds the files as they are now, committed or not.
git init --quiet "$outside/libcpudev"
git -C "$outside/libcpudev" --work-tree "$root" add "$rust_workspace"
git -C "$outside/libcpudev" -c user.name=test -c user.email=test -c commit.gpgsign=false \
  commit --quiet --message Snapshot

export CARGO_HOME=$outside/cargo CARGO_TARGET_DIR=$outside/target
quietly cargo new --vcs none "$outside/consumer"
cd "$outside/consumer" || exit
quietly cargo add cpudev --git "file://$outside/libcpudev"
# shellcheck disable=SC2016 # the backticks are Markdown's
sed -n '/^```rust$/,/^```$/{//!p}' "$root/docs/guide/rust.md" >src/main.rs
cp -r "$rust_workspace/cpudev/examples" .

error=$(PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$outside cargo build 2>&1) &&
  die "it built without the library"
[[ $error == *Install*libcpudev-dev* ]] || die "the error does not say what to install: $error"
unset LD_LIBRARY_PATH
cargo run --quiet
cargo run --quiet --example saxpy -- "$kernels"

say "The same crate, with OpenCL C in its build script"
CPUDEV_CC=$(native_compiler)
export CPUDEV_CC
quietly cargo add --build cpudev-build --git "file://$outside/libcpudev"
cp -r "$rust_workspace"/examples/monte-carlo/{build.rs,src} .
cargo build --quiet
[[ $("$CARGO_TARGET_DIR/debug/consumer") == "$monte_carlo_result" ]] || die "its result is wrong"
echo 'oops' >>src/prices.cl
error=$(cargo build 2>&1) && die "it did not compile the kernel again"
[[ $error == *"src/prices.cl:16:1: error"* ]] || die "the error lacks its line: $error"
