package cpudev_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"cpudev"
)

// In these examples, must and check panic at an error, and stem names the builds of a C library with
//
//	CPUDEV_KERNEL(saxpy, (float, a), (const float *, x), (float *, y))
func Example() {
	device := must(cpudev.Default())
	program := must(device.LoadVariants(stem))
	defer program.Close()
	saxpy := must(program.Kernel("saxpy"))
	defer saxpy.Close()

	x, y := []float32{1, 2, 3}, []float32{10, 20, 30}
	check(device.Launch(saxpy, cpudev.Items(len(y)), float32(2), x, y))
	fmt.Println(y)
	fmt.Println(device.Launch(saxpy, cpudev.Items(len(y)), 2.0, x, y))
	// Output:
	// [12 24 36]
	// cpudev: argument 0 (float a) of kernel "saxpy": want float32, not float64 (CPUDEV_ERROR_INVALID_ARGUMENTS)
}

func ExampleDevice_ParallelFor() {
	device := must(cpudev.Default())
	sums := make([]int, must(cpudev.DeviceInfoMaxComputeUnits.Get(device)))
	check(device.ParallelFor(1001, 0, func(begin, end int) error {
		sum := 0
		for i := begin; i < end; i++ {
			sum += i
		}
		sums[cpudev.WorkerIndex()] += sum
		return nil
	}))
	total := 0
	for _, sum := range sums {
		total += sum
	}
	fmt.Println(total)
	// Output: 500500
}

func ExampleError() {
	err := must(cpudev.Default()).ParallelFor(10, 0, func(begin, end int) error { return io.EOF })
	fmt.Println(errors.Is(err, cpudev.ErrKernelFailed), errors.Is(err, io.EOF))
	// Output: true true
}

func ExampleQuery_Get() {
	device := must(cpudev.Default())
	fmt.Println(must(cpudev.DeviceInfoType.Get(device)))
	fmt.Println(must(cpudev.DeviceInfoQueueProperties.Get(device)).Has(cpudev.QueueProfiling))
	// Output:
	// DeviceTypeCPU
	// true
}

func ExampleQueue_After() {
	queue := must(must(cpudev.Default()).NewQueue(cpudev.QueueOptions{Flags: cpudev.QueueOutOfOrder}))
	defer queue.Close()

	data := make([]int32, 4)
	fill := must(queue.Fill(cpudev.Bytes(data), cpudev.Bytes([]int32{7})))
	must(queue.After(fill).Call(func() error {
		fmt.Println(data)
		return nil
	}))
	check(queue.Finish(context.Background()))
	// Output: [7 7 7 7]
}

func ExampleEvent_Wait() {
	queue := must(must(cpudev.Default()).NewQueue(cpudev.QueueOptions{}))
	defer queue.Close()
	event := must(queue.ParallelFor(1<<20, 1, func(begin, end int) error {
		time.Sleep(100 * time.Millisecond)
		return nil
	}))

	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	if err := event.Wait(ctx); errors.Is(err, context.DeadlineExceeded) {
		check(event.Cancel())
		fmt.Println(event.Wait(context.Background())) // After this, the loop has stopped.
	}
}

func ExampleGraph() {
	device, graph := must(cpudev.Default()), must(cpudev.NewGraph())
	defer graph.Close()
	recorder := must(device.NewQueue(cpudev.QueueOptions{RecordInto: graph}))
	defer recorder.Close()
	value := 1
	must(recorder.Call(func() error { value *= 2; return nil }))
	check(graph.Finalize())

	queue := must(device.NewQueue(cpudev.QueueOptions{}))
	defer queue.Close()
	for i := 0; i < 10; i++ {
		must(queue.Replay(graph))
	}
	check(queue.Finish(context.Background()))
	fmt.Println(value)
	// Output: 1024
}

func ExampleAllocate() {
	buffer := must(cpudev.Allocate[float64](must(cpudev.Default()), 1<<20, cpudev.MemoryOptions{Flags: cpudev.MemoryHugePages}))
	defer buffer.Close()
	fmt.Println(must(cpudev.MemoryInfoSize.Get(cpudev.AddressOf(buffer.Slice()))))
	// Output: 8388608
}
