package cpudev

// #include <cpudev/cpudev.h>
import "C"

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"unsafe"
)

// SelectBinary returns the index of the most capable target that the device can run, among names
// such as "x86-64-v3" and "aarch64+sve2". Foreign and unknown ones are skipped.
func (d *Device) SelectBinary(targets ...string) (int, error) {
	if err := requireText("target", targets...); err != nil {
		return 0, err
	}
	var names cStrings
	defer names.free()
	for _, target := range targets {
		names.add(target)
	}
	var selected C.uint32_t
	err := call(func() C.cpudev_status {
		return C.cpudev_select_binary(d.c(), first(names), C.uint32_t(len(names)), &selected)
	})
	return int(selected), err
}

// CheckTarget fails with [ErrUnsupportedTarget], and says why, if the device cannot run the target.
func (d *Device) CheckTarget(target string) error {
	return callWithText("target", target, func(text *C.char) C.cpudev_status {
		return C.cpudev_target_check(d.c(), text)
	})
}

// CanonicalTarget returns the spelling that all targets with the same meaning share.
func CanonicalTarget(target string) (string, error) {
	if err := requireText("target", target); err != nil {
		return "", err
	}
	var texts cStrings
	defer texts.free()
	text := texts.add(target)
	return fetchText(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
		return C.cpudev_target_get_name(text, size, value, needed)
	})
}

// EnableAMX asks Linux to let the whole process use AMX, permanently. Until then no AMX target can
// run.
func (d *Device) EnableAMX() error {
	return call(func() C.cpudev_status { return C.cpudev_device_enable_amx(d.c()) })
}

func callWithText(what, text string, f func(*C.char) C.cpudev_status) error {
	if err := requireText(what, text); err != nil {
		return err
	}
	var texts cStrings
	defer texts.free()
	return call(func() C.cpudev_status { return f(texts.add(text)) })
}

// A Binary is one build of a kernel library. Set exactly one field.
type Binary struct {
	Path  string         // A shared object. No search path applies.
	Image []byte         // A shared object's bytes.
	Table unsafe.Pointer // A cpudev_library that cgo has linked into the program.
}

// withBinaries calls use with the binaries in C's form.
func withBinaries(binaries []Binary, use func(*C.cpudev_binary) error) error {
	var paths cStrings
	defer paths.free()
	var held holder
	defer held.release()
	list := make([]C.cpudev_binary, len(binaries))
	for i, b := range binaries {
		image := unsafe.Pointer(first(b.Image))
		if err := errors.Join(requireText("path", b.Path), held.hold(image)); err != nil {
			return err
		}
		list[i] = C.cpudev_binary{struct_size: C.sizeof_cpudev_binary, image: image,
			image_size: C.size_t(len(b.Image)), table: (*C.cpudev_library)(b.Table)}
		if b.Path != "" {
			list[i].path = paths.add(b.Path)
		}
	}
	return use(first(list))
}

// Target returns the binary's canonical target, without loading it.
func (b Binary) Target() (target string, err error) {
	err = withBinaries([]Binary{b}, func(binary *C.cpudev_binary) (err error) {
		target, err = fetchText(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
			return C.cpudev_binary_get_target(binary, size, value, needed)
		})
		return err
	})
	return target, err
}

// A Program is a loaded kernel library. Loading one runs its code, so load only what you trust.
type Program struct{ handle *handle }

func newProgram(load func(*C.cpudev_program) error) (*Program, error) {
	var id C.cpudev_program
	if err := load(&id); err != nil {
		return nil, err
	}
	return &Program{programKind.adopt(id.id)}, nil
}

// Load loads the best of the candidates for this CPU. No code of any other runs. One for another
// CPU is skipped, but a missing or damaged one fails the call.
func (d *Device) Load(candidates ...Binary) (*Program, error) {
	return newProgram(func(id *C.cpudev_program) error {
		return withBinaries(candidates, func(list *C.cpudev_binary) error {
			return call(func() C.cpudev_status {
				return C.cpudev_program_load(d.c(), list, C.uint32_t(len(candidates)), id)
			})
		})
	})
}

