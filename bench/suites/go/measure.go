package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

// measure warms work up, prints samples of its time, and returns how often it ran.
func measure(work func()) (passes int) {
	const shortestBatch, fewestSamples, mostSamples = 8 * time.Microsecond, 3, 10000
	budget := 100 * time.Millisecond
	if text := os.Getenv("BENCH_SECONDS"); text != "" {
		budget = time.Duration(must(strconv.ParseFloat(text, 64)) * float64(time.Second))
	}
	batch := func(repeats int) time.Duration {
		passes += repeats
		start := time.Now()
		for i := 0; i < repeats; i++ {
			work()
		}
		return time.Since(start)
	}

	batch(1) // The first call may start threads.
	repeats := 1
	for end := time.Now().Add(budget / 2); time.Now().Before(end); {
		if batch(repeats) < shortestBatch {
			repeats *= 2
		}
	}
	sample := func(metric string, repeats int, duration time.Duration) {
		samples := make([]any, 0, mostSamples)
		for end := time.Now().Add(duration); len(samples) < fewestSamples ||
			len(samples) < mostSamples && time.Now().Before(end); {
			samples = append(samples, float64(batch(repeats))/float64(repeats))
		}
		fmt.Println(append([]any{metric}, samples...)...)
	}
	sample("time", repeats, budget)
	if repeats > 1 {
		sample("time.tail", 1, budget/8)
	}
	return passes
}
