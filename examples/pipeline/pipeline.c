/* Overlaps host work with kernels. While the device transforms one frame, this thread consumes an
 * earlier one and produces the next. Events say when a frame's buffer is free again. */
#include <inttypes.h>

#include "../example.h"

enum { FRAMES = 24, SAMPLES = 1 << 17, BUFFERS = 3, ROUNDS = 8 };

typedef struct {
  uint32_t samples[SAMPLES];
  cpudev_event transformed;
} buffer;

/* Serial by nature, as reading or decoding is. */
static void produce(buffer *frame, uint32_t *state) {
  for (int i = 0; i < SAMPLES; ++i) {
    *state = *state * 1664525 + 1013904223;
    frame->samples[i] = *state;
  }
}

static int32_t transform(void *user, uint64_t begin, uint64_t end) {
  buffer *frame = user;
  for (uint64_t i = begin; i < end; ++i) {
    uint32_t sample = frame->samples[i];
    for (int round = 0; round < ROUNDS; ++round) {
      sample = (sample ^ sample >> 15) * 2654435761U;
    }
    frame->samples[i] = sample;
  }
  return 0;
}

/* Serial too, and sensitive to order, as writing is. */
static void consume(const buffer *frame, uint32_t *checksum) {
  for (int i = 0; i < SAMPLES; ++i) {
    *checksum = (*checksum ^ frame->samples[i]) * 16777619;
  }
}

static uint32_t run_in_turn(buffer *frame) {
  uint32_t state = 1;
  uint32_t checksum = 0;
  for (int index = 0; index < FRAMES; ++index) {
    produce(frame, &state);
    transform(frame, 0, SAMPLES);
    consume(frame, &checksum);
  }
  return checksum;
}

static uint32_t run_overlapped(cpudev_queue queue, buffer *buffers) {
  uint32_t state = 1;
  uint32_t checksum = 0;
  for (int index = 0; index < FRAMES + BUFFERS; ++index) {
    buffer *frame = &buffers[index % BUFFERS];
    if (index >= BUFFERS) {
      check(cpudev_event_wait(frame->transformed));
      check(cpudev_event_release(frame->transformed));
      consume(frame, &checksum);
    }
    if (index < FRAMES) {
      produce(frame, &state);
      check(cpudev_queue_parallel_for(queue, SAMPLES, 0, transform, frame, NULL, 0, NULL,
                                      &frame->transformed));
    }
  }
  return checksum;
}

int main(void) {
  const cpudev_device device = cpu_device();
  cpudev_queue queue;
  check(cpudev_queue_create(device, NULL, &queue));
  buffer *buffers = allocate(BUFFERS, sizeof *buffers);

  const double start = now_ms(device);
  const uint32_t expected = run_in_turn(buffers);
  const double middle = now_ms(device);
  const uint32_t checksum = run_overlapped(queue, buffers);
  const double end = now_ms(device);

  printf("In turn     %6.1f ms, checksum %08" PRIx32 "\n", middle - start, expected);
  printf("Overlapped  %6.1f ms, checksum %08" PRIx32 "\n", end - middle, checksum);
  free(buffers);
  check(cpudev_queue_release(queue));
  return checksum == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
