/** @file
 * The contract between libcpudev and a kernel, and helpers for writing one in C99 or C++11 with GCC
 * or Clang. It needs no other header of the library, and a kernel library does not link libcpudev.
 *
 * @code
 * CPUDEV_KERNEL(saxpy, (float, a), (const float *, x), (float *, y)) {
 *   CPUDEV_FOR_EACH_ITEM(i) { y[i] += a * x[i]; }
 * }
 *
 * CPUDEV_LIBRARY(&saxpy_kernel)
 * @endcode
 *
 * Names that end in an underscore are private.
 */
#ifndef CPUDEV_KERNEL_H
#define CPUDEV_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The alignment of local memory, and of each local argument within it, in bytes. */
#define CPUDEV_LOCAL_ALIGNMENT 128

/** What the library does for a running kernel. */
typedef struct cpudev_kernel_services {
  uint32_t struct_size; /**< Later versions add fields at the end. */
  uint32_t reserved;    /**< Zero. */
  /** Writes `size` bytes of text to standard output, in one piece. */
  void (*print)(const char *text, size_t size);
  /** Gives the reason why the kernel is about to fail, and returns nonzero. */
  int32_t (*fail)(const char *message);
  /** What the checks that `cpudev-cc --check` adds call. NULL for other kernels. Since 1.1. */
  const void *checks;
} cpudev_kernel_services;

/** A launch as one call of a kernel sees it. Axes beyond the rank have size 1 and offset 0. */
typedef struct cpudev_kernel_state {
  uint32_t struct_size;       /**< Later versions add fields at the end. */
  uint32_t rank;              /**< The number of axes, 1 to 3. */
  uint64_t global_offset[3];  /**< The id of the first work-item. */
  uint64_t global_size[3];    /**< Work-items in the launch. */
  uint64_t local_size[3];     /**< Work-items in a whole group; edge groups may have fewer. */
  uint64_t group_count[3];    /**< Groups in the launch, partial ones included. */
  uint64_t local_memory_size; /**< Bytes at `local_memory` that precede the local arguments. */
  /** The arguments, at their declared offsets, aligned to 16 bytes, and to 128 if the size of any
   * is a multiple of 32. The slot of a local-memory parameter holds its offset from `local_memory`,
   * as a `uint64_t`. */
  const void *arguments;
  /** This call's own scratch, uninitialised. NULL if the launch has none. */
  void *local_memory;
  /** The user data of a function-pointer kernel. In a library, the program's instance of its
   * #cpudev_variables, or NULL if it has none. */
  void *user;
  /** Never NULL. */
  const cpudev_kernel_services *services;
  /** Turns nonzero when the launch is cancelled. Read it atomically. */
  const uint32_t *cancelled;
  /** This call's own, uninitialised and aligned as local memory is: the kernel's `item_memory_size`
   * for each item of a whole group, their number rounded up to 64, and for 64 more. NULL if that
   * size is zero. */
  void *item_memory;
  /** Below the device's compute units, and unique among the launch's running calls. */
  uint32_t worker_index;
  uint32_t reserved; /**< Zero. */
} cpudev_kernel_state;

/** Runs groups `first_group` up to but not including `end_group`, numbered with axis 0 varying
 * fastest. Nonzero fails the launch. A launch's calls cover each number once, and all see the same
 * geometry, so an entry may also distribute the work in an order of its own. */
typedef int32_t (*cpudev_kernel_fn)(const cpudev_kernel_state *state, uint64_t first_group,
                                    uint64_t end_group);

/** The version of the kernel-library format that this header writes. */
#define CPUDEV_FORMAT_VERSION 1

/** How an argument is passed. */
enum {
  CPUDEV_PARAMETER_VALUE = 0,   /**< Its bytes are copied. */
  CPUDEV_PARAMETER_POINTER = 1, /**< It is a host address. */
  CPUDEV_PARAMETER_LOCAL = 2,   /**< It is an amount of local memory, in a `uint64_t` slot. */
  /** It is an OpenCL image's descriptor of 40 bytes, which are copied. The type name is that of the
   * image type, such as `image2d_t`. The kernel format's reference has the layout. Since 1.1. */
  CPUDEV_PARAMETER_IMAGE = 3,
  /** It is an OpenCL sampler: the `CLK_` constants of OpenCL C, in a `uint64_t`. Since 1.1. */
  CPUDEV_PARAMETER_SAMPLER = 4
};

/** The type of a value, or of what a pointer points to, for bindings to check. */
enum {
  CPUDEV_SCALAR_OTHER = 0,    /**< A struct, `void`, or anything else not listed. */
  CPUDEV_SCALAR_INT8 = 1,     /**< Also plain `char`, on every machine. */
  CPUDEV_SCALAR_UINT8 = 2,    /**< `uint8_t`. */
  CPUDEV_SCALAR_INT16 = 3,    /**< `int16_t`. */
  CPUDEV_SCALAR_UINT16 = 4,   /**< `uint16_t`. */
  CPUDEV_SCALAR_INT32 = 5,    /**< `int32_t`. */
  CPUDEV_SCALAR_UINT32 = 6,   /**< `uint32_t`. */
  CPUDEV_SCALAR_INT64 = 7,    /**< `int64_t`. */
  CPUDEV_SCALAR_UINT64 = 8,   /**< `uint64_t`. */
  CPUDEV_SCALAR_FLOAT16 = 9,  /**< IEEE half precision. */
  CPUDEV_SCALAR_FLOAT32 = 10, /**< `float`. */
  CPUDEV_SCALAR_FLOAT64 = 11, /**< `double`. */
  CPUDEV_SCALAR_BOOL = 12     /**< One byte, 0 or 1. */
};

