package cpudev

// #include <cpudev/cpudev.h>
import "C"

import (
	"errors"
	"unsafe"
)

// LoadSource builds OpenCL C, with OpenCL's build options, and loads the result. An
// [ErrBuildFailed] has the beginning of the log; [Device.NewBuild] gives all of it.
func (d *Device) LoadSource(source, options string) (*Program, error) {
	if err := errors.Join(requireText("source", source), requireText("options", options)); err != nil {
		return nil, err
	}
	var texts cStrings
	defer texts.free()
	return newProgram(func(id *C.cpudev_program) error {
		return call(func() C.cpudev_status {
			return C.cpudev_program_build(d.c(), texts.add(source), texts.add(options), id)
		})
	})
}

// ParseBuildOptions reads options exactly as a build would. It needs no compiler.
func ParseBuildOptions(options string) (BuildFlags, error) {
	if err := requireText("options", options); err != nil {
		return 0, err
	}
	var texts cStrings
	defer texts.free()
	var flags C.cpudev_build_flags
	err := call(func() C.cpudev_status { return C.cpudev_build_parse_options(texts.add(options), &flags) })
	return BuildFlags(flags), err
}

// A Header is a file that #include finds before any on disk.
type Header struct{ Name, Text string }

// A BuildRequest says what to build: a source, objects to link, or both.
type BuildRequest struct {
	Kind    BuildKind
	Source  string // OpenCL C.
	Options string // OpenCL's build options.
	Headers []Header
	Objects [][]byte // Outputs of builds of the kind [BuildObject], or SPIR-V modules.
}

// with calls use with the request in C's form.
func (r *BuildRequest) with(use func(*C.cpudev_build_desc) error) error {
	var texts cStrings
	defer texts.free()
	var held holder
	defer held.release()
	err := errors.Join(requireText("source", r.Source), requireText("options", r.Options))
	var headers, objects []C.cpudev_build_input
	for _, header := range r.Headers {
		err = errors.Join(err, requireText("header's name", header.Name))
		headers = append(headers, C.cpudev_build_input{name: texts.add(header.Name),
			data: unsafe.Pointer(texts.add(header.Text)), size: C.size_t(len(header.Text))})
	}
	for _, object := range r.Objects {
		data := unsafe.Pointer(first(object))
		err = errors.Join(err, held.hold(data))
		objects = append(objects, C.cpudev_build_input{data: data, size: C.size_t(len(object))})
	}
	if err != nil {
		return err
	}
	held.pin(unsafe.Pointer(first(headers)))
	held.pin(unsafe.Pointer(first(objects)))
	desc := C.cpudev_build_desc{struct_size: C.sizeof_cpudev_build_desc,
		kind: C.cpudev_build_kind(r.Kind), options: texts.add(r.Options),
		headers: first(headers), header_count: C.uint32_t(len(headers)),
		objects: first(objects), object_count: C.uint32_t(len(objects))}
	if r.Source != "" || len(objects) == 0 {
		desc.source = texts.add(r.Source)
	}
	return use(&desc)
}

// A Build is the result of a compilation. [BuildInfoStatus], [BuildInfoLog] and
// [BuildInfoOutput] describe it.
type Build struct{ handle *handle }

// NewBuild runs the compiler, unless the cache has the result. A fault in the source or the options
// is no error here, so that there is a log to read.
func (d *Device) NewBuild(request BuildRequest) (*Build, error) {
	var id C.cpudev_build
	err := request.with(func(desc *C.cpudev_build_desc) error {
		return call(func() C.cpudev_status { return C.cpudev_build_create(d.c(), desc, &id) })
	})
	if err != nil {
		return nil, err
	}
	return &Build{buildKind.adopt(id.id)}, nil
}

// LoadBuild loads what a build made, or returns its failure.
func (d *Device) LoadBuild(b *Build) (*Program, error) {
	return newProgram(func(id *C.cpudev_program) error {
		return call(func() C.cpudev_status { return C.cpudev_program_load_build(d.c(), b.c(), id) })
	})
}

func (b *Build) c() C.cpudev_build { return C.cpudev_build(orZero(b).handle.c()) }

// Close releases the build. Programs loaded from it stay usable.
func (b *Build) Close() error { return orZero(b).handle.close() }

// Clone returns another reference to the build, which is closed separately.
func (b *Build) Clone() (*Build, error) {
	h, err := buildKind.clone(orZero(b).handle)
	if err != nil {
		return nil, err
	}
	return &Build{h}, nil
}

// ClearBuildCache empties the cache of builds.
func (p Platform) ClearBuildCache() error {
	return call(func() C.cpudev_status { return C.cpudev_platform_clear_build_cache(p.id) })
}
