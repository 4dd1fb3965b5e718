/* client KERNEL-LIBRARY: a program as a user of one release writes it. Each release keeps a copy
 * beside its headers, so this includes nothing else of the project. */
#include <cpudev/cpudev.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == CPUDEV_SUCCESS)

enum { item_count = 1000, width = 10, height = 6, tile_width = 4, tile_height = 4 };

static cpudev_device device;
static cpudev_program program;
static cpudev_queue queue;

static void expect(int holds, const char *condition, int line) {
  if (!holds) {
    fprintf(stderr, "client.c:%d: not so: %s\n%s\n", line, condition, cpudev_error_message());
    exit(EXIT_FAILURE);
  }
}

/* Submits the named kernel. The launch keeps it alive. */
static cpudev_event submit(cpudev_queue to, const char *name, cpudev_launch launch) {
  cpudev_event event;
  launch.struct_size = sizeof launch;
  OK(cpudev_program_get_kernel(program, name, &launch.kernel));
  OK(cpudev_queue_launch(to, &launch, 0, NULL, &event));
  OK(cpudev_kernel_release(launch.kernel));
  return event;
}

static void open_device(const char *kernels) {
  cpudev_platform platform;
  EXPECT(cpudev_version() >= CPUDEV_VERSION);
  OK(cpudev_platform_get(1, &platform, NULL));
  OK(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));

  const cpudev_binary binary = {.struct_size = sizeof binary, .path = kernels};
  OK(cpudev_program_load(device, &binary, 1, &program));
  const cpudev_queue_options options = {.struct_size = sizeof options,
                                        .flags = CPUDEV_QUEUE_PROFILING};
  OK(cpudev_queue_create(device, &options, &queue));
}

static void queries_answer(void) {
  cpudev_device_type type = 0;
  size_t size = 0;
  OK(cpudev_device_get_info(device, CPUDEV_DEVICE_INFO_TYPE, sizeof type, &type, &size));
  EXPECT(type == CPUDEV_DEVICE_TYPE_CPU && size == sizeof type);
  EXPECT(cpudev_device_get_info(device, CPUDEV_DEVICE_INFO_TYPE, 1, &type, NULL) ==
         CPUDEV_ERROR_INVALID_SIZE);
}

static int32_t number(void *values, uint64_t begin, uint64_t end) {
  for (uint64_t i = begin; i < end; ++i) {
    ((float *)values)[i] = (float)i;
  }
  return 0;
}

static void a_graph_replays_a_kernel(void) {
  static float xs[item_count], ys[item_count];
  OK(cpudev_parallel_for(device, item_count, 0, number, xs));

  cpudev_queue recorder;
  cpudev_queue_options options = {.struct_size = sizeof options};
  OK(cpudev_graph_create(&options.record_into));
  OK(cpudev_queue_create(device, &options, &recorder));
  const float a = 2, *x = xs;
  float *y = ys;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(a), CPUDEV_ARGUMENT(x), CPUDEV_ARGUMENT(y)};
  const cpudev_launch launch = {.global_offset = {1},
                                .global_size = {item_count - 2},
                                .arguments = arguments,
                                .argument_count = 3};
  OK(cpudev_event_release(submit(recorder, "saxpy", launch)));
  OK(cpudev_graph_finalize(options.record_into));

  OK(cpudev_queue_replay(queue, options.record_into, 0, NULL, NULL));
  OK(cpudev_queue_replay(queue, options.record_into, 0, NULL, NULL));
  OK(cpudev_queue_finish(queue));
  for (int i = 0; i < item_count; ++i) {
    EXPECT(ys[i] == (i < item_count - 1 ? 4 * xs[i] : 0));
  }
  OK(cpudev_queue_release(recorder));
  OK(cpudev_graph_release(options.record_into));
}

static void partial_groups_get_local_memory_and_times(void) {
  uint32_t pixels[width * height], *image = pixels;
  for (uint32_t i = 0; i < width * height; ++i) {
    pixels[i] = i;
  }
  const uint64_t pitch = width;
  const cpudev_argument arguments[] = {
      CPUDEV_ARGUMENT(image), CPUDEV_ARGUMENT(pitch),
      CPUDEV_LOCAL_ARGUMENT(sizeof(uint32_t) * tile_width * tile_height)};
  const cpudev_launch launch = {.rank = 2,
                                .global_size = {width, height},
                                .local_size = {tile_width, tile_height},
                                .arguments = arguments,
                                .argument_count = 3};
  const cpudev_event event = submit(queue, "mirror", launch);
  OK(cpudev_event_wait(event));
  const uint32_t source_column[width] = {3, 2, 1, 0, 7, 6, 5, 4, 9, 8};
  for (uint32_t i = 0; i < width * height; ++i) {
    EXPECT(pixels[i] == i - i % width + source_column[i % width]);
  }

  cpudev_event_times times;
  OK(cpudev_event_get_times(event, &times));
  EXPECT(0 < times.queued && times.queued <= times.started && times.started <= times.ended);
  OK(cpudev_event_release(event));
}

static void a_kernel_fails_with_its_message(void) {
  const cpudev_event event = submit(queue, "refuse", (cpudev_launch){.global_size = {1}});
  EXPECT(cpudev_event_wait(event) == CPUDEV_ERROR_KERNEL_FAILED);
  EXPECT(strstr(cpudev_error_message(), "the kernel refuses") != NULL);
  OK(cpudev_event_release(event));
}

static int32_t add_items(void *user, uint64_t begin, uint64_t end, void *sum) {
  (void)user;
  for (uint64_t i = begin; i < end; ++i) {
    *(uint64_t *)sum += i;
  }
  return 0;
}

static int32_t add_sums(void *user, void *left, void *right) {
  (void)user;
  *(uint64_t *)left += *(uint64_t *)right;
  return 0;
}

static int32_t write_sums(void *sums, uint64_t begin, uint64_t end, void *sum) {
  for (uint64_t i = begin; i < end; ++i) {
    ((uint64_t *)sums)[i] = *(uint64_t *)sum += i;
  }
  return 0;
}

static void a_reduction_and_a_scan_add_up(void) {
  static uint64_t sums[item_count];
  uint64_t total = 0;
  const cpudev_reduction sum = {.struct_size = sizeof sum,
                                .size = sizeof total,
                                .accumulate = add_items,
                                .combine = add_sums};
  OK(cpudev_parallel_reduce(device, item_count, 7, &sum, NULL, &total));
  OK(cpudev_parallel_scan(device, item_count, 7, &sum, write_sums, sums, NULL));
  for (uint64_t i = 0; i < item_count; ++i) {
    EXPECT(sums[i] == i * (i + 1) / 2);
  }
  EXPECT(total == sums[item_count - 1]);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  open_device(argv[1]);
  queries_answer();
  a_graph_replays_a_kernel();
  partial_groups_get_local_memory_and_times();
  a_kernel_fails_with_its_message();
  a_reduction_and_a_scan_add_up();
  OK(cpudev_queue_release(queue));
  OK(cpudev_program_release(program));
  return EXIT_SUCCESS;
}