/** A parameter's address space, as OpenCL names them. All are ordinary memory. */
enum {
  CPUDEV_SPACE_PRIVATE = 0,  /**< A value. In a record of another kind: that kind's usual space. */
  CPUDEV_SPACE_GLOBAL = 1,   /**< A pointer. */
  CPUDEV_SPACE_CONSTANT = 2, /**< A pointer to data that does not change during the launch. */
  CPUDEV_SPACE_LOCAL = 3     /**< Local memory. */
};

/** Flags that qualify a pointer or an image. */
enum {
  CPUDEV_QUALIFIER_CONST = 1,    /**< The kernel does not write through it. */
  CPUDEV_QUALIFIER_VOLATILE = 2, /**< It points to volatile data. */
  CPUDEV_QUALIFIER_RESTRICT = 4, /**< It is declared `restrict`. CPUDEV_KERNEL() cannot tell. */
  /** The kernel does not read the image. Since 1.1. */
  CPUDEV_QUALIFIER_WRITE_ONLY = 8
};

/** One parameter of a kernel. */
typedef struct cpudev_parameter {
  uint32_t struct_size;   /**< `sizeof(cpudev_parameter)`, which is also an array's stride. */
  uint32_t kind;          /**< A `CPUDEV_PARAMETER_` value. */
  uint32_t offset;        /**< Of its slot within the arguments. Slots must not overlap. */
  uint32_t size;          /**< Of its slot. */
  uint32_t scalar;        /**< A `CPUDEV_SCALAR_` value. */
  uint32_t lanes;         /**< The scalars in a vector type, such as 4 in `float4`. Zero means 1. */
  uint32_t address_space; /**< A `CPUDEV_SPACE_` value. */
  uint32_t qualifiers;    /**< `CPUDEV_QUALIFIER_` flags. */
  const char *name;       /**< For messages and bindings. May be NULL. */
  const char *type_name;  /**< As the source spells it. May be NULL. */
  /** The bytes in each element that a pointer or local memory holds, for bindings to check. Zero if
   * `scalar` and `lanes` tell, or if it is unknown, as to CPUDEV_KERNEL() in C. Since 1.1. */
  uint64_t element_size;
} cpudev_parameter;

/** What a kernel asks of its launches. Bits 8 to 11 are for `cpudev-cc --check`. Since 1.1. */
typedef uint64_t cpudev_kernel_flags;

/** Values of #cpudev_kernel_flags. */
enum {
  /** Groups start in the order of their numbers, so each may wait for those before it. */
  CPUDEV_KERNEL_ORDERED_GROUPS = 1
};

/** A kernel, whether in a library or given to cpudev_kernel_create(). */
typedef struct cpudev_kernel_desc {
  uint32_t struct_size;               /**< `sizeof(cpudev_kernel_desc)`. */
  uint32_t parameter_count;           /**< Entries in `parameters`. */
  const char *name;                   /**< Optional outside a library. Has no `;`. */
  cpudev_kernel_fn entry;             /**< The code. */
  const cpudev_parameter *parameters; /**< In the order in which a launch gives arguments. */
  const char *attributes;             /**< Free text from the source language. May be NULL. */
  uint32_t argument_size;    /**< Bytes of all arguments. Zero: up to the last one's end. */
  uint32_t item_memory_size; /**< Bytes that each work-item needs at the state's `item_memory`. */
  /** The only group size that works, or all zero. After a nonzero size, zero means 1. */
  uint64_t required_group_size[3];
  uint64_t local_memory_size; /**< Bytes that a group needs at the state's `local_memory`. */
  uint64_t stack_size;        /**< Bytes of stack that a call needs; zero if nothing unusual. */
  cpudev_kernel_flags flags;  /**< Since 1.1. */
  /** The work-items that the entry runs side by side, or zero. If that is several groups, calls get
   * multiples of them, as far as that leaves no thread idle. Since 1.1. */
  uint64_t vector_items;
  /** The work-items of a whole sub-group: a power of two up to 64, or zero if it has none. A group
   * size that the library chooses is a multiple of it, where the launch allows. Since 1.1. */
  uint32_t sub_group_size;
  /** The same if its source asks for that size, and otherwise zero. Since 1.1. */
  uint32_t required_sub_group_size;
  /** The sub-groups that a whole group must have, or zero if any number will do. Since 1.1. */
  uint64_t required_sub_group_count;
} cpudev_kernel_desc;

/** A variable that cpudev_program_get_variable() finds. Since 1.1. */
typedef struct cpudev_variable {
  const char *name; /**< Unique in the library. */
  uint64_t offset;  /**< Within the block. */
  uint64_t size;    /**< In bytes. */
} cpudev_variable;

/** A block of memory that a library's kernels share, and find at the state's `user`. Each loaded
 * program has an instance of its own. Since 1.1. */
