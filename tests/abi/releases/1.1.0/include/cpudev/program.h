/** @file
 * Kernel libraries and kernels. Neither is tied to a device: a kernel runs on any of them.
 */
#ifndef CPUDEV_PROGRAM_H
#define CPUDEV_PROGRAM_H

/** @cond */
#define CPUDEV_HOST_SIDE_
#include <cpudev/kernel.h>
#undef CPUDEV_HOST_SIDE_
/** @endcond */
#include <cpudev/status.h>
#include <cpudev/target.h>

CPUDEV_BEGIN_DECLS

/** One build of a kernel library. Set exactly one of `path`, `image` and `table`. */
typedef struct cpudev_binary {
  uint32_t struct_size; /**< `sizeof(cpudev_binary)`, which is also an array's stride. */
  uint32_t reserved;    /**< Zero. */
  const char *path;     /**< A shared object. No search path applies. */
  const void *image;    /**< A shared object's bytes, at any alignment. They are copied. */
  size_t image_size;    /**< The number of those bytes. */
  /** Linked into the program. Its code must stay mapped while its kernels are in use. */
  const cpudev_library *table;
} cpudev_binary;

/** Loads the best of `count` candidates, as cpudev_select_binary() would rank them.
 *
 * No code of any other candidate runs. One for another CPU or of a newer format is skipped, but a
 * missing or damaged one fails the call, since it might have been the best. Loading runs the
 * winner's static initialisers, so load only code that you trust.
 *
 * The caller releases `program`.
 *
 * @retval CPUDEV_ERROR_NOT_FOUND          A file does not exist.
 * @retval CPUDEV_ERROR_INVALID_BINARY     A candidate is damaged or not a kernel library, or none
 *                                         of several can run. The message says why.
 * @retval CPUDEV_ERROR_UNSUPPORTED_TARGET The only candidate is for another CPU.
 * @retval CPUDEV_ERROR_UNSUPPORTED_FORMAT The only candidate has a newer format.
 * @retval CPUDEV_ERROR_INVALID_SIZE       `count` is zero.
 * @retval CPUDEV_ERROR_INVALID_VALUE      A candidate does not set exactly one of its sources.
 * @retval CPUDEV_ERROR_SYSTEM             A file cannot be read, or an image needs `/proc`.
 */
CPUDEV_API cpudev_status cpudev_program_load(cpudev_device device, const cpudev_binary *candidates,
                                             uint32_t count, cpudev_program *program);

/** cpudev_program_load() of one file. */
CPUDEV_API cpudev_status cpudev_program_load_file(cpudev_device device, const char *path,
                                                  cpudev_program *program);

/** cpudev_program_load() of one image in memory. */
CPUDEV_API cpudev_status cpudev_program_load_memory(cpudev_device device, const void *image,
                                                    size_t size, cpudev_program *program);

/** cpudev_program_load() of the files `STEM.TARGET.so`, which is how `cpudev_add_kernels` names
 * them. The stem `lib/blur` finds `lib/blur.x86-64.so`, `lib/blur.x86-64-v3.so` and so on.
 *
 * @retval CPUDEV_ERROR_NOT_FOUND There is no such file.
 */
CPUDEV_API cpudev_status cpudev_program_load_variants(cpudev_device device, const char *stem,
                                                      cpudev_program *program);

/** cpudev_program_load() of linked-in tables, listed up to a NULL. It opens and maps nothing. */
CPUDEV_API cpudev_status cpudev_program_load_linked(cpudev_device device,
                                                    const cpudev_library *const *tables,
                                                    cpudev_program *program);

/** Declares `name_variants`, the list that `cpudev_add_kernels(name LINKED ...)` defines for
 * cpudev_program_load_linked(). */
#define CPUDEV_DECLARE_VARIANTS(name) CPUDEV_EXTERN_ const cpudev_library *const name##_variants[]

/** A query for the canonical target of a binary, which is checked but not loaded. The errors are
 * those of cpudev_program_load(), but this CPU need not be able to run the target. */
