# shellcheck shell=bash disable=SC2154
# gofmt and go vet on Go
# shellcheck source=scripts/lib/go.sh
source "$root/scripts/lib/go.sh"
prepare_go_stage

unformatted=$(sources '*.go' | xargs -0 "$(go env GOROOT)/bin/gofmt" -l)
[[ -z $unformatted ]] || die "run gofmt -w on:"$'\n'"$unformatted"
go -C bindings/go vet ./...
go -C bench/suites/go vet ./...