typedef struct cpudev_variables {
  uint32_t struct_size;         /**< `sizeof(cpudev_variables)`. */
  uint32_t named_count;         /**< Entries in `named`. */
  const cpudev_variable *named; /**< The parts that the host can look up. */
  const void *initial_bytes;    /**< How the block starts. The rest of it is zero. */
  /** The offsets of the pointers in `initial_bytes`, to which the block's address is added. */
  const uint64_t *pointers;
  uint64_t size;          /**< Of the block, in bytes. */
  uint64_t alignment;     /**< Of the block: a power of two. */
  uint64_t initial_size;  /**< Bytes in `initial_bytes`. */
  uint64_t pointer_count; /**< Entries in `pointers`. */
} cpudev_variables;

/** The kernels of one library. */
typedef struct cpudev_library {
  uint32_t struct_size;    /**< `sizeof(cpudev_library)`. */
  uint32_t format_version; /**< #CPUDEV_FORMAT_VERSION. */
  uint32_t kernel_count;   /**< Entries in `kernels`. */
  uint32_t reserved;       /**< Zero. */
  const char *target;      /**< A linked-in table's target. A shared object's is in its note. */
  const cpudev_kernel_desc *const *kernels; /**< Their names differ. */
  const cpudev_variables *variables;        /**< NULL if it has none. Since 1.1. */
} cpudev_library;

/** @name Walking a run of groups
 * The loop macros are built on these. An entry written by hand can use them directly:
 * @code
 * for (cpudev_group g = cpudev_groups(state, first_group, end_group); cpudev_next_group(&g);) {
 *   CPUDEV_FOR_EACH_ITEM_IN(g, x, y) { ... }
 * }
 * @endcode
 * @{
 */

/** @cond */
#define CPUDEV_INLINE_ static inline __attribute__((always_inline, unused))
/** @endcond */

/** A work-group, or a span of them side by side on axis 0. */
typedef struct cpudev_group {
  uint64_t id[3];    /**< Its place among the launch's groups; of a span, the first one's. */
  uint64_t begin[3]; /**< The id of its first item. An item's local id is its id less this. */
  uint64_t end[3];   /**< Past its last item, and never past the launch's. */
  /** @cond */
  uint64_t next_[3];
  uint64_t left_;
  const cpudev_kernel_state *state_;
  /** @endcond */
} cpudev_group;

/** Whether the launch was cancelled. A long loop within one item may poll this, and return. */
CPUDEV_INLINE_ int cpudev_cancelled(const cpudev_kernel_state *state) {
  return __atomic_load_n(state->cancelled, __ATOMIC_RELAXED) != 0;
}

/** A cursor positioned before `first_group`. */
CPUDEV_INLINE_ cpudev_group cpudev_groups(const cpudev_kernel_state *state, uint64_t first_group,
                                          uint64_t end_group) {
  cpudev_group group = {{0}, {0}, {0}, {first_group, 0, 0}, end_group - first_group, state};
  /* This is never true in a 1-D launch, which avoids the division. */
  if (__builtin_expect(first_group >= state->group_count[0] && group.left_ != 0, 0)) {
    const uint64_t row = first_group / state->group_count[0];
    group.next_[0] = first_group % state->group_count[0];
    group.next_[1] = row % state->group_count[1];
    group.next_[2] = row / state->group_count[1];
  }
  return group;
}

/** @cond */
CPUDEV_INLINE_ uint64_t cpudev_min_(uint64_t a, uint64_t b) { return a < b ? a : b; }

CPUDEV_INLINE_ void cpudev_place_(cpudev_group *group, int axis, uint64_t groups) {
  const cpudev_kernel_state *state = group->state_;
  const uint64_t start = group->next_[axis] * state->local_size[axis];
  group->id[axis] = group->next_[axis];
  group->begin[axis] = state->global_offset[axis] + start;
  group->end[axis] = group->begin[axis] + cpudev_min_(groups * state->local_size[axis],
                                                      state->global_size[axis] - start);
}

CPUDEV_INLINE_ int cpudev_advance_(cpudev_group *group, uint64_t groups) {
  const cpudev_kernel_state *state = group->state_;
  if (group->left_ == 0 || cpudev_cancelled(state)) {
    return 0;
  }
  cpudev_place_(group, 0, groups);
  cpudev_place_(group, 1, 1);
  cpudev_place_(group, 2, 1);
  group->left_ -= groups;
  group->next_[0] += groups;
  if (__builtin_expect(group->next_[0] == state->group_count[0], 0)) {
    group->next_[0] = 0;
    if (++group->next_[1] == state->group_count[1]) {
      group->next_[1] = 0;
      ++group->next_[2];
    }
  }
  return 1;
}
/** @endcond */

/** Moves to the next group. Returns 0 after the last one, or once the launch is cancelled. */
CPUDEV_INLINE_ int cpudev_next_group(cpudev_group *group) { return cpudev_advance_(group, 1); }

/** As cpudev_next_group(), but joins groups along axis 0, so that small ones make one long loop.
 * A span stays under 128 Ki items, so that cancellation takes effect soon. */
CPUDEV_INLINE_ int cpudev_next_span(cpudev_group *group) {
  const cpudev_kernel_state *state = group->state_;
  const uint64_t items = state->local_size[0] * state->local_size[1] * state->local_size[2];
  const uint64_t most = (UINT64_C(0xffff) >> (63 - __builtin_clzll(items))) + 1;
  const uint64_t in_row = state->group_count[0] - group->next_[0];
  return cpudev_advance_(group, cpudev_min_(most, cpudev_min_(in_row, group->left_)));
}

/** @} */

/** @cond */
typedef struct cpudev_call_ {
  const cpudev_kernel_state *state;
  uint64_t first_group;
  uint64_t end_group;
  int32_t result;
} cpudev_call_;
/** @endcond */

