// Command cpudev-kernels compiles a kernel library in C or OpenCL C for several instruction sets.
//
//	//go:generate go run cpudev/cmd/cpudev-kernels kernels/saxpy.c
//
// writes kernels/saxpy.x86-64.so, kernels/saxpy.x86-64-v3.so and so on, for go:embed and
// Device.LoadFS. Arguments after the first source go to the compiler, which is $CC or else cc; for
// a .cl file it is $CPUDEV_CC, or else the cpudev-cc that was installed with the library. To
// build for another architecture, run the command itself with GOARCH and CC set.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"cpudev/internal/variants"
)

func main() {
	goarch := os.Getenv("GOARCH")
	if goarch == "" {
		goarch = runtime.GOARCH
	}
	stem := flag.String("o", "", "write `STEM`.TARGET.so (default: the source without its extension)")
	targets := flag.String("targets", strings.Join(variants.Targets(goarch), ","),
		"a comma-separated `list` of x86-64[-vN], aarch64[+FEATURE...] or native_cpu")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: cpudev-kernels [OPTION...] SOURCE [COMPILER-ARGUMENT...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	list := strings.Fields(strings.ReplaceAll(strings.ToLower(*targets), ",", " "))
	if flag.NArg() == 0 || len(list) == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if *stem == "" {
		*stem = strings.TrimSuffix(flag.Arg(0), filepath.Ext(flag.Arg(0)))
	}
	if err := variants.Build(*stem, list, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "cpudev-kernels:", err)
		os.Exit(1)
	}
}
