package cpudev_test

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"testing/fstest"

	"cpudev"
)

// goodArgument returns a value that no method refuses before it has looked at its receiver.
func goodArgument(of reflect.Type) reflect.Value {
	for _, value := range []any{
		context.Background(), 1, "native_cpu", []byte{1}, kernel("refuse"), cpudev.Items(1), fstest.MapFS{},
		func() error { return nil }, func(_, _ int) error { return nil },
	} {
		if reflect.TypeOf(value).AssignableTo(of) && of.String() != "interface {}" {
			return reflect.ValueOf(value)
		}
	}
	return reflect.Zero(of)
}

func TestNoMethodOfANilObjectPanics(t *testing.T) {
	// Their other arguments are zero, and are refused first.
	mayFailOtherwise := map[string]bool{"LoadFS": true, "CopyRect": true, "Load": true}
	for _, object := range []any{
		(*cpudev.Device)(nil), (*cpudev.Build)(nil), (*cpudev.Program)(nil), (*cpudev.Kernel)(nil),
		(*cpudev.Queue)(nil), (*cpudev.Event)(nil), (*cpudev.Graph)(nil), (*cpudev.Buffer[byte])(nil),
		cpudev.UserEvent{},
	} {
		value := reflect.ValueOf(object)
		for i := 0; i < value.NumMethod(); i++ {
			name, method := value.Type().Method(i).Name, value.Method(i)
			var arguments []reflect.Value
			for j := 0; j < method.Type().NumIn(); j++ {
				if !method.Type().IsVariadic() || j+1 < method.Type().NumIn() {
					arguments = append(arguments, goodArgument(method.Type().In(j)))
				}
			}
			results := method.Call(arguments)
			last := results[len(results)-1]
			if last.Type().String() != "error" || name == "Close" {
				continue
			}
			if err, _ := last.Interface().(error); err == nil || !errors.Is(err, cpudev.ErrClosed) && !mayFailOtherwise[name] {
				t.Errorf("%T.%s gave %v", object, name, err)
			}
		}
	}
}
