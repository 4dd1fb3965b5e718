package cpudev

import "testing"

func TestFunctionsShareTrampolinesOnlyWhenNoneIsFree(t *testing.T) {
	var table trampolineTable
	owners := map[int]uintptr{}
	for code := uintptr(32); len(owners) < len(table); code += 32 * 13 {
		index := table.indexOf(code)
		if owners[index] != 0 {
			t.Fatalf("%#x and %#x share a trampoline", owners[index], code)
		}
		owners[index] = code
	}
	table.indexOf(16)
	for index, code := range owners {
		if table.indexOf(code) != index {
			t.Errorf("%#x has lost its trampoline", code)
		}
	}
}
