// Command montecarlo simulates prices, and then takes their mean, their histogram and those above
// 150, in order.
//
//	go generate && go run .
package main

import (
	"embed"
	"fmt"
	"log"

	"cpudev"
)

//go:generate go run cpudev/cmd/cpudev-kernels kernels/prices.cl
//go:embed kernels
var kernels embed.FS

const paths = 1 << 18

type tally struct {
	sum  float64
	bins [8]int
	high []float32
}

func add(left, right *tally) {
	left.sum += right.sum
	for bin, more := range right.bins {
		left.bins[bin] += more
	}
	left.high = append(left.high, right.high...)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	device, prices := must(cpudev.Default()), make([]float32, paths)
	simulate := must(must(device.LoadFS(kernels, "kernels/prices")).Kernel("simulate"))
	if err := device.Launch(simulate, cpudev.Items(paths), prices, float32(100), float32(0.3)); err != nil {
		log.Fatal(err)
	}
	count := func(t *tally, begin, end int) error {
		for _, price := range prices[begin:end] {
			t.sum += float64(price)
			t.bins[min(int(price)/25, 7)]++
			if price > 150 {
				t.high = append(t.high, price)
			}
		}
		return nil
	}
	all := must(cpudev.Reduction[tally]{Accumulate: count, Combine: add}.Reduce(device, paths))
	fmt.Printf("mean %.1f, %.1f%% from 75 to 100, %.1f%% above 150, the first %.1f\n", all.sum/paths,
		100*float64(all.bins[3])/paths, 100*float64(len(all.high))/paths, all.high[0])
}
