// Package variants compiles a kernel library once for each target.
package variants

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Targets returns the usual targets of a GOARCH.
func Targets(goarch string) []string {
	switch goarch {
	case "amd64":
		return []string{"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"}
	case "arm64":
		return []string{"aarch64"}
	}
	return []string{"native_cpu"}
}

// Build compiles STEM.TARGET.so for each target. The arguments, which name the sources, go to the
// compiler in $CC, or else cc. If the first is OpenCL C, they go to cpudev-cc.
func Build(stem string, targets, arguments []string) error {
	if strings.EqualFold(filepath.Ext(arguments[0]), ".cl") {
		return buildOpenCL(stem, targets, arguments)
	}
	include, err := IncludeFolder()
	if err != nil {
		return err
	}
	compiler := command("CC", "cc")
	for _, target := range targets {
		options := []string{"-O3", "-shared", "-fPIC", "-fvisibility=hidden", "-I" + include}
		if target != "native_cpu" {
			options = append(options, "-march="+strings.Replace(target, "aarch64", "armv8-a", 1))
		}
		options = append(append(options, arguments...), "-lm", "-o", stem+"."+target+".so")
		if _, err := run(append(compiler, options...)); err != nil {
			return fmt.Errorf("compiling for %s: %w", target, err)
		}
	}
	return nil
}

func buildOpenCL(stem string, targets, arguments []string) error {
	compiler := os.Getenv("CPUDEV_CC")
	if compiler == "" {
		compiler = "cpudev-cc"
		if folder, err := installedFolder("bindir"); err == nil {
			if installed, err := exec.LookPath(filepath.Join(folder, compiler)); err == nil {
				compiler = installed
			}
		}
	}
	if _, err := exec.LookPath(compiler); err != nil {
		return fmt.Errorf("install cpudev-cc, or set CPUDEV_CC: %w", err)
	}
	for _, target := range targets {
		words := []string{compiler, "--target", target, "-o", stem + "." + target + ".so"}
		if _, err := run(append(words, arguments...)); err != nil {
			return fmt.Errorf("compiling for %s: %w", target, err)
		}
	}
	return nil
}

// IncludeFolder returns the folder that holds cpudev/kernel.h.
func IncludeFolder() (string, error) { return installedFolder("includedir") }

func installedFolder(variable string) (string, error) {
	output, err := run(append(command("PKG_CONFIG", "pkg-config"), "--variable="+variable, "cpudev"))
	if err != nil {
		return "", fmt.Errorf("install libcpudev-dev and pkg-config, or set PKG_CONFIG_PATH: %w", err)
	}
	return filepath.Clean(strings.ReplaceAll(strings.TrimSpace(output), `\ `, " ")), nil
}

func command(variable, usual string) []string {
	if words := strings.Fields(os.Getenv(variable)); len(words) > 0 {
		return words
	}
	return []string{usual}
}

func run(words []string) (string, error) {
	var output bytes.Buffer
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdout, cmd.Stderr = &output, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w", words[0], err)
	}
	return output.String(), nil
}
