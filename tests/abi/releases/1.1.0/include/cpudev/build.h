/** @file
 * Building OpenCL C at run time.
 *
 * The compiler is a separate program, `cpudev-cc`, which runs for the length of one call. What it
 * makes goes into a per-user cache, so that the same build later starts no process.
 *
 * A launch may run the compiler too, before it is submitted: to compile a kernel of a
 * #CPUDEV_BUILD_ON_DEMAND build, or to specialize one for sizes at which it has run for long.
 */
#ifndef CPUDEV_BUILD_H
#define CPUDEV_BUILD_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Builds `source` for the device and loads the result. The caller releases `program`.
 *
 * This is cpudev_build_create() and cpudev_program_load_build() in one, with the errors of both.
 * The log is the program's #CPUDEV_PROGRAM_INFO_BUILD_LOG; after a failure, the error message has
 * its beginning. `options` are as in #cpudev_build_desc.
 */
CPUDEV_API cpudev_status cpudev_program_build(cpudev_device device, const char *source,
                                              const char *options, cpudev_program *program);

/** What a build makes. */
typedef uint32_t cpudev_build_kind;

/** Values of #cpudev_build_kind. */
enum {
  /** A kernel library for the device's CPU, which cpudev_program_load_memory() loads. */
  CPUDEV_BUILD_PROGRAM = 0,
  /** An object, for any CPU, to be an input of other builds, also with a later release. It may call
   * what it does not define. */
  CPUDEV_BUILD_OBJECT = 1,
  /** A program that is only checked. Each kernel is compiled at its first launch, for the sizes of
   * that launch, which fails with the errors of a build if the compiler has gone. Until then the
   * sizes of a kernel's memory are estimates. Since 1.1. */
  CPUDEV_BUILD_ON_DEMAND = 2
};

/** A file that a build takes from memory. */
typedef struct cpudev_build_input {
  const char *name; /**< Of a header: what `#include` calls it. Of an object: unused. */
  const void *data; /**< Its bytes. May be NULL if there are none. */
  size_t size;      /**< The number of those bytes. */
} cpudev_build_input;

/** What to build: a source, objects to link, or both. */
typedef struct cpudev_build_desc {
  uint32_t struct_size;   /**< `sizeof(cpudev_build_desc)`. */
  cpudev_build_kind kind; /**< What to make. */
  const char *source;     /**< OpenCL C, up to a NUL. NULL to link objects alone. */
  /** OpenCL's build options, such as `-D N=4 -I "my headers" -cl-mad-enable`. May be NULL. */
  const char *options;
  const cpudev_build_input *headers; /**< Found before files. The first of a name wins. */
  /** Outputs of #CPUDEV_BUILD_OBJECT builds, or since 1.1 SPIR-V modules. */
  const cpudev_build_input *objects;
  uint32_t header_count; /**< Entries in `headers`. */
  uint32_t object_count; /**< Entries in `objects`. */
} cpudev_build_desc;

/** Runs the compiler, unless the cache has the result. The caller releases `build`.
 *
 * The call succeeds even if the options or the source are at fault, so that there is a log to read:
 * #CPUDEV_BUILD_INFO_STATUS says whether the build worked.
 *
 * @retval CPUDEV_ERROR_COMPILER_NOT_AVAILABLE The message says what to install.
 * @retval CPUDEV_ERROR_INVALID_VALUE  There is nothing to build, or a header's name is unusable.
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED The inputs are too large or too many.
 */
CPUDEV_API cpudev_status cpudev_build_create(cpudev_device device, const cpudev_build_desc *desc,
                                             cpudev_build *build);

/** Build options that the caller must act on, since the compiler's output does not record them.
 * Since 1.1. */
typedef uint32_t cpudev_build_flags;

