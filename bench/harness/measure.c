#include "harness/measure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum {
  /* Reading the clock takes some 30 ns: in a batch this long, that is under 0.5%. */
  MIN_BATCH_NS = 8000,
  MIN_SAMPLES = 3,
  MAX_SAMPLES = 10000,
  HUGE_PAGE_BYTES = 2 << 20,
};

static const uint64_t NS_PER_SECOND = 1000000000;

static uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t bench_now_ns(void) { return read_clock(CLOCK_MONOTONIC); }

uint64_t bench_cpu_ns(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

void bench_sleep_until(uint64_t deadline_ns) {
  const struct timespec deadline = {(time_t)(deadline_ns / NS_PER_SECOND),
                                    (long)(deadline_ns % NS_PER_SECOND)};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == EINTR) {
  }
}

uint64_t bench_budget_ns(void) {
  const char *seconds = getenv("BENCH_SECONDS");
  return (uint64_t)((seconds != NULL ? strtod(seconds, NULL) : 0.1) * (double)NS_PER_SECOND);
}

void bench_report(const char *metric, double value) { printf("%s %.9g\n", metric, value); }

typedef struct {
  bench_work_fn work;
  void *context;
  uint64_t repeats_done;
} subject;

static uint64_t time_batch(subject *timed, uint64_t repeats) {
  timed->repeats_done += repeats;
  const uint64_t start = bench_now_ns();
  timed->work(timed->context, repeats);
  return bench_now_ns() - start;
}

/* Lets threads start and settle on their CPUs. Returns the repeats that make a long enough batch.
 */
static uint64_t warm_up(subject *timed, uint64_t duration_ns) {
  /* The first call may start threads, and says nothing about the later ones. */
  time_batch(timed, 1);
  const uint64_t end = bench_now_ns() + duration_ns;
  uint64_t repeats = 1;
  do {
    if (time_batch(timed, repeats) < MIN_BATCH_NS) {
      repeats *= 2;
    }
  } while (bench_now_ns() < end);
  return repeats;
}

static uint64_t clock_cost_ns(void) {
  enum { READINGS = 256 };
  uint64_t least = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const uint64_t start = bench_now_ns();
    uint64_t end = start;
    for (int reading = 0; reading < READINGS; ++reading) {
      end = bench_now_ns();
    }
    least = end - start < least ? end - start : least;
  }
  return least / READINGS;
}

static int compare_times(const void *left, const void *right) {
  const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static void sample(subject *timed, const char *metric, const char *suffix, uint64_t repeats,
                   uint64_t duration_ns) {
  static uint64_t elapsed[MAX_SAMPLES];
  const uint64_t clock_cost = clock_cost_ns();
  const uint64_t end = bench_now_ns() + duration_ns;
  size_t count = 0;
  while (count < MIN_SAMPLES || (count < MAX_SAMPLES && bench_now_ns() < end)) {
    elapsed[count++] = time_batch(timed, repeats);
  }

  printf("%s%s", metric, suffix);
  for (size_t i = 0; i < count; ++i) {
    elapsed[i] = elapsed[i] > clock_cost ? elapsed[i] - clock_cost : 0;
    printf(" %.2f", (double)elapsed[i] / (double)repeats);
  }
  qsort(elapsed, count, sizeof *elapsed, compare_times);
  const uint64_t median = elapsed[count / 2];
  printf("\n# %s%s: best %.3f us, median %.3f us\n", metric, suffix,
         (double)elapsed[0] / (double)repeats / 1e3, (double)median / (double)repeats / 1e3);
}

uint64_t bench_time(const char *metric, bench_work_fn work, void *context) {
  subject timed = {work, context, 0};
  const uint64_t budget = bench_budget_ns();
  const uint64_t repeats = warm_up(&timed, budget / 2);
  sample(&timed, metric, "", repeats, budget);
  if (repeats > 1) {
    /* A batch averages slow calls away, so the tail comes from calls timed one by one. */
    time_batch(&timed, repeats);
    sample(&timed, metric, ".tail", 1, budget / 8);
  }
  return timed.repeats_done;
}

void *bench_allocate(size_t bytes) {
  const size_t rounded = (bytes / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
  char *mapping = mmap(NULL, rounded + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    bench_fail("cannot allocate %zu bytes", bytes);
  }
  char *aligned = mapping + (-(uintptr_t)mapping % HUGE_PAGE_BYTES);
  madvise(aligned, rounded, MADV_HUGEPAGE);
  return aligned;
}

const char *bench_argument(int argc, char **argv, int index) {
  if (index >= argc) {
    bench_fail("argument %d is missing", index);
  }
  return argv[index];
}

uint64_t bench_number_argument(int argc, char **argv, int index) {
  const char *text = bench_argument(argc, argv, index);
  char *end = NULL;
  const uint64_t number = strtoull(text, &end, 10);
  if (end == text || *end != '\0') {
    bench_fail("argument %d is '%s', not a number", index, text);
  }
  return number;
}

void bench_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: ", program_invocation_short_name);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _Exit(EXIT_FAILURE);
}