#ifdef __cplusplus
}
#endif

/** @name Writing a kernel
 * @{
 */

/** `CPUDEV_KERNEL(name, (type, parameter)...) { body }` defines a kernel of up to 24 parameters.
 *
 * The body is a function that returns nothing and runs consecutive groups. The macro also yields
 * the #cpudev_kernel_desc `name_kernel`, and `name_arguments`, the struct of the packed arguments.
 */
#define CPUDEV_KERNEL(...) CPUDEV_KERNEL_WITH(CPUDEV_NEEDS(0, 0, 0, 0, 0), __VA_ARGS__)

/** As CPUDEV_KERNEL(), after a first argument that is a CPUDEV_NEEDS(). */
#define CPUDEV_KERNEL_WITH(needs, ...)                                                             \
  CPUDEV_DEFINE_(needs, CPUDEV_FIRST_(__VA_ARGS__, ~), CPUDEV_COUNT_(__VA_ARGS__), __VA_ARGS__)

/** A kernel's required group size, and its bytes of local memory and of stack. Any may be zero. */
#define CPUDEV_NEEDS(x, y, z, local_bytes, stack_bytes)                                            \
  ({x, y, z}, local_bytes, stack_bytes, 0, 0, 0, 0, 0)

/** A parameter that points to local memory, whose size each launch gives. */
#define CPUDEV_LOCAL(pointer_type, name) (pointer_type, name, LOCAL_SLOT_)

/** In a kernel's body: the `const cpudev_kernel_state *`. */
#define CPUDEV_STATE (cpudev_this_->state)

/** In a kernel's body: returns, and fails the launch with `message`. */
#define CPUDEV_FAIL(message)                                                                       \
  do {                                                                                             \
    cpudev_this_->result = CPUDEV_STATE->services->fail(message);                                  \
    return;                                                                                        \
  } while (0)

/** In a kernel's body: loops over this call's items, for a kernel that does not use groups.
 *
 * Name one id for each axis of the launch: `(i)`, `(x, y)` or `(x, y, z)`. Each is a `uint64_t`
 * that includes the launch's offset. `continue` goes to the next item; do not use `break`.
 */
#define CPUDEV_FOR_EACH_ITEM(...)                                                                  \
  CPUDEV_FOR_EACH_(cpudev_span_, cpudev_next_span)                                                 \
  CPUDEV_FOR_EACH_ITEM_IN (cpudev_span_, __VA_ARGS__)

/** In a kernel's body: loops over this call's groups, as the #cpudev_group `group`. */
#define CPUDEV_FOR_EACH_GROUP(group) CPUDEV_FOR_EACH_(group, cpudev_next_group)

/** In a kernel's body: as CPUDEV_FOR_EACH_GROUP(), over the spans of cpudev_next_span(). */
#define CPUDEV_FOR_EACH_SPAN(span) CPUDEV_FOR_EACH_(span, cpudev_next_span)

/** Loops over the items of a group or span, with ids as in CPUDEV_FOR_EACH_ITEM(). The end of one
 * such loop is a barrier to the next. */
#define CPUDEV_FOR_EACH_ITEM_IN(group, ...)                                                        \
  CPUDEV_FOURTH_(__VA_ARGS__, CPUDEV_3D_, CPUDEV_2D_, CPUDEV_1D_, ~)(group, __VA_ARGS__)

/** Declares `name_kernel`, which another source file defines. */
#define CPUDEV_DECLARE_KERNEL(name)                                                                \
  extern __attribute__((visibility("hidden")))                                                     \
  const cpudev_kernel_desc name##_kernel __asm__(CPUDEV_TEXT_(CPUDEV_PREFIX_) "." #name)

/** Lists a library's kernels, once in the library: `CPUDEV_LIBRARY(&a_kernel, &b_kernel)`.
 *
 * It defines the function that a shared object exports. If the macro `CPUDEV_LIBRARY_SYMBOL` is
 * defined, it defines a #cpudev_library of that name instead, to be linked into a program.
 */
#define CPUDEV_LIBRARY(...)                                                                        \
  static const cpudev_kernel_desc *const cpudev_kernels_[] = {__VA_ARGS__};                        \
  CPUDEV_EXPORT_({sizeof(cpudev_library), CPUDEV_FORMAT_VERSION,                                   \
                  sizeof(cpudev_kernels_) / sizeof(const cpudev_kernel_desc *), 0, CPUDEV_TARGET,  \
                  cpudev_kernels_, NULL})

#ifndef CPUDEV_EXTRA_FEATURES
/** Define this before including the header, as in `"+amx_tile+amx_bf16"`, to name features that the
 * code reaches only through intrinsics or assembly. */
#define CPUDEV_EXTRA_FEATURES ""
#endif

#ifndef CPUDEV_BUILD_FEATURES
/** The same, for a build system to define. `cpudev_add_kernels` gives each target's features. */
#define CPUDEV_BUILD_FEATURES ""
#endif

/** The target of the file being compiled, as a string literal. */
#define CPUDEV_TARGET CPUDEV_COMPILER_TARGET_ CPUDEV_EXTRA_FEATURES CPUDEV_BUILD_FEATURES

/** @} */

/** @cond */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */

