package cpudev_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"cpudev"
)

// Tracing is set by the environment, so the test runs itself in a child for each way to end.
func TestTheTraceNeedsNoExitHandler(t *testing.T) {
	saxpy, queue, one := kernel("saxpy"), newQueue(0), cpudev.Items(1)
	arguments := []any{float32(1), global[:], global[:]}
	submit := func() *cpudev.Event { return must(queue.Launch(saxpy, one, arguments...)) }
	poll := func(event *cpudev.Event) *cpudev.Event {
		for must(event.State()) != cpudev.EventComplete {
			time.Sleep(time.Millisecond)
		}
		return event
	}
	for name, work := range map[string]func(){
		"blocking": func() { check(device.Launch(saxpy, one, arguments...)) },
		"nested": func() {
			check(device.ParallelFor(1, 0, func(int, int) error { return device.Launch(saxpy, one, arguments...) }))
		},
		"wait":        func() { check(submit().Wait(forever)) },
		"cancellable": func() { check(submit().Wait(cancellable(t))) },
		"late":        func() { check(poll(submit()).Wait(cancellable(t))) },
		"channel":     func() { <-submit().Done() },
		"finish":      func() { submit(); check(queue.Finish(forever)) },
		"flush":       func() { poll(submit()); check(cpudev.FlushTrace()) },
	} {
		t.Run(name, func(t *testing.T) {
			if os.Getenv("CPUDEV_TRACE") != "" {
				if !cpudev.TraceEnabled() {
					t.Error("tracing is off")
				}
				work()
				return
			}
			file := filepath.Join(t.TempDir(), "trace.json")
			child := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
			child.Env = append(os.Environ(), "CPUDEV_TRACE="+file, stemVariable+"="+stem, "GORACE=atexit_sleep_ms=0")
			if output, err := child.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			if trace := must(os.ReadFile(file)); !json.Valid(trace) || !bytes.Contains(trace, []byte("saxpy")) {
				t.Errorf("the trace is %s", trace)
			}
		})
	}
}
