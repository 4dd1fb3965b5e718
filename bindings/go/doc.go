// Package cpudev runs data-parallel loops and native kernels on the CPUs that the process may use.
// It binds libcpudev, which it finds through pkg-config.
//
// Start from [Default]. [Device.ParallelFor] spreads a Go function over the cores. [Device.LoadFS]
// picks the best build of a C kernel library for this CPU, and [Device.Launch] runs one of its
// kernels on Go slices. A [Queue] does the same work asynchronously, and a [Graph] replays it.
//
// # Objects
//
// Every object is safe for concurrent use. Close may be called at any time, and more than once:
// work in flight keeps all that it uses. An object that is dropped without Close is released by the
// garbage collector, except a [Buffer].
//
// # Errors
//
// A failure is an [*Error]. It matches its [Status] under [errors.Is], as in
// errors.Is(err, cpudev.ErrNotFound), and also any error that a Go function returned to cause it.
//
// # Go functions
//
// A Go function given to the library runs on the caller's thread or on one of the library's. If it
// returns an error, the command fails with [ErrKernelFailed]. So it does if it panics, and
// [errors.As] then finds a [*PanicError]. It may call [Device.ParallelFor] and [Device.Launch], but
// must not wait for a command, nor call [runtime.Goexit], as testing.T.Fatal does.
//
// # Memory
//
// Slices are passed without copying, and are pinned until the command has stopped or, in a graph,
// until the graph has gone. A native kernel does not know their lengths: as with any C code, it is
// for the caller to keep the range within them.
package cpudev

//go:generate go run ./internal/generate ../../include/cpudev