// LoadFile loads one shared object.
func (d *Device) LoadFile(name string) (*Program, error) {
	return newProgram(func(id *C.cpudev_program) error {
		return callWithText("path", name, func(text *C.char) C.cpudev_status {
			return C.cpudev_program_load_file(d.c(), text, id)
		})
	})
}

// LoadImage loads one shared object from its bytes, which are copied.
func (d *Device) LoadImage(image []byte) (*Program, error) {
	return newProgram(func(id *C.cpudev_program) error {
		return call(func() C.cpudev_status {
			return C.cpudev_program_load_memory(d.c(), unsafe.Pointer(&indexable(image)[0]), C.size_t(len(image)), id)
		})
	})
}

// LoadVariants loads the best of the files STEM.TARGET.so, such as blur.x86-64-v3.so for "blur".
func (d *Device) LoadVariants(stem string) (*Program, error) {
	return newProgram(func(id *C.cpudev_program) error {
		return callWithText("stem", stem, func(text *C.char) C.cpudev_status {
			return C.cpudev_program_load_variants(d.c(), text, id)
		})
	})
}

// LoadFS is [Device.LoadVariants] for a file system, such as an embed.FS. The command
// cpudev/cmd/cpudev-kernels builds the files.
func (d *Device) LoadFS(fsys fs.FS, stem string) (*Program, error) {
	entries, err := fs.ReadDir(fsys, path.Dir(stem))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var candidates []Binary
	for _, entry := range entries {
		rest, hasStem := strings.CutPrefix(entry.Name(), path.Base(stem)+".")
		if target, isLibrary := strings.CutSuffix(rest, ".so"); hasStem && isLibrary {
			if _, err := CanonicalTarget(target); err != nil {
				continue // The file has a longer stem, or a target that could not be chosen.
			}
			image, err := fs.ReadFile(fsys, path.Join(path.Dir(stem), entry.Name()))
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, Binary{Image: image})
		}
	}
	if candidates == nil {
		return nil, errorf(ErrNotFound, "there is no file %s.TARGET.so; has go generate been run?", stem)
	}
	return d.Load(candidates...)
}

// LoadLinked loads the best of the tables that cgo has linked in. variants is a C array of pointers
// to them, which ends in NULL.
func (d *Device) LoadLinked(variants unsafe.Pointer) (*Program, error) {
	return newProgram(func(id *C.cpudev_program) error {
		return call(func() C.cpudev_status {
			return C.cpudev_program_load_linked(d.c(), (**C.cpudev_library)(variants), id)
		})
	})
}

func (p *Program) c() C.cpudev_program { return C.cpudev_program(orZero(p).handle.c()) }

// Close releases the program. Its kernels stay usable.
func (p *Program) Close() error { return orZero(p).handle.close() }

// Clone returns another reference to the program, which is closed separately.
func (p *Program) Clone() (*Program, error) {
	h, err := programKind.clone(orZero(p).handle)
	if err != nil {
		return nil, err
	}
	return &Program{h}, nil
}

// Variable returns the bytes of the program-scope variable of that name, or fails with
// [ErrNotFound]. They may be used only while the program or one of its kernels is alive.
func (p *Program) Variable(name string) ([]byte, error) {
	var address unsafe.Pointer
	var size C.size_t
	err := callWithText("variable's name", name, func(text *C.char) C.cpudev_status {
		return C.cpudev_program_get_variable(p.c(), text, &address, &size)
	})
	return unsafe.Slice((*byte)(address), size), err
}

// Kernel returns the kernel of that name, or fails with [ErrNotFound].
func (p *Program) Kernel(name string) (*Kernel, error) {
	return newKernel(func(id *C.cpudev_kernel) error {
		return callWithText("kernel's name", name, func(text *C.char) C.cpudev_status {
			return C.cpudev_program_get_kernel(p.c(), text, id)
		})
	})
}
