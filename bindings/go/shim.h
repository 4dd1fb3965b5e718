/* The calls that carry a Go value or function. A value crosses as a token, the number of a
 * cgo.Handle, which only C may turn into a pointer. Each call that submits a command takes over its
 * token, even if it fails. */
#ifndef CPUDEV_GO_SHIM_H
#define CPUDEV_GO_SHIM_H

#include <stdbool.h>

#include <cpudev/cpudev.h>

/* The library remembers how long work took by the address of its function, so Go functions are
 * spread over this many trampolines. */
#define SHIM_TRAMPOLINE_BITS 6

/* A cpudev_launch without the pointers, which cgo would inspect on every call. */
typedef struct {
  cpudev_kernel kernel;
  uint64_t global_size[3];
  uint64_t global_offset[3];
  uint64_t local_size[3];
  uint64_t local_memory_size;
  uint32_t rank;
  uint32_t packed_size;
  cpudev_launch_flags flags;
} shim_launch;

/* All that Go needs to know after one of the calls whose speed matters, so that it takes no second
 * call, and the goroutine need not be tied to its thread. */
typedef struct {
  char *message;      /* Of a failure. The caller frees it. */
  cpudev_event event; /* Of a command that was submitted. */
  cpudev_status status;
  /* Nonzero if the library let go of the call's token on this thread. The caller then finishes the
   * task, which costs far less than a call back into Go. */
  uint32_t token_returned;
} shim_result;

/* Go pins the pointers among a call's arguments for free, so a, b and the rest repeat those that
 * are in `packed`. */
shim_result shim_device_launch(cpudev_device device, const shim_launch *launch,
                               const uint8_t *packed, const uint8_t *a, const uint8_t *b,
                               const uint8_t *c, const uint8_t *d, const uint8_t *e,
                               const uint8_t *f);

/* `token` may be zero, if there is nothing to keep alive. */
shim_result shim_queue_launch(cpudev_queue queue, const shim_launch *launch, const uint8_t *packed,
                              uintptr_t token, uint32_t wait_count, const cpudev_event *wait_list);

/* `token` is the one that the command was given, or zero. */
shim_result shim_event_wait(cpudev_event event, uintptr_t token);

shim_result shim_parallel_for(cpudev_device device, uint64_t count, uint64_t grain,
                              uint32_t trampoline, uintptr_t token);

/* An accumulator is a number that stands for a Go value. Zero stands for the identity. */
shim_result shim_reduce(cpudev_device device, uint64_t count, uint64_t grain, uint32_t trampoline,
                        bool scans, uintptr_t token, uint32_t *result);

cpudev_status shim_queue_parallel_for(cpudev_queue queue, uint64_t count, uint64_t grain,
                                      uint32_t trampoline, uintptr_t token, uint32_t wait_count,
                                      const cpudev_event *wait_list, cpudev_event *event);

cpudev_status shim_queue_call(cpudev_queue queue, uintptr_t token, uint32_t wait_count,
                              const cpudev_event *wait_list, cpudev_event *event);

/* Keeps `token` until the event is complete. */
cpudev_status shim_keep_for_event(cpudev_event event, uintptr_t token);

/* Keeps `token` for as long as the graph that `queue` records. */
cpudev_status shim_keep_for_graph(cpudev_queue queue, uintptr_t token);

cpudev_status shim_on_state(cpudev_event event, cpudev_event_state state, uintptr_t token);

/* Makes a kernel that has no parameters, but finds a token in each launch's packed arguments. */
cpudev_status shim_kernel_create(cpudev_kernel_desc desc, uint32_t trampoline,
                                 cpudev_kernel *kernel);

cpudev_status shim_extent_add(uintptr_t start, size_t size, cpudev_extent_flags flags);

cpudev_status shim_memory_get_info(uintptr_t address, cpudev_memory_info query, size_t size,
                                   void *value, size_t *size_ret);

#endif
