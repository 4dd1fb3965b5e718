// Package linked is a kernel linked in through cgo, for the tests, which cannot import C themselves.
package linked

/*
#cgo pkg-config: cpudev
#define CPUDEV_LIBRARY_SYMBOL linked_library
#include <cpudev/kernel.h>

CPUDEV_KERNEL(count_up, (int32_t *, out)) {
  CPUDEV_FOR_EACH_ITEM (i) { out[i] = (int32_t)i; }
}
CPUDEV_LIBRARY(&count_up_kernel)

static const cpudev_library *const linked_variants[] = {&linked_library, NULL};
static const void *variants(void) { return linked_variants; }
static const void *description(void) { return &count_up_kernel; }
*/
import "C"

import "unsafe"

// Variants returns a list of one library, whose kernel count_up stores each item's id.
func Variants() unsafe.Pointer { return C.variants() }

// Description returns that kernel's cpudev_kernel_desc.
func Description() unsafe.Pointer { return C.description() }