CPUDEV_API cpudev_status cpudev_binary_get_target(const cpudev_binary *binary, size_t size,
                                                  void *value, size_t *size_ret);

/** Adds a reference to a program. */
CPUDEV_API cpudev_status cpudev_program_retain(cpudev_program program);

/** Drops a reference to a program. Its code stays loaded until its kernels have gone too. */
CPUDEV_API cpudev_status cpudev_program_release(cpudev_program program);

/** A fact about a program. */
typedef uint32_t cpudev_program_info;

/** Values of #cpudev_program_info. */
enum {
  CPUDEV_PROGRAM_INFO_TARGET = 1,          /**< `char[]`: the canonical target. */
  CPUDEV_PROGRAM_INFO_PATH = 2,            /**< `char[]`: the file as it was given, or empty. */
  CPUDEV_PROGRAM_INFO_SELECTED = 3,        /**< `uint32_t`: its index among the candidates. */
  CPUDEV_PROGRAM_INFO_NUM_KERNELS = 4,     /**< `uint32_t`. */
  CPUDEV_PROGRAM_INFO_KERNEL_NAMES = 5,    /**< `char[]`: in the table's order, joined by `;`. */
  CPUDEV_PROGRAM_INFO_REFERENCE_COUNT = 6, /**< `uint32_t`: the references held by its handle. */
  CPUDEV_PROGRAM_INFO_BUILD_LOG = 7,       /**< `char[]`: empty unless it came from a build. */
  CPUDEV_PROGRAM_INFO_VARIABLES_SIZE = 8,  /**< `uint64_t`: bytes of its variables. Since 1.1. */
  /** `cpudev_bool`: whether loading it ran an initializer, as for C++ constructors. Since 1.1. */
  CPUDEV_PROGRAM_INFO_HAS_INITIALIZER = 9
};

/** Answers a query about a program, by the protocol in base.h. */
CPUDEV_API cpudev_status cpudev_program_get_info(cpudev_program program, cpudev_program_info query,
                                                 size_t size, void *value, size_t *size_ret);

/** Makes a new handle to the kernel called `name`, which the caller releases.
 *
 * @retval CPUDEV_ERROR_NOT_FOUND The program has none. The message lists those that it has.
 */
CPUDEV_API cpudev_status cpudev_program_get_kernel(cpudev_program program, const char *name,
                                                   cpudev_kernel *kernel);

/** Finds the program's own instance of the program-scope variable `name`. Since 1.1.
 *
 * The host may use the memory as it does any that it passes to a kernel, for as long as the program
 * or one of its kernels is alive. A `static` variable of the function `f` is called `f.name`.
 *
 * @param program The program.
 * @param name    The variable's symbol, which is its name unless C++ mangles that.
 * @param address Receives the variable's address.
 * @param size    Receives its size in bytes. May be NULL.
 * @retval CPUDEV_ERROR_NOT_FOUND The program has no such variable that can be written.
 */
CPUDEV_API cpudev_status cpudev_program_get_variable(cpudev_program program, const char *name,
                                                     void **address, size_t *size);

/** Makes a kernel of a function in the calling program.
 *
 * @param desc    Written by hand, or the `name_kernel` of a CPUDEV_KERNEL(). All that it points to
 *                is copied, but for the code.
 * @param user    What the entry finds in its state's `user`.
 * @param destroy Called on `user` when the kernel and its launches have gone, or on failure.
 * @param kernel  Receives the kernel, which the caller releases.
 * @retval CPUDEV_ERROR_INVALID_VALUE  The description contradicts itself.
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED Its arguments, group, local memory or stack are too large.
 */
CPUDEV_API cpudev_status cpudev_kernel_create(const cpudev_kernel_desc *desc, void *user,
                                              cpudev_destructor_fn destroy, cpudev_kernel *kernel);

/** Adds a reference to a kernel. */
CPUDEV_API cpudev_status cpudev_kernel_retain(cpudev_kernel kernel);

