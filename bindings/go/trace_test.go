package cpudev_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"cpudev"
)

// Tracing is set by the environment, so the test runs itself in a child.
func TestFlushTrace(t *testing.T) {
	if os.Getenv("CPUDEV_TRACE") != "" {
		check(must(newQueue(0).Launch(kernel("saxpy"), cpudev.Items(1), float32(1), global[:], global[:])).Wait(forever))
		check(cpudev.FlushTrace())
		if !cpudev.TraceEnabled() {
			t.Error("tracing is off")
		}
		return
	}
	file := filepath.Join(t.TempDir(), "trace.json")
	child := exec.Command(must(os.Executable()), "-test.run=^TestFlushTrace$", "-test.timeout=1m")
	child.Env = append(os.Environ(), "CPUDEV_TRACE="+file)
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if trace := must(os.ReadFile(file)); !json.Valid(trace) || !bytes.Contains(trace, []byte("saxpy")) {
		t.Errorf("the trace is %s", trace)
	}
}
