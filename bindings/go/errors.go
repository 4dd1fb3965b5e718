package cpudev

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"unsafe"
)

// A Status is a class of failure, for use with [errors.Is]. Later versions of the library add more.
type Status int32

// ErrClosed is the status of a call that is given a closed or nil object.
const ErrClosed = ErrInvalidNullHandle

// Error returns the name that the status has in C.
func (s Status) Error() string { return C.GoString(C.cpudev_status_name(C.cpudev_status(s))) }

// An Error is the failure of a call or a command.
type Error struct {
	Status  Status
	Message string // The cause, and the values involved.
	Cause   error  // What a Go function returned, if that is why the command failed.
}

func (e *Error) Error() string { return "cpudev: " + e.Message + " (" + e.Status.Error() + ")" }

// Is reports whether target is the error's status.
func (e *Error) Is(target error) bool { return target == error(e.Status) }

// Unwrap returns the Cause.
func (e *Error) Unwrap() error { return e.Cause }

// A PanicError is the panic of a Go function that the library called.
type PanicError struct {
	Value any    // What recover returned.
	Stack []byte // Where it happened.
}

func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Unwrap returns the Value if it is an error, such as a [runtime.Error].
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

func errorf(status Status, format string, arguments ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, arguments...)}
}

func newError(status C.cpudev_status, message *C.char) error {
	if status == C.CPUDEV_SUCCESS {
		return nil
	}
	err := &Error{Status: Status(status), Message: C.GoString(message)}
	if err.Status == ErrClosed {
		err.Message = strings.Replace(err.Message, "handle is null", "is closed or nil", 1)
	}
	return err
}

// takeError returns the error of a shim that has copied its message, and frees the copy.
func takeError(result C.shim_result) error {
	if result.status == C.CPUDEV_SUCCESS {
		return nil
	}
	defer C.free(unsafe.Pointer(result.message))
	return newError(result.status, result.message)
}

// call makes one C call that has no such shim. The message of a failure belongs to the thread, so
// the goroutine stays there until it is copied. No object that f mentions is finalized before f has
// returned.
func call(f func() C.cpudev_status) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if status := f(); status != C.CPUDEV_SUCCESS {
		err = newError(status, C.cpudev_error_message())
	}
	runtime.KeepAlive(f)
	return err
}

// A cause remembers a Go error whose text has gone to the library, so that the library's failure
// can be matched with it.
type cause struct{ first atomic.Pointer[reason] }

type reason struct {
	err  error
	text string
}

// explain adds the remembered error to err, unless err has another reason.
func (c *cause) explain(err error) error {
	if c == nil || err == nil {
		return err
	}
	return c.first.Load().explain(err)
}

func (r *reason) explain(err error) error {
	failure, ok := err.(*Error)
	const surelyKept = 100 // The library cuts long messages short.
	if !ok || r == nil || !strings.Contains(failure.Message, r.text[:min(len(r.text), surelyKept)]) {
		return err
	}
	return &Error{failure.Status, failure.Message, r.err}
}

func reasonOf(err error) *reason {
	return &reason{err, strings.ReplaceAll(err.Error(), "\x00", `\0`)}
}

// cStrings owns strings in C's memory.
type cStrings []*C.char

func (s *cStrings) add(text string) *C.char {
	*s = append(*s, C.CString(text))
	return (*s)[len(*s)-1]
}

func (s *cStrings) free() {
	for _, text := range *s {
		C.free(unsafe.Pointer(text))
	}
}

// requireText rejects a string with a NUL, which C would truncate.
func requireText(what string, texts ...string) error {
	for _, text := range texts {
		if strings.IndexByte(text, 0) >= 0 {
			return errorf(ErrInvalidValue, "the %s %q contains a NUL", what, text)
		}
	}
	return nil
}

func requireSizes(what string, sizes ...int) error {
	for _, size := range sizes {
		if size < 0 {
			return errorf(ErrInvalidSize, "%s must not be negative, but is %d", what, size)
		}
	}
	return nil
}