#define CPUDEV_JOIN_(a, b) CPUDEV_JOIN_NOW_(a, b)
#define CPUDEV_JOIN_NOW_(a, b) a##b
#define CPUDEV_TEXT_(a) CPUDEV_TEXT_NOW_(a)
#define CPUDEV_TEXT_NOW_(a) #a
#define CPUDEV_UNWRAP_(...) __VA_ARGS__
#define CPUDEV_FIRST_(a, ...) a
#define CPUDEV_SECOND_(a, b, ...) b
#define CPUDEV_FOURTH_(a, b, c, d, ...) d

#define CPUDEV_FOR_EACH_(group, next)                                                              \
  for (cpudev_group group =                                                                        \
           cpudev_groups(CPUDEV_STATE, cpudev_this_->first_group, cpudev_this_->end_group);        \
       next(&group);)
#define CPUDEV_AXIS_(group, axis, id)                                                              \
  for (uint64_t id = (group).begin[axis]; id < (group).end[axis]; ++id)
#define CPUDEV_1D_(group, x) CPUDEV_AXIS_(group, 0, x)
#define CPUDEV_2D_(group, x, y) CPUDEV_AXIS_(group, 1, y) CPUDEV_1D_(group, x)
#define CPUDEV_3D_(group, x, y, z) CPUDEV_AXIS_(group, 2, z) CPUDEV_2D_(group, x, y)

/* The typedef lowers the alignment of vector arguments to the one that the library promises. */
#define CPUDEV_DEFINE_(...) CPUDEV_DEFINE_NOW_(__VA_ARGS__)
#define CPUDEV_DEFINE_NOW_(needs, name, count, ...)                                                \
  typedef struct name##_arguments {                                                                \
    CPUDEV_MAP_##count##_(FIELD_, __VA_ARGS__) CPUDEV_IF_NONE_(count, char unused_;)               \
  } name##_arguments;                                                                              \
  typedef name##_arguments name##_packed_ __attribute__((aligned(16)));                            \
  static inline void name##_body_(                                                                 \
      cpudev_call_ *cpudev_this_ CPUDEV_MAP_##count##_(DECLARE_, __VA_ARGS__));                    \
  static int32_t name##_entry(const cpudev_kernel_state *cpudev_state_, uint64_t cpudev_first_,    \
                              uint64_t cpudev_end_) {                                              \
    cpudev_call_ cpudev_this_ = {cpudev_state_, cpudev_first_, cpudev_end_, 0};                    \
    name##_body_(&cpudev_this_ CPUDEV_MAP_##count##_(PASS_, __VA_ARGS__));                         \
    return cpudev_this_.result;                                                                    \
  }                                                                                                \
  static const cpudev_parameter name##_parameters_[] = {                                           \
      CPUDEV_MAP_##count##_(RECORD_, __VA_ARGS__){0, 0, 0, 0, 0, 0, 0, 0, "", "", 0}};             \
  CPUDEV_DECLARE_KERNEL(name);                                                                     \
  const cpudev_kernel_desc name##_kernel = {sizeof(cpudev_kernel_desc),                            \
                                            count,                                                 \
                                            #name,                                                 \
                                            name##_entry,                                          \
                                            name##_parameters_,                                    \
                                            "",                                                    \
                                            count ? sizeof(name##_arguments) : 0,                  \
                                            0,                                                     \
                                            CPUDEV_UNWRAP_ needs};                                 \
  static inline void name##_body_(__attribute__((                                                  \
      unused)) cpudev_call_ *cpudev_this_ CPUDEV_MAP_##count##_(DECLARE_, __VA_ARGS__))

/* What a parameter becomes in each of those places; `k` is the kernel's name. */
#define CPUDEV_PLAIN_SLOT_FIELD_(k, type, name) type name;
#define CPUDEV_LOCAL_SLOT_FIELD_(k, type, name) uint64_t name;
#define CPUDEV_PLAIN_SLOT_DECLARE_(k, type, name) , type name
#define CPUDEV_LOCAL_SLOT_DECLARE_(k, type, name) , type name
#define CPUDEV_PLAIN_SLOT_PASS_(k, type, name) , CPUDEV_SLOT_(k, name)
#define CPUDEV_LOCAL_SLOT_PASS_(k, type, name)                                                     \
  , CPUDEV_CAST_(type,                                                                             \
                 __builtin_assume_aligned(CPUDEV_CAST_(char *, cpudev_state_->local_memory) +      \
                                              CPUDEV_SLOT_(k, name),                               \
                                          CPUDEV_LOCAL_ALIGNMENT))
#define CPUDEV_PLAIN_SLOT_RECORD_(k, type, name)                                                   \
  CPUDEV_RECORD_(k, type, name, CPUDEV_KIND_OF_(type), sizeof(type))
#define CPUDEV_LOCAL_SLOT_RECORD_(k, type, name)                                                   \
  CPUDEV_RECORD_(k, type, name, CPUDEV_PARAMETER_LOCAL, sizeof(uint64_t))
