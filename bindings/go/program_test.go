package cpudev_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"cpudev"
	"cpudev/internal/linked"
)

func TestEveryWayOfLoadingPicksTheBest(t *testing.T) {
	best := targets[must(device.SelectBinary(targets...))]
	file := stem + "." + best + ".so"
	var candidates []cpudev.Binary
	for _, target := range targets {
		candidates = append(candidates, cpudev.Binary{Image: must(os.ReadFile(stem + "." + target + ".so"))})
	}
	want := must(cpudev.Binary{Path: file}.Target())
	for i, program := range []*cpudev.Program{
		must(device.LoadVariants(stem)),
		must(device.LoadFS(os.DirFS(filepath.Dir(stem)), filepath.Base(stem))),
		must(device.Load(candidates...)),
		must(device.LoadFile(file)),
		must(device.LoadImage(must(os.ReadFile(file)))),
	} {
		if got := must(cpudev.ProgramInfoTarget.Get(program)); got != want {
			t.Errorf("way %d loaded %s, not %s", i, got, want)
		}
		wantSlice(t, must(cpudev.ProgramInfoKernelNames.Get(program)), []string{"saxpy", "echo", "reverse_groups", "sum_of_eight", "refuse", "vectors", "structs"})
	}
}

func TestLoadingBadInput(t *testing.T) {
	files := fstest.MapFS{"k/blur.fast.x86-64.so": {}, "k/bad.native_cpu.so": {Data: []byte("text")}}
	wantError(t, errorOf(device.LoadFS(files, "k/blur")), cpudev.ErrNotFound, "k/blur", "go generate")
	wantError(t, errorOf(device.LoadFS(files, "k/bad")), cpudev.ErrInvalidBinary)
	wantError(t, errorOf(device.LoadFile(stem+".missing")), cpudev.ErrNotFound)
	wantError(t, errorOf(device.LoadFile("a\x00b")), cpudev.ErrInvalidValue, "NUL")
	wantError(t, errorOf(must(device.LoadVariants(stem)).Kernel("blur")), cpudev.ErrNotFound, "saxpy")
	wantError(t, errorOf(must(device.LoadVariants(stem)).Variable("count")), cpudev.ErrNotFound, "count")
}

func TestLinkedKernels(t *testing.T) {
	for _, k := range []*cpudev.Kernel{
		must(must(device.LoadLinked(linked.Variants())).Kernel("count_up")),
		must(cpudev.KernelFromC(linked.Description())),
	} {
		out := make([]int32, 3)
		check(device.Launch(k, cpudev.Items(len(out)), out))
		wantSlice(t, out, []int32{0, 1, 2})
	}
}
