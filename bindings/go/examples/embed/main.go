// Command embed carries a C kernel built for several instruction sets, and runs the best one.
//
//	go generate && go run .
package main

import (
	"embed"
	"fmt"
	"log"

	"cpudev"
)

//go:generate go run cpudev/cmd/cpudev-kernels kernels/saxpy.c

// Embedding the folder, not *.so, lets the package compile before go generate has run.
//
//go:embed kernels
var kernels embed.FS

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	device, err := cpudev.Default()
	if err != nil {
		return err
	}
	program, err := device.LoadFS(kernels, "kernels/saxpy")
	if err != nil {
		return err
	}
	defer program.Close()
	saxpy, err := program.Kernel("saxpy")
	if err != nil {
		return err
	}
	defer saxpy.Close()

	x, y := make([]float32, 1<<16), make([]float32, 1<<16)
	for i := range x {
		x[i], y[i] = float32(i), 1
	}
	if err := device.Launch(saxpy, cpudev.Items(len(y)), float32(2), x, y); err != nil {
		return err
	}
	target, err := cpudev.ProgramInfoTarget.Get(program)
	if err != nil {
		return err
	}
	fmt.Printf("y[100] = %v, by the build for %s\n", y[100], target)
	return nil
}
