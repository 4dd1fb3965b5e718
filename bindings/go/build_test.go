package cpudev_test

import (
	"strings"
	"testing"

	"cpudev"
)

// The compiler is testdata/stand-in-cc, so each source is a shell script.
func TestSourcesAreBuiltAndObjectsLinked(t *testing.T) {
	request := cpudev.BuildRequest{
		Kind:    cpudev.BuildObject,
		Source:  `printf %s "$5 $9 "; xargs -0 <${12}; printf object >$4`,
		Options: "-D N",
		Headers: []cpudev.Header{{Name: "a.h", Text: "text"}},
	}
	check(must(cpudev.GetPlatform()).ClearBuildCache())
	object := must(must(device.NewBuild(request)).Clone())
	defer object.Close()
	if log := must(cpudev.BuildInfoLog.Get(object)); log != "-c -DN a.h 4 text\n" {
		t.Errorf("the compiler was given %q", log)
	}
	if must(cpudev.BuildInfoIsCached.Get(object)) || !must(cpudev.BuildInfoIsCached.Get(must(device.NewBuild(request)))) {
		t.Error("the second build, and only that, should come from the cache")
	}

	deferred := must(device.NewBuild(cpudev.BuildRequest{Kind: cpudev.BuildOnDemand, Source: `echo "$@"`}))
	if log := must(cpudev.BuildInfoLog.Get(deferred)); !strings.Contains(log, "--manifest") {
		t.Errorf("the compiler was given %q", log)
	}

	library := must(cpudev.ProgramInfoPath.Get(must(device.LoadVariants(stem))))
	program := must(device.LoadBuild(must(device.NewBuild(cpudev.BuildRequest{
		Source:  `tail -c 6 ${12}; cat "` + library + `" >$4`,
		Objects: [][]byte{must(cpudev.BuildInfoOutput.Get(object))},
	}))))
	if log := must(cpudev.ProgramInfoBuildLog.Get(program)); log != "object" {
		t.Errorf("the linker was given %q", log)
	}
	must(program.Kernel("saxpy"))
	wantError(t, errorOf(device.LoadSource("echo oops; verdict=1", "")), cpudev.ErrBuildFailed, "oops")
	wantError(t, errorOf(device.LoadSource("", "-x")), cpudev.ErrInvalidBuildOptions, "-x")
	if flags := must(cpudev.ParseBuildOptions("-cl-std=CL3.0")); flags != cpudev.BuildPartialGroups {
		t.Errorf("the options meant %v", flags)
	}
	wantError(t, errorOf(device.LoadSource("a\x00b", "")), cpudev.ErrInvalidValue, "NUL")
}
