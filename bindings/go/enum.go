package cpudev

import (
	"fmt"
	"strings"
)

type named[T ~uint32] struct {
	value T
	name  string
}

func enumString[T ~uint32](value T, names []named[T]) string {
	for _, entry := range names {
		if entry.value == value {
			return entry.name
		}
	}
	return fmt.Sprintf("%T(%d)", value, uint32(value))
}

func flagString[T ~uint32](value T, names []named[T]) string {
	var parts []string
	for _, entry := range names {
		if value&entry.value != 0 {
			parts = append(parts, entry.name)
			value &^= entry.value
		}
	}
	if value != 0 || parts == nil {
		parts = append(parts, fmt.Sprintf("%#x", uint32(value)))
	}
	return strings.Join(parts, "|")
}