/** Drops a reference to a kernel. Launches and graphs that use it keep it alive. */
CPUDEV_API cpudev_status cpudev_kernel_release(cpudev_kernel kernel);

/** A fact about a kernel. */
typedef uint32_t cpudev_kernel_info;

/** Values of #cpudev_kernel_info. */
enum {
  CPUDEV_KERNEL_INFO_NAME = 1,                /**< `char[]`. */
  CPUDEV_KERNEL_INFO_NUM_PARAMETERS = 2,      /**< `uint32_t`. */
  CPUDEV_KERNEL_INFO_ARGUMENT_SIZE = 3,       /**< `uint32_t`: the bytes of packed arguments. */
  CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE = 4, /**< `uint64_t[3]`: all zero if any will do. */
  CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE = 5,   /**< `uint64_t`: bytes, without local arguments. */
  CPUDEV_KERNEL_INFO_STACK_SIZE = 6,          /**< `uint64_t`: bytes, or zero. */
  CPUDEV_KERNEL_INFO_ATTRIBUTES = 7,          /**< `char[]`. */
  CPUDEV_KERNEL_INFO_REFERENCE_COUNT = 8,     /**< `uint32_t`: the references held by its handle. */
  CPUDEV_KERNEL_INFO_ITEM_MEMORY_SIZE = 9,    /**< `uint64_t`: bytes for each work-item, or zero. */
  CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE = 10,     /**< `uint64_t`: the most work-items in its groups. */
  /** `uint32_t`: the work-items of a whole sub-group, or zero if it has none. Since 1.1. */
  CPUDEV_KERNEL_INFO_SUB_GROUP_SIZE = 11,
  /** `uint32_t`: the sub-group size that its source asks for, or zero. Since 1.1. */
  CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_SIZE = 12,
  /** `cpudev_checks`: the checks in its code. Since 1.1. */
  CPUDEV_KERNEL_INFO_CHECKS = 13,
  /** `uint64_t`: the sub-groups that a whole group must have, or zero. Since 1.1. */
  CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_COUNT = 14
};

/** Answers a query about a kernel, by the protocol in base.h. */
CPUDEV_API cpudev_status cpudev_kernel_get_info(cpudev_kernel kernel, cpudev_kernel_info query,
                                                size_t size, void *value, size_t *size_ret);

/** A fact about a parameter: one of the fields of #cpudev_parameter, with defaults filled in. */
typedef uint32_t cpudev_parameter_info;

/** Values of #cpudev_parameter_info. */
enum {
  CPUDEV_PARAMETER_INFO_NAME = 1,          /**< `char[]`. */
  CPUDEV_PARAMETER_INFO_TYPE_NAME = 2,     /**< `char[]`. */
  CPUDEV_PARAMETER_INFO_KIND = 3,          /**< `uint32_t`. */
  CPUDEV_PARAMETER_INFO_OFFSET = 4,        /**< `uint32_t`. */
  CPUDEV_PARAMETER_INFO_SIZE = 5,          /**< `uint32_t`. */
  CPUDEV_PARAMETER_INFO_SCALAR = 6,        /**< `uint32_t`. */
  CPUDEV_PARAMETER_INFO_LANES = 7,         /**< `uint32_t`. */
  CPUDEV_PARAMETER_INFO_ADDRESS_SPACE = 8, /**< `uint32_t`. */
  CPUDEV_PARAMETER_INFO_QUALIFIERS = 9,    /**< `uint32_t`. */
  CPUDEV_PARAMETER_INFO_ELEMENT_SIZE = 10  /**< `uint64_t`: zero if unknown. Since 1.1. */
};

/** Queries a kernel's parameter, counted from zero.
 *
 * @retval CPUDEV_ERROR_INVALID_VALUE The kernel has no such parameter.
 */
CPUDEV_API cpudev_status cpudev_kernel_get_parameter_info(cpudev_kernel kernel, uint32_t index,
                                                          cpudev_parameter_info query, size_t size,
                                                          void *value, size_t *size_ret);

CPUDEV_END_DECLS

#endif
