package cpudev_test

import (
	"errors"
	"io"
	"testing"

	"cpudev"
)

var indices = cpudev.Reduction[[]int]{
	Accumulate: func(all *[]int, begin, end int) error {
		for i := begin; i < end; i++ {
			*all = append(*all, i)
		}
		return nil
	},
	Combine: func(left, right *[]int) { *left = append(*left, *right...) },
}

func TestReductionsKeepTheItemsInOrder(t *testing.T) {
	for _, count := range []int{0, 1, 17, 50_003} {
		var want []int
		check(indices.Accumulate(&want, 0, count))
		wantSlice(t, must(indices.Reduce(device, count)), want)
	}
}

func TestScansHandEachBlockItsPrefix(t *testing.T) {
	products := make([]uint64, 10_000)
	multiply := func(product *uint64, begin, end int) error {
		for i := begin; i < end; i++ {
			*product *= uint64(2*i + 1)
			products[i] = *product
		}
		return nil
	}
	total := must(cpudev.Reduction[uint64]{
		Identity:   func() uint64 { return 1 },
		Accumulate: multiply,
		Combine:    func(left, right *uint64) { *left *= *right },
	}.Scan(device, len(products), multiply))

	want := uint64(1)
	for i, got := range products {
		if want *= uint64(2*i + 1); got != want {
			t.Fatalf("product %d is %d, not %d", i, got, want)
		}
	}
	if total != want {
		t.Errorf("the total is %d, not %d", total, want)
	}
}

func TestAReductionReturnsItsFunctionsFailure(t *testing.T) {
	if _, err := indices.Scan(device, 99, func(*[]int, int, int) error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("an error in emit gave %v", err)
	}
	panics := indices
	panics.Combine = func(_, _ *[]int) { panic("no") }
	var panicked *cpudev.PanicError
	if _, err := panics.Reduce(device, 99); !errors.As(err, &panicked) {
		t.Errorf("a panic in Combine gave %v", err)
	}
	if _, err := (cpudev.Reduction[int]{}).Reduce(device, 1); !errors.Is(err, cpudev.ErrInvalidNullPointer) {
		t.Errorf("nil functions gave %v", err)
	}
}