#define CPUDEV_SLOT_(k, name) CPUDEV_CAST_(const k##_packed_ *, cpudev_state_->arguments)->name
#define CPUDEV_RECORD_(k, type, name, kind, size)                                                  \
  {sizeof(cpudev_parameter),                                                                       \
   kind,                                                                                           \
   offsetof(k##_arguments, name),                                                                  \
   size,                                                                                           \
   CPUDEV_SCALAR_OF_(type),                                                                        \
   1,                                                                                              \
   0,                                                                                              \
   CPUDEV_QUALIFIERS_OF_(type),                                                                    \
   #name,                                                                                          \
   #type,                                                                                          \
   CPUDEV_ELEMENT_SIZE_OF_(type)},

/* CPUDEV_MAP_N_(m, k, N parameters) expands each parameter for the place `m`. */
#define CPUDEV_APPLY_(m, k, p) CPUDEV_APPLY_OPEN_(m, k, CPUDEV_UNWRAP_ p, PLAIN_SLOT_, ~)
#define CPUDEV_APPLY_OPEN_(...) CPUDEV_APPLY_NOW_(__VA_ARGS__)
#define CPUDEV_APPLY_NOW_(m, k, type, name, slot, ...) CPUDEV_##slot##m(k, type, name)
#define CPUDEV_MAP_0_(m, k)
#define CPUDEV_MAP_1_(m, k, p) CPUDEV_APPLY_(m, k, p)
#define CPUDEV_MAP_2_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_1_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_3_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_2_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_4_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_3_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_5_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_4_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_6_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_5_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_7_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_6_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_8_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_7_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_9_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_8_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_10_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_9_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_11_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_10_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_12_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_11_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_13_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_12_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_14_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_13_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_15_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_14_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_16_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_15_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_17_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_16_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_18_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_17_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_19_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_18_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_20_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_19_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_21_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_20_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_22_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_21_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_23_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_22_(m, k, __VA_ARGS__)
#define CPUDEV_MAP_24_(m, k, p, ...) CPUDEV_APPLY_(m, k, p) CPUDEV_MAP_23_(m, k, __VA_ARGS__)
#define CPUDEV_COUNT_(...)                                                                         \
  CPUDEV_COUNT_NOW_(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, \
                    7, 6, 5, 4, 3, 2, 1, 0, ~)
#define CPUDEV_COUNT_NOW_(name, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v,  \
                          w, x, count, ...)                                                        \
  count

/* CPUDEV_IF_ gives `text` if the macro is defined as 1, and CPUDEV_IF_NONE_ if `count` is 0. */
#define CPUDEV_IF_(macro, text) CPUDEV_WHEN_(CPUDEV_JOIN_(CPUDEV_ONE_, macro) text)
#define CPUDEV_IF_NONE_(count, text) CPUDEV_WHEN_(CPUDEV_ZERO_##count text)
#define CPUDEV_WHEN_(...) CPUDEV_SECOND_(__VA_ARGS__, , ~)
#define CPUDEV_ONE_1 ~,
#define CPUDEV_ZERO_0 ~,

#define CPUDEV_SCALARS_(each)                                                                      \
  each(char, INT8) each(signed char, INT8) each(unsigned char, UINT8) each(short, INT16)           \
      each(unsigned short, UINT16) each(int, INT32) each(unsigned, UINT32) each(long, LONG_)       \
          each(unsigned long, ULONG_) each(long long, INT64) each(unsigned long long, UINT64)      \
              each(float, FLOAT32) each(double, FLOAT64)
#define CPUDEV_SCALAR_LONG_ (sizeof(long) == 8 ? CPUDEV_SCALAR_INT64 : CPUDEV_SCALAR_INT32)
#define CPUDEV_SCALAR_ULONG_ (sizeof(long) == 8 ? CPUDEV_SCALAR_UINT64 : CPUDEV_SCALAR_UINT32)

#ifdef __cplusplus

extern "C++" {
template <uint32_t Scalar, uint32_t Qualifiers = 0, uint32_t Kind = CPUDEV_PARAMETER_VALUE>
struct cpudev_facts_ {
  enum : uint32_t { scalar = Scalar, qualifiers = Qualifiers, kind = Kind };
};
template <class T> struct cpudev_type_ : cpudev_facts_<CPUDEV_SCALAR_OTHER> {};
#define CPUDEV_SPECIALIZE_(type, scalar)                                                           \
  template <> struct cpudev_type_<type> : cpudev_facts_<CPUDEV_SCALAR_##scalar> {};
CPUDEV_SCALARS_(CPUDEV_SPECIALIZE_)
CPUDEV_SPECIALIZE_(bool, BOOL)
template <class T>
struct cpudev_type_<const T> : cpudev_facts_<cpudev_type_<T>::scalar, CPUDEV_QUALIFIER_CONST> {};
template <class T>
struct cpudev_type_<volatile T>
    : cpudev_facts_<cpudev_type_<T>::scalar, CPUDEV_QUALIFIER_VOLATILE> {};
template <class T>
struct cpudev_type_<const volatile T>
    : cpudev_facts_<cpudev_type_<T>::scalar, CPUDEV_QUALIFIER_CONST | CPUDEV_QUALIFIER_VOLATILE> {};
/* Overloads, because deduction drops `__restrict` and a specialization would not match it. */
template <class T> cpudev_type_<T> cpudev_probe_(T);
template <class T>
cpudev_facts_<cpudev_type_<T>::scalar, cpudev_type_<T>::qualifiers, CPUDEV_PARAMETER_POINTER>
cpudev_probe_(T *);
/* The last serves values, `void` and types that are only declared. */
template <uint64_t Size> struct cpudev_size_ {
  enum : uint64_t { size = Size };
};
template <class T>
cpudev_size_<(cpudev_type_<T>::scalar == 0 ? sizeof(T) : 0)> cpudev_measure_(T *, int);
template <class T, size_t N>
cpudev_size_<sizeof(T) * (cpudev_type_<T>::scalar == 0 ? 1 : N)> cpudev_measure_(T (*)[N], int);
template <class T> cpudev_size_<0> cpudev_measure_(T, long);
}

