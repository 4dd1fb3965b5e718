package cpudev_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"cpudev"
	"cpudev/internal/header"
	"cpudev/internal/variants"
)

// usedNames returns the C names in the binding's code, leaving out comments and tests.
func usedNames() map[string]bool {
	comments := regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	names := regexp.MustCompile(`\b(cpudev|CPUDEV)_\w+`)
	used := map[string]bool{}
	for _, file := range append(must(filepath.Glob("*.go")), "shim.c") {
		if !strings.HasSuffix(file, "_test.go") {
			for _, name := range names.FindAll(comments.ReplaceAll(must(os.ReadFile(file)), nil), -1) {
				used[string(name)] = true
			}
		}
	}
	return used
}

func TestEveryFunctionAndConstantIsBound(t *testing.T) {
	api := must(header.Read(filepath.Join(must(variants.IncludeFolder()), "cpudev")))
	used := usedNames()
	for _, function := range api.Functions {
		if !used[function] {
			t.Errorf("the binding never calls %s", function)
		}
	}
	for _, enum := range api.Enums {
		for _, value := range enum.Members {
			if !used[value.Name] {
				t.Errorf("the binding lacks %s; run go generate", value.Name)
			}
		}
	}
}

func TestEveryStatusOfTheLibraryIsBound(t *testing.T) {
	used := usedNames()
	for status := cpudev.Status(0); status < 1000; status++ {
		if name := status.Error(); name != "CPUDEV_UNKNOWN_STATUS" && !used[name] {
			t.Errorf("the binding lacks %s", name)
		}
	}
}

func TestEveryQueryHasTheLibrarysType(t *testing.T) {
	for _, set := range []struct {
		prefix  string
		subject cpudev.Subject
		queries []cpudev.QueryDescription
	}{
		{"CPUDEV_PLATFORM_INFO_", must(cpudev.GetPlatform()), must(cpudev.PlatformQueries())},
		{"CPUDEV_DEVICE_INFO_", device, must(cpudev.DeviceQueries())},
	} {
		if len(set.queries) == 0 {
			t.Errorf("the library lists no %s queries", set.prefix)
		}
		for _, described := range set.queries {
			name := set.prefix + described.Name
			query := cpudev.TypedQueries[name]
			if query == nil || query.ID() != described.ID {
				t.Errorf("the binding lacks %s", name)
				continue
			}
			if !answerMatches(query.AnswerType(), described) {
				t.Errorf("%s is a %v, but the library says %+v", name, query.AnswerType(), described)
			}
			if err := query.Ask(set.subject); err != nil && !errors.Is(err, cpudev.ErrUnsupportedEnumeration) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func answerMatches(answer reflect.Type, query cpudev.QueryDescription) bool {
	isList := answer.Kind() == reflect.Slice
	if isList {
		answer = answer.Elem()
	}
	switch query.Type.Kind {
	case cpudev.ValueString:
		return answer.Kind() == reflect.String
	case cpudev.ValueBool:
		return answer.Kind() == reflect.Bool && isList == query.Flags.Has(cpudev.QueryList)
	case cpudev.ValueHandle:
		return answer == reflect.TypeOf(device) || answer == reflect.TypeOf(cpudev.Platform{})
	}
	return isList == query.Flags.Has(cpudev.QueryList) && layoutMatches(answer, query.Type)
}

func layoutMatches(goType reflect.Type, cType cpudev.ValueType) bool {
	isRecord := cType.Kind == cpudev.ValueRecord
	if int(goType.Size()) != cType.Size || isRecord != (goType.Kind() == reflect.Struct) ||
		isRecord && goType.NumField() != len(cType.Fields) {
		return false
	}
	for i, want := range cType.Fields {
		got := goType.Field(i)
		if !strings.EqualFold(got.Name, strings.ReplaceAll(want.Name, "_", "")) ||
			int(got.Offset) != want.Offset || !layoutMatches(got.Type, want.Type) {
			return false
		}
	}
	return true
}

func TestOtherObjectsAnswerEveryQuery(t *testing.T) {
	buffer := must(cpudev.Allocate[byte](device, 1, cpudev.MemoryOptions{}))
	defer buffer.Close()
	for prefix, subject := range map[string]cpudev.Subject{
		"CPUDEV_PROGRAM_INFO_": must(device.LoadVariants(stem)),
		"CPUDEV_BUILD_INFO_":   must(device.NewBuild(cpudev.BuildRequest{})),
		"CPUDEV_KERNEL_INFO_":  kernel("saxpy"),
		"CPUDEV_MEMORY_INFO_":  cpudev.AddressOf(buffer.Slice()),
	} {
		for name, query := range cpudev.TypedQueries {
			if strings.HasPrefix(name, prefix) {
				if err := query.Ask(subject); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
}
