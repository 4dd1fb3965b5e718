# shellcheck shell=bash disable=SC2154
# New Go modules outside the checkout: the quick start, the embedded kernel, and no library
# shellcheck source=scripts/lib/go.sh
source "$root/scripts/lib/go.sh"
prepare_go_stage
# The programs find the library by their run path.
unset LD_LIBRARY_PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# new_module NAME BINDING: enters a new module, made as docs/guide/go.md says.
new_module() {
  mkdir "$work/$1"
  cd "$work/$1" || exit
  quietly go mod init "$1"
  go mod edit -require=cpudev@v0.0.0 -replace=cpudev="$2"
}

# expect TEXT OUTPUT
expect() { [[ $2 == *"$1"* ]] || die "expected '$1', but got: $2"; }

new_module quickstart "$root/bindings/go"
awk '/^```$/ && inside { exit } inside; /^```go$/ { inside = 1 }' "$root/docs/guide/go.md" >main.go
expect 998001 "$(go run .)"

new_module embedded "$root/bindings/go"
cp -r "$root"/bindings/go/examples/embed/{main.go,kernels} .
rm -f kernels/*.so
go generate
go build
rm -r kernels
expect 'y[100] = 201, by the build for' "$(./embedded)"
if [[ $(go env GOARCH) == amd64 ]]; then
  expect 'the build for x86-64.' "$(CPUDEV_MAX_ISA=x86-64 ./embedded)."
fi

new_module prices "$root/bindings/go"
cp -r "$root"/bindings/go/examples/montecarlo/{main.go,kernels} .
CPUDEV_CC=$(native_compiler) go generate
expect "$monte_carlo_result" "$(go run .)"

# A copy, for which Go's cache holds nothing.
cp -r "$root/bindings/go" "$work/binding"
new_module bare "$work/binding"
cp "$work/quickstart/main.go" .
expect 'install libcpudev' "$(PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$work go build 2>&1)"
expect 'install a C compiler' "$(CGO_ENABLED=0 go build 2>&1)"