#define CPUDEV_FACTS_(type) decltype(cpudev_probe_(*static_cast<type *>(nullptr)))
#define CPUDEV_KIND_OF_(type) CPUDEV_FACTS_(type)::kind
#define CPUDEV_SCALAR_OF_(type) CPUDEV_FACTS_(type)::scalar
#define CPUDEV_QUALIFIERS_OF_(type) CPUDEV_FACTS_(type)::qualifiers
#define CPUDEV_ELEMENT_SIZE_OF_(type)                                                              \
  decltype(cpudev_measure_(*static_cast<type *>(nullptr), 0))::size
#define CPUDEV_CAST_(type, value) static_cast<type>(value)
#define CPUDEV_EXTERN_ extern "C"

#else

#define CPUDEV_KIND_OF_(type) (__builtin_classify_type(*(type *)0) == __builtin_classify_type(""))
#define CPUDEV_CASE_(type, scalar)                                                                 \
  type:                                                                                            \
  CPUDEV_SCALAR_##scalar,                                                                          \
      type * : CPUDEV_SCALAR_##scalar,                                                             \
               const type * : CPUDEV_SCALAR_##scalar,                                              \
                              volatile type * : CPUDEV_SCALAR_##scalar,                            \
                                                const volatile type * : CPUDEV_SCALAR_##scalar,
#define CPUDEV_SCALAR_OF_(type)                                                                    \
  __extension__ _Generic(*(type *)0,                                                               \
      CPUDEV_SCALARS_(CPUDEV_CASE_) CPUDEV_CASE_(_Bool, BOOL) default: 0)
/* A conditional between any pointer and a `void *` is a `void *` with the first one's qualifiers.
 */
#define CPUDEV_QUALIFIERS_OF_(type)                                                                \
  __extension__ _Generic(1 ? __builtin_choose_expr(CPUDEV_KIND_OF_(type), *(type *)0, (char *)0)   \
                           : *(void **)0,                                                          \
      const void *: CPUDEV_QUALIFIER_CONST,                                                        \
      volatile void *: CPUDEV_QUALIFIER_VOLATILE,                                                  \
      const volatile void *: CPUDEV_QUALIFIER_CONST | CPUDEV_QUALIFIER_VOLATILE,                   \
      default: 0)
/* In C, `sizeof` would reject an incomplete struct, so the size is left unknown. */
#define CPUDEV_ELEMENT_SIZE_OF_(type) 0
#define CPUDEV_CAST_(type, value) ((type)(value))
#define CPUDEV_EXTERN_ extern

#endif

#ifdef CPUDEV_LIBRARY_SYMBOL
#define CPUDEV_PREFIX_ CPUDEV_LIBRARY_SYMBOL
#define CPUDEV_EXPORT_(...)                                                                        \
  CPUDEV_EXTERN_ const cpudev_library CPUDEV_LIBRARY_SYMBOL;                                       \
  const cpudev_library CPUDEV_LIBRARY_SYMBOL = __VA_ARGS__;
#else
#define CPUDEV_PREFIX_ cpudev_kernel
#define CPUDEV_EXPORT_(...)                                                                        \
  CPUDEV_EXTERN_ __attribute__((visibility("default"))) const cpudev_library *                     \
  cpudev_library_table(void);                                                                      \
  const cpudev_library *cpudev_library_table(void) {                                               \
    static const cpudev_library table = __VA_ARGS__;                                               \
    return &table;                                                                                 \
  }
#endif

/* Only features whose instructions a compiler emits unprompted. -march=native defines the macros
 * of others, such as shadow stacks, that say nothing about the code. */
/* clang-format off */
#if defined(__x86_64__) && defined(__LP64__)
#define CPUDEV_COMPILER_TARGET_ "x86-64" \
  CPUDEV_IF_(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16, "+cx16") \
  CPUDEV_IF_(__LAHF_SAHF__, "+lahf_lm") \
  CPUDEV_IF_(__POPCNT__, "+popcnt") \
  CPUDEV_IF_(__SSE3__, "+sse3") \
  CPUDEV_IF_(__SSSE3__, "+ssse3") \
  CPUDEV_IF_(__SSE4A__, "+sse4a") \
  CPUDEV_IF_(__SSE4_1__, "+sse4_1") \
  CPUDEV_IF_(__SSE4_2__, "+sse4_2") \
  CPUDEV_IF_(__MOVBE__, "+movbe") \
  CPUDEV_IF_(__LZCNT__, "+lzcnt") \
  CPUDEV_IF_(__TBM__, "+tbm") \
  CPUDEV_IF_(__BMI__, "+bmi1") \
  CPUDEV_IF_(__BMI2__, "+bmi2") \
  CPUDEV_IF_(__GFNI__, "+gfni") \
  CPUDEV_IF_(__AVX__, "+avx") \
  CPUDEV_IF_(__F16C__, "+f16c") \
  CPUDEV_IF_(__FMA4__, "+fma4") \
  CPUDEV_IF_(__XOP__, "+xop") \
  CPUDEV_IF_(__FMA__, "+fma") \
  CPUDEV_IF_(__AVX2__, "+avx2") \
  CPUDEV_IF_(__AVXIFMA__, "+avx_ifma") \
  CPUDEV_IF_(__AVXNECONVERT__, "+avx_ne_convert") \
  CPUDEV_IF_(__AVXVNNI__, "+avx_vnni") \
  CPUDEV_IF_(__AVXVNNIINT8__, "+avx_vnni_int8") \
  CPUDEV_IF_(__AVXVNNIINT16__, "+avx_vnni_int16") \
  CPUDEV_IF_(__AVX512F__, "+avx512f") \
  CPUDEV_IF_(__AVX512CD__, "+avx512cd") \
  CPUDEV_IF_(__AVX512ER__, "+avx512er") \
  CPUDEV_IF_(__AVX512DQ__, "+avx512dq") \
  CPUDEV_IF_(__AVX512BW__, "+avx512bw") \
  CPUDEV_IF_(__AVX512VL__, "+avx512vl") \
  CPUDEV_IF_(__AVX512IFMA__, "+avx512ifma") \
  CPUDEV_IF_(__AVX512VPOPCNTDQ__, "+avx512_vpopcntdq") \
  CPUDEV_IF_(__AVX512BITALG__, "+avx512_bitalg") \
  CPUDEV_IF_(__AVX512VBMI__, "+avx512vbmi") \
  CPUDEV_IF_(__AVX512VBMI2__, "+avx512_vbmi2") \
  CPUDEV_IF_(__AVX512VNNI__, "+avx512_vnni") \
  CPUDEV_IF_(__AVX512BF16__, "+avx512_bf16") \
  CPUDEV_IF_(__AVX512FP16__, "+avx512_fp16") \
  CPUDEV_IF_(__AVX10_2__, "+avx10_2") \
  CPUDEV_IF_(__APX_F__, "+apx_f")
