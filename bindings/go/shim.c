#include "shim.h"

#include "_cgo_export.h"

#include <string.h>

#define EIGHT(each, n)                                                                             \
  each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define SIXTY_FOUR(each)                                                                           \
  EIGHT(each, 0)                                                                                   \
  EIGHT(each, 1)                                                                                   \
  EIGHT(each, 2) EIGHT(each, 3) EIGHT(each, 4) EIGHT(each, 5) EIGHT(each, 6) EIGHT(each, 7)

#define DEFINE_TRAMPOLINES(n)                                                                      \
  static int32_t range_##n(void *user, uint64_t begin, uint64_t end) {                             \
    return cpudevGoRange((uintptr_t)user, begin, end);                                             \
  }                                                                                                \
  static int32_t groups_##n(const cpudev_kernel_state *state, uint64_t first, uint64_t end) {      \
    return cpudevGoGroups((cpudev_kernel_state *)state, first, end);                               \
  }                                                                                                \
  static int32_t accumulate_##n(void *user, uint64_t begin, uint64_t end, void *number) {          \
    return cpudevGoAccumulate((uintptr_t)user, begin, end, number);                                \
  }                                                                                                \
  static int32_t emit_##n(void *user, uint64_t begin, uint64_t end, void *number) {                \
    return cpudevGoEmit((uintptr_t)user, begin, end, number);                                      \
  }
#define LIST_TRAMPOLINES(n) {range_##n, groups_##n, accumulate_##n, emit_##n},

SIXTY_FOUR(DEFINE_TRAMPOLINES)

static const struct {
  cpudev_range_fn range;
  cpudev_kernel_fn groups;
  cpudev_accumulate_fn accumulate;
  cpudev_accumulate_fn emit;
} trampolines[] = {SIXTY_FOUR(LIST_TRAMPOLINES)};

_Static_assert(sizeof(trampolines) / sizeof(trampolines[0]) == 1U << SHIM_TRAMPOLINE_BITS,
               "every index must have a trampoline");

static int32_t run_call(void *user) { return cpudevGoCall((uintptr_t)user); }

/* The token that this thread's innermost call would return to Go, until the library releases it. */
static _Thread_local uintptr_t awaited_token;

static void destroy(void *user) {
  if ((uintptr_t)user == awaited_token) {
    awaited_token = 0;
  } else {
    cpudevGoDestroy((uintptr_t)user);
  }
}

/* Returns the token that was awaited until now. */
static uintptr_t await_token(uintptr_t token) {
  const uintptr_t previous = awaited_token;
  awaited_token = token;
  return previous;
}

static shim_result result_of(cpudev_status status) {
  return (shim_result){
      .status = status,
      .message = status != CPUDEV_SUCCESS ? strdup(cpudev_error_message()) : NULL,
  };
}

static void complete(void *user, cpudev_status status, const char *message) {
  cpudevGoComplete((uintptr_t)user, status, (char *)message);
}

static int32_t run_nothing(void *user) {
  (void)user;
  return 0;
}

static void ignore_result(void *user, cpudev_status status, const char *message) {
  (void)user;
  (void)status;
  (void)message;
}

/* Every member is named, since zeroing the struct first costs more than all of the copying. */
static inline cpudev_launch expand(const shim_launch *from, const uint8_t *packed,
                                   uintptr_t token) {
  return (cpudev_launch){
      .struct_size = sizeof(cpudev_launch),
      .rank = from->rank,
      .kernel = from->kernel,
      .global_size = {from->global_size[0], from->global_size[1], from->global_size[2]},
      .global_offset = {from->global_offset[0], from->global_offset[1], from->global_offset[2]},
      .local_size = {from->local_size[0], from->local_size[1], from->local_size[2]},
      .local_memory_size = from->local_memory_size,
      .arguments = NULL,
      .packed_arguments = from->packed_size != 0 ? packed : NULL,
      .argument_count = 0,
      .packed_size = from->packed_size,
      .flags = from->flags,
      .reserved = 0,
      .keep_alive = (void *)token,
      .destroy = token != 0 ? destroy : NULL,
  };
}

