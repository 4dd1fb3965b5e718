/* transfer copy|fill cpudev|libc|split BYTES: blocking transfers, back to back. */
#include <omp.h>
#include <string.h>

#include "harness/device.h"

enum { FILL_BYTE = 0x5a, LINE_BYTES = 64 };

typedef struct {
  cpudev_device device;
  unsigned char *destination;
  /* NULL for a fill. */
  const unsigned char *source;
  size_t size;
} transfer;

static inline void call_libc(const transfer *work, size_t begin, size_t size) {
  if (work->source != NULL) {
    memcpy(work->destination + begin, work->source + begin, size);
  } else {
    memset(work->destination + begin, FILL_BYTE, size);
  }
  /* Otherwise the compiler may keep only the last repeat. */
  __asm__ volatile("" ::: "memory");
}

static void with_libc(void *context, uint64_t repeats) {
  const transfer *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    call_libc(work, 0, work->size);
  }
}

/* One call on each thread, for an even share in whole cache lines. */
static void with_split(void *context, uint64_t repeats) {
  const transfer *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
#pragma omp parallel firstprivate(work)
    {
      const size_t lines = work->size / LINE_BYTES;
      const size_t threads = (size_t)omp_get_num_threads();
      const size_t thread = (size_t)omp_get_thread_num();
      const size_t begin = lines * thread / threads * LINE_BYTES;
      call_libc(work, begin, lines * (thread + 1) / threads * LINE_BYTES - begin);
    }
  }
}

static void with_cpudev(void *context, uint64_t repeats) {
  static const unsigned char pattern = FILL_BYTE;
  const transfer *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(work->source != NULL
                    ? cpudev_device_copy(work->device, work->destination, work->source, work->size)
                    : cpudev_device_fill(work->device, work->destination, &pattern, 1, work->size));
  }
}

static const unsigned char *make_source(size_t size) {
  uint64_t *words = bench_allocate(size);
  for (size_t i = 0; i < size / sizeof *words; ++i) {
    words[i] = (i + 1) * 0x9e3779b97f4a7c15U;
  }
  return (const unsigned char *)words;
}

static void check(const transfer *work) {
  const unsigned char *result = work->destination;
  if (work->source != NULL
          ? memcmp(result, work->source, work->size) != 0
          : result[0] != FILL_BYTE || memcmp(result, result + 1, work->size - 1) != 0) {
    bench_fail("the destination is wrong");
  }
}

int main(int argc, char **argv) {
  const size_t size = bench_number_argument(argc, argv, 3);
  transfer work = {.destination = bench_allocate(size), .size = size};
  if (strcmp(bench_argument(argc, argv, 1), "copy") == 0) {
    work.source = make_source(size);
  }
  const char *contender = bench_argument(argc, argv, 2);
  bench_work_fn run = strcmp(contender, "libc") == 0 ? with_libc : with_split;
  if (strcmp(contender, "cpudev") == 0) {
    work.device = bench_device();
    run = with_cpudev;
  }
  bench_time("time", run, &work);
  check(&work);
  return 0;
}
