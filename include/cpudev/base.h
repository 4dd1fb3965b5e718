/** @file
 * Handles, and the rules that every call follows.
 *
 * **Handles.** A handle is a number, and zero is the null handle. A call given a null handle
 * returns #CPUDEV_ERROR_INVALID_NULL_HANDLE; given a released, forged or wrong-kind one, it returns
 * #CPUDEV_ERROR_INVALID_HANDLE. A call that makes an object gives the caller one reference to
 * release. Work in flight keeps alive every object that it uses, so a handle may be released at any
 * time.
 *
 * **Threads.** Any thread may make any call at any time, also on an object in use elsewhere.
 *
 * **Structs** that a call reads start with `struct_size`: set it to `sizeof` the struct, and leave
 * zero in the fields whose default you want. They are copied before the call returns.
 *
 * **Queries** take `size`, `value` and `size_ret`. With `value` NULL and `size` 0 they store the
 * bytes needed in `*size_ret`. With a buffer they fill it, or return #CPUDEV_ERROR_INVALID_SIZE if
 * it is too small; `size_ret` may then be NULL. A string's size counts its NUL.
 *
 * **Failure.** A call that fails writes no output, except the size that a query needs.
 */
#ifndef CPUDEV_BASE_H
#define CPUDEV_BASE_H

#include <stddef.h>
#include <stdint.h>

/** @cond */
#define CPUDEV_API __attribute__((visibility("default")))
#ifdef __cplusplus
#define CPUDEV_BEGIN_DECLS extern "C" {
#define CPUDEV_END_DECLS }
#else
#define CPUDEV_BEGIN_DECLS
#define CPUDEV_END_DECLS
#endif
/** @endcond */

/** The library itself. There is one, and it is never released. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_platform;

/** The CPUs that this process may use, or a part of them. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_device;

/** A loaded kernel library. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_program;

/** A function that runs work-groups, with its declared parameters. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_kernel;

/** Where commands are submitted. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_queue;

/** The progress and the result of one command. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_event;

/** Commands recorded once, to be replayed many times. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_graph;

/** Frees user data. The library calls it exactly once, on any thread and with no lock held, when
 * it has finished with `user`. That includes a call that is rejected. It may be NULL. */
typedef void (*cpudev_destructor_fn)(void *user);

/** As a spin time: never spin. Zero asks for the default. */
#define CPUDEV_SPIN_NONE 0xffffffffU

#endif