shim_result shim_device_launch(cpudev_device device, const shim_launch *launch,
                               const uint8_t *packed, const uint8_t *a, const uint8_t *b,
                               const uint8_t *c, const uint8_t *d, const uint8_t *e,
                               const uint8_t *f) {
  (void)a, (void)b, (void)c, (void)d, (void)e, (void)f;
  const cpudev_launch whole = expand(launch, packed, 0);
  return result_of(cpudev_device_launch(device, &whole));
}

shim_result shim_queue_launch(cpudev_queue queue, const shim_launch *launch, const uint8_t *packed,
                              uintptr_t token, uint32_t wait_count, const cpudev_event *wait_list) {
  const cpudev_launch whole = expand(launch, packed, token);
  cpudev_event event = {0};
  const uintptr_t outer = await_token(token);
  shim_result result = result_of(cpudev_queue_launch(queue, &whole, wait_count, wait_list, &event));
  result.token_returned = await_token(outer) != token;
  result.event = event;
  return result;
}

shim_result shim_event_wait(cpudev_event event, uintptr_t token) {
  const uintptr_t outer = await_token(token);
  shim_result result = result_of(cpudev_event_wait(event));
  result.token_returned = await_token(outer) != token;
  return result;
}

shim_result shim_parallel_for(cpudev_device device, uint64_t count, uint64_t grain,
                              uint32_t trampoline, uintptr_t token) {
  return result_of(
      cpudev_parallel_for(device, count, grain, trampolines[trampoline].range, (void *)token));
}

static int32_t combine(void *user, void *left, void *right) {
  return cpudevGoCombine((uintptr_t)user, left, right);
}

shim_result shim_reduce(cpudev_device device, uint64_t count, uint64_t grain, uint32_t trampoline,
                        bool scans, uintptr_t token, uint32_t *result) {
  const cpudev_reduction reduction = {
      .struct_size = sizeof reduction,
      .size = sizeof *result,
      .accumulate = trampolines[trampoline].accumulate,
      .combine = combine,
  };
  void *const user = (void *)token;
  return result_of(scans ? cpudev_parallel_scan(device, count, grain, &reduction,
                                                trampolines[trampoline].emit, user, result)
                         : cpudev_parallel_reduce(device, count, grain, &reduction, user, result));
}

cpudev_status shim_queue_parallel_for(cpudev_queue queue, uint64_t count, uint64_t grain,
                                      uint32_t trampoline, uintptr_t token, uint32_t wait_count,
                                      const cpudev_event *wait_list, cpudev_event *event) {
  return cpudev_queue_parallel_for(queue, count, grain, trampolines[trampoline].range,
                                   (void *)token, destroy, wait_count, wait_list, event);
}

cpudev_status shim_queue_call(cpudev_queue queue, uintptr_t token, uint32_t wait_count,
                              const cpudev_event *wait_list, cpudev_event *event) {
  return cpudev_queue_call(queue, run_call, (void *)token, destroy, wait_count, wait_list, event);
}

cpudev_status shim_keep_for_event(cpudev_event event, uintptr_t token) {
  return cpudev_event_on_complete(event, ignore_result, (void *)token, destroy);
}

cpudev_status shim_keep_for_graph(cpudev_queue queue, uintptr_t token) {
  return cpudev_queue_call(queue, run_nothing, (void *)token, destroy, 0, NULL, NULL);
}

cpudev_status shim_on_state(cpudev_event event, cpudev_event_state state, uintptr_t token) {
  return cpudev_event_on_state(event, state, complete, (void *)token, destroy);
}

cpudev_status shim_kernel_create(cpudev_kernel_desc desc, uint32_t trampoline,
                                 cpudev_kernel *kernel) {
  desc.struct_size = sizeof(desc);
  desc.entry = trampolines[trampoline].groups;
  desc.argument_size = sizeof(uintptr_t);
  return cpudev_kernel_create(&desc, NULL, NULL, kernel);
}

cpudev_status shim_extent_add(uintptr_t start, size_t size, cpudev_extent_flags flags) {
  return cpudev_extent_add(&(cpudev_extent){(const void *)start, size, flags, 0});
}

cpudev_status shim_memory_get_info(uintptr_t address, cpudev_memory_info query, size_t size,
                                   void *value, size_t *size_ret) {
  return cpudev_memory_get_info((const void *)address, query, size, value, size_ret);
}
