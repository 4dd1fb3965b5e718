# shellcheck shell=bash disable=SC2154
# The Go binding: plain, under constant collection, with the race and cgo checks, and on Go 1.21
# shellcheck source=scripts/lib/go.sh
source "$root/scripts/lib/go.sh"
prepare_go_stage
cd "$root/bindings/go" || exit
options=(-count=1 -timeout=3m -vet=off -run "$test_filter")

go test "${options[@]}" ./...
say "GOGC=1"
go test "${options[@]}" -exec 'env GOGC=1' .
say "-race and cgocheck2"
GOEXPERIMENT=cgocheck2 go test "${options[@]}" -race .

if [[ $(go env GOVERSION) != "go$oldest_go" ]]; then
  if bin=$(fetch_oldest_go); then
    say "Go $oldest_go"
    env -u GOROOT "$bin/go" test "${options[@]}" .
  else
    lacks_toolchain "Go $oldest_go could not be downloaded"
  fi
fi