/** Values of #cpudev_build_flags. */
enum {
  /** Subnormals may be flushed: `-cl-denorms-are-zero`, or an option that implies it. */
  CPUDEV_BUILD_FLUSH_TO_ZERO = 1 << 0,
  /** Groups may be partial: OpenCL C after 1.2, without `-cl-uniform-work-group-size`. */
  CPUDEV_BUILD_PARTIAL_GROUPS = 1 << 1,
  /** The names and types of parameters are wanted: `-cl-kernel-arg-info`. */
  CPUDEV_BUILD_ARGUMENT_INFO = 1 << 2,
  /** A link is to make a library: `-create-library`. */
  CPUDEV_BUILD_CREATE_LIBRARY = 1 << 3,
  /** The options of a later link may change that library: `-enable-link-options`. */
  CPUDEV_BUILD_ENABLE_LINK_OPTIONS = 1 << 4,
  /** Groups are whole, even in SPIR-V, which has no `-cl-std`: `-cl-uniform-work-group-size`. */
  CPUDEV_BUILD_UNIFORM_GROUPS = 1 << 5
};

/** Reads `options`, which may be NULL, exactly as a build would. This needs no compiler.
 * Since 1.1.
 *
 * @retval CPUDEV_ERROR_INVALID_BUILD_OPTIONS An option is unknown, or its value is missing or bad.
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED        The text is too long.
 */
CPUDEV_API cpudev_status cpudev_build_parse_options(const char *options, cpudev_build_flags *flags);

/** Adds a reference to a build. */
CPUDEV_API cpudev_status cpudev_build_retain(cpudev_build build);

/** Drops a reference to a build. Programs loaded from it live on. */
CPUDEV_API cpudev_status cpudev_build_release(cpudev_build build);

/** A fact about a build. */
typedef uint32_t cpudev_build_info;

/** Values of #cpudev_build_info. */
enum {
  /** `cpudev_status`: success, #CPUDEV_ERROR_INVALID_BUILD_OPTIONS or #CPUDEV_ERROR_BUILD_FAILED.
   */
  CPUDEV_BUILD_INFO_STATUS = 1,
  /** `char[]`: The compiler's errors, warnings and remarks. */
  CPUDEV_BUILD_INFO_LOG = 2,
  /** `uint8_t[]`: The kernel library or the object, which may be stored. Empty after a failure. For
   * #CPUDEV_BUILD_ON_DEMAND, the first query may run the compiler, with the errors of a build, and
   * the code is scalar by default: where there is a compiler, better code takes its place. */
  CPUDEV_BUILD_INFO_OUTPUT = 3,
  /** `cpudev_bool`: Whether it came from the cache. */
  CPUDEV_BUILD_INFO_IS_CACHED = 4,
  /** `uint32_t`: The references held by its handle. */
  CPUDEV_BUILD_INFO_REFERENCE_COUNT = 5
};

/** Queries a build. */
CPUDEV_API cpudev_status cpudev_build_get_info(cpudev_build build, cpudev_build_info query,
                                               size_t size, void *value, size_t *size_ret);

/** Loads what a build made. The caller releases `program`.
 *
 * Unlike a load of the output's bytes, this lets a profiler find the symbols of a build with `-g`.
 *
 * @retval CPUDEV_ERROR_INVALID_BUILD_OPTIONS That is the build's status.
 * @retval CPUDEV_ERROR_BUILD_FAILED          Likewise. The message has the beginning of the log.
 * @retval CPUDEV_ERROR_INVALID_OPERATION     The build made an object.
 */
CPUDEV_API cpudev_status cpudev_program_load_build(cpudev_device device, cpudev_build build,
                                                   cpudev_program *program);

/** Empties the cache of builds. Builds under way, in any process, are unharmed.
 *
 * @retval CPUDEV_ERROR_SYSTEM An entry could not be removed.
 */
CPUDEV_API cpudev_status cpudev_platform_clear_build_cache(cpudev_platform platform);

CPUDEV_END_DECLS

#endif
