package cpudev_test

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"cpudev"
	"cpudev/internal/variants"
)

var (
	device  *cpudev.Device
	stem    string // Of the builds of testdata/kernels.c.
	targets = variants.Targets(runtime.GOARCH)
	forever = context.Background()
	errMine = errors.New("the test's own error")
)

// stemVariable spares a child process from building the kernels again.
const stemVariable = "TEST_KERNELS_STEM"

func TestMain(m *testing.M) {
	if stem = os.Getenv(stemVariable); stem == "" {
		folder := must(os.MkdirTemp("", "cpudev kernels"))
		defer os.RemoveAll(folder)
		stem = filepath.Join(folder, "kernels")
		if err := variants.Build(stem, targets, []string{"testdata/kernels.c", "-O1"}); err != nil {
			log.Panic(err)
		}
	}
	check(os.Setenv("CPUDEV_CC", "testdata/stand-in-cc"))
	check(os.Setenv("CPUDEV_CACHE_DIR", stem+"-cache"))
	device = must(cpudev.Default())
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func kernel(name string) *cpudev.Kernel {
	program := must(device.LoadVariants(stem))
	defer program.Close()
	return must(program.Kernel(name))
}

func newQueue(flags cpudev.QueueFlags) *cpudev.Queue {
	return must(device.NewQueue(cpudev.QueueOptions{Flags: flags}))
}

func filled[T any](n int, value T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = value
	}
	return s
}

// cancellable returns a context that could end, but will not.
func cancellable(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(forever)
	t.Cleanup(cancel)
	return ctx
}

func eachContext(t *testing.T, test func(*testing.T, context.Context)) {
	t.Run("background", func(t *testing.T) { test(t, forever) })
	t.Run("cancellable", func(t *testing.T) { test(t, cancellable(t)) })
}

func wantError(t *testing.T, err, target error, words ...string) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got %v, want %v", err, target)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not mention %q", err, word)
		}
	}
}

func wantSlice[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got[:min(len(got), 20)], want[:min(len(want), 20)])
	}
}

// collectUntil runs the garbage collector until the channel is closed.
func collectUntil(t *testing.T, done <-chan struct{}) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); {
		runtime.GC()
		select {
		case <-done:
			return
		case <-time.After(time.Millisecond):
		}
	}
	t.Fatal("the garbage collector never got to it")
}
