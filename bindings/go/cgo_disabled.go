//go:build !cgo

package cpudev

// The compiler's error on this line tells the user what is wrong.
var _ int = "cpudev needs cgo: install a C compiler and set CGO_ENABLED=1"
