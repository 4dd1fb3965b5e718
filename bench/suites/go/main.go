// Command bench times y = a*x + b*y from Go.
//
//	bench blocking|queued|function|goroutines|serial FLOATS
package main

import (
	"context"
	"embed"
	"log"
	"os"
	"runtime"
	"strconv"
	"sync"

	"cpudev"
)

//go:generate go run cpudev/cmd/cpudev-kernels kernels/axpby.c -falign-functions=64 -falign-loops=64

//go:embed kernels
var kernels embed.FS

type problem struct {
	a, b float32
	x, y []float32
}

// loop is the kernel's loop. Every way of running it in Go calls the same machine code. It is
// unrolled because Go does not align loops, and a short one that straddles a cache line takes twice
// as long.
//
//go:noinline
func (p *problem) loop(begin, end int) error {
	a, b, x, y := p.a, p.b, p.x[begin:end], p.y[begin:end]
	for ; len(x) > 8 && len(y) > 8; x, y = x[8:], y[8:] {
		y[0] = a*x[0] + b*y[0]
		y[1] = a*x[1] + b*y[1]
		y[2] = a*x[2] + b*y[2]
		y[3] = a*x[3] + b*y[3]
		y[4] = a*x[4] + b*y[4]
		y[5] = a*x[5] + b*y[5]
		y[6] = a*x[6] + b*y[6]
		y[7] = a*x[7] + b*y[7]
	}
	for i := range x {
		y[i] = a*x[i] + b*y[i]
	}
	return nil
}

func (p *problem) inGoroutines(parts int) {
	var group sync.WaitGroup
	group.Add(parts)
	for part := 0; part < parts; part++ {
		go func(part int) {
			check(p.loop(len(p.y)*part/parts, len(p.y)*(part+1)/parts))
			group.Done()
		}(part)
	}
	group.Wait()
}

func (p *problem) work(way string) func() {
	switch way {
	case "serial":
		return func() { check(p.loop(0, len(p.y))) }
	case "goroutines":
		parts := runtime.GOMAXPROCS(0)
		return func() { p.inGoroutines(parts) }
	}
	device := must(cpudev.Default())
	kernel := must(must(device.LoadFS(kernels, "kernels/axpby")).Kernel("axpby"))
	switch way {
	case "function":
		return func() { check(device.ParallelFor(len(p.y), 0, p.loop)) }
	case "blocking":
		return func() { check(device.Launch(kernel, cpudev.Items(len(p.y)), p.a, p.x, p.b, p.y)) }
	case "queued":
		queue := must(device.NewQueue(cpudev.QueueOptions{}))
		return func() {
			event := must(queue.Launch(kernel, cpudev.Items(len(p.y)), p.a, p.x, p.b, p.y))
			check(event.Wait(context.Background()))
			check(event.Close())
		}
	}
	log.Fatalf("there is no way called %q", way)
	return nil
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: bench WAY FLOATS")
	}
	count := must(strconv.Atoi(os.Args[2]))
	const gap = 256 // As in the C harness, x and y are at different offsets in a page.
	p := &problem{a: 1, b: 1, x: make([]float32, count), y: make([]float32, gap+count)[gap:]}
	for i := range p.x {
		p.x[i] = 1
	}
	passes := min(measure(p.work(os.Args[1])), 1<<24) // From there, adding one changes nothing.
	for i, y := range p.y {
		if y != float32(passes) {
			log.Fatalf("item %d was done %v times, not %d", i, y, passes)
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
