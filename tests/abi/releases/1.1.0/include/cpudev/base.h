/** @file
 * Handles, and the rules that every call follows unless its own comment says otherwise.
 *
 * @section ownership Ownership
 * A handle is a number, and zero is the null handle. A call that makes an object gives the caller
 * one reference to release; a handle in the answer to a query is only lent. Work in flight keeps
 * alive every object that it uses, so a handle may be released at any time.
 *
 * Strings, arrays and structs that a call reads stay the caller's, and may be freed when it
 * returns. Memory that a command works on, and `user` data, must last until the library is done
 * with it, which a #cpudev_destructor_fn or the command's event signals.
 *
 * @section threads Threads
 * Any thread may make any call at any time, also on an object in use elsewhere. A kernel or a
 * callback may too, except that it may wait only where cpudev_may_wait() says so. No
 * lock is held while your code runs. No call is safe in a signal handler.
 *
 * @section errors Errors
 * A call that fails writes no output, except the size that a query needs, and leaves its reason in
 * cpudev_error_message(). A call's comment lists the statuses that are particular to it. Any call
 * that returns a status may also return these:
 *
 * | Status | When |
 * |---|---|
 * | #CPUDEV_ERROR_INVALID_NULL_HANDLE | A handle is null |
 * | #CPUDEV_ERROR_INVALID_HANDLE | A handle is released, forged or of the wrong kind |
 * | #CPUDEV_ERROR_INVALID_NULL_POINTER | A pointer that the call needs is NULL |
 * | #CPUDEV_ERROR_INVALID_ENUMERATION | A query, kind or flag is unknown to this library |
 * | #CPUDEV_ERROR_INVALID_SIZE | A `struct_size` is wrong, or an array has a `capacity` of zero |
 * | #CPUDEV_ERROR_UNSUPPORTED_FEATURE | A struct from newer headers sets a field unknown here |
 * | #CPUDEV_ERROR_LIMIT_EXCEEDED | The request, or the number of live objects, is past a limit |
 * | #CPUDEV_ERROR_OUT_OF_MEMORY | Memory ran out |
 * | #CPUDEV_ERROR_INTERNAL | The library, or one that it uses, has a fault |
 *
 * @section structs Structs
 * The structs that a call reads start with `struct_size`: set it to `sizeof` the struct, and leave
 * zero in the fields whose default you want.
 *
 * @section query_protocol Queries
 * Query functions take `size`, `value` and `size_ret`. With `value` NULL and `size` 0 they store
 * the bytes needed in `*size_ret`. With a buffer they fill it, or return #CPUDEV_ERROR_INVALID_SIZE
 * if it is too small; `size_ret` may then be NULL. A string's size counts its NUL.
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

/** The result of a build: its status, its log and its output. */
typedef struct {
  uint64_t id; /**< Zero is null. */
} cpudev_build;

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

/** A truth value: 0 or 1. */
typedef uint32_t cpudev_bool;

/** Frees user data. The library calls it exactly once, on any thread and with no lock held, when
 * it has finished with `user`. That includes a call that is rejected. It may be NULL. */
typedef void (*cpudev_destructor_fn)(void *user);

/** As a spin time: never spin. Zero asks for the default. */
#define CPUDEV_SPIN_NONE 0xffffffffU

#endif