#elif defined(__aarch64__)
#if defined(__ARM_FEATURE_SVE_BITS) && __ARM_FEATURE_SVE_BITS > 0
#define CPUDEV_SVE_LENGTH_ "+sve_bits" CPUDEV_TEXT_(__ARM_FEATURE_SVE_BITS)
#else
#define CPUDEV_SVE_LENGTH_
#endif
#if defined(__ARM_FEATURE_RCPC) && __ARM_FEATURE_RCPC > 1
#define CPUDEV_RCPC2_ "+ilrcpc"
#else
#define CPUDEV_RCPC2_
#endif
#define CPUDEV_COMPILER_TARGET_ "aarch64" CPUDEV_SVE_LENGTH_ CPUDEV_RCPC2_ \
  CPUDEV_IF_(__ARM_FEATURE_PAUTH, "+paca") \
  CPUDEV_IF_(__ARM_FEATURE_CRC32, "+crc32") \
  CPUDEV_IF_(__ARM_FEATURE_SHA3, "+sha3") \
  CPUDEV_IF_(__ARM_FEATURE_FRINT, "+frint") \
  CPUDEV_IF_(__ARM_FEATURE_RCPC, "+lrcpc") \
  CPUDEV_IF_(__ARM_FEATURE_ATOMICS, "+atomics") \
  CPUDEV_IF_(__ARM_FEATURE_CSSC, "+cssc") \
  CPUDEV_IF_(__ARM_FEATURE_MOPS, "+mops") \
  CPUDEV_IF_(__ARM_FEATURE_QRDMX, "+asimdrdm") \
  CPUDEV_IF_(__ARM_FEATURE_COMPLEX, "+fcma") \
  CPUDEV_IF_(__ARM_FEATURE_FP16_SCALAR_ARITHMETIC, "+fphp") \
  CPUDEV_IF_(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC, "+asimdhp") \
  CPUDEV_IF_(__ARM_FEATURE_FP16_FML, "+asimdfhm") \
  CPUDEV_IF_(__ARM_FEATURE_DOTPROD, "+asimddp") \
  CPUDEV_IF_(__ARM_FEATURE_MATMUL_INT8, "+i8mm") \
  CPUDEV_IF_(__ARM_FEATURE_BF16_VECTOR_ARITHMETIC, "+bf16") \
  CPUDEV_IF_(__ARM_FEATURE_SVE, "+sve") \
  CPUDEV_IF_(__ARM_FEATURE_SVE2, "+sve2") \
  CPUDEV_IF_(__ARM_FEATURE_SVE2p1, "+sve2p1")
#else
#define CPUDEV_COMPILER_TARGET_ "native_cpu"
#endif
/* clang-format on */

/* NOLINTEND(bugprone-macro-parentheses) */
/** @endcond */

#endif

/* The note that tells the loader what this file's code needs. It has a guard of its own, so that a
 * program that gets here only through <cpudev/program.h> carries none. Nor does a linked-in
 * variant, whose needs are not those of the file that holds it. */
/** @cond */
#if !defined(CPUDEV_STAMPED_) && !defined(CPUDEV_HOST_SIDE_) && !defined(CPUDEV_LIBRARY_SYMBOL)
#define CPUDEV_STAMPED_
#ifdef __clang__
__attribute__((no_sanitize("address", "hwaddress"))) /* A red zone would corrupt the note. */
#endif
__attribute__((used, section(".note.cpudev"), aligned(4))) static const struct {
  uint32_t name_size, descriptor_size, type;
  char name[8];
  uint32_t format_version;
  char target[(sizeof(CPUDEV_TARGET) + 3) / 4 * 4];
} cpudev_note_ = {sizeof("cpudev"), 4 + sizeof(CPUDEV_TARGET), 1,
                  "cpudev",         CPUDEV_FORMAT_VERSION,     CPUDEV_TARGET};
#endif
/** @endcond */
