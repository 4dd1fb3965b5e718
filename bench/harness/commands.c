#include "harness/commands.h"

CPUDEV_KERNEL(scale_and_add, (const float *, x), (float *, y), (float, a), (float, b)) {
  axpby data = {.x = x, .y = y, .a = a, .b = b};
  CPUDEV_FOR_EACH_SPAN (span) {
    axpby_range(&data, span.begin[0], span.end[0]);
  }
}

static int32_t count_call(const cpudev_kernel_state *state, uint64_t first_group,
                          uint64_t end_group) {
  *(uint64_t *)state->user += end_group - first_group;
  return 0;
}

typedef struct {
  cpudev_launch launch;
  cpudev_argument arguments[4];
} stored_launch;

static stored_launch *store(const cpudev_kernel_desc *desc, void *user, uint64_t items) {
  stored_launch *stored = bench_allocate(sizeof *stored);
  stored->launch = (cpudev_launch){.struct_size = sizeof(cpudev_launch), .global_size = {items}};
  bench_check(cpudev_kernel_create(desc, user, NULL, &stored->launch.kernel));
  return stored;
}

const cpudev_launch *axpby_launch(axpby *data) {
  stored_launch *stored = store(&scale_and_add_kernel, NULL, data->count);
  stored->arguments[0] = (cpudev_argument)CPUDEV_ARGUMENT(data->x);
  stored->arguments[1] = (cpudev_argument)CPUDEV_ARGUMENT(data->y);
  stored->arguments[2] = (cpudev_argument)CPUDEV_ARGUMENT(data->a);
  stored->arguments[3] = (cpudev_argument)CPUDEV_ARGUMENT(data->b);
  stored->launch.arguments = stored->arguments;
  stored->launch.argument_count = 4;
  return &stored->launch;
}

const cpudev_launch *empty_launch(uint64_t *calls) {
  const cpudev_kernel_desc desc = {.struct_size = sizeof desc, .entry = count_call};
  return &store(&desc, calls, 1)->launch;
}
