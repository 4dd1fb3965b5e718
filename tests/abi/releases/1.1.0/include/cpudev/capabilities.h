/** @file
 * The enumerations, flags and records in the answers to device queries.
 */
#ifndef CPUDEV_CAPABILITIES_H
#define CPUDEV_CAPABILITIES_H

#include <cpudev/base.h>

/** A processor family, named as SYCL names it. */
typedef uint32_t cpudev_architecture;

/** Values of #cpudev_architecture. */
enum {
  /** None of those below. */
  CPUDEV_ARCHITECTURE_UNKNOWN = 0,
  /** Any other x86-64. */
  CPUDEV_ARCHITECTURE_X86_64 = 1,
  /** Any 64-bit Arm. */
  CPUDEV_ARCHITECTURE_AARCH64 = 2,
  /** Intel Sapphire Rapids or Emerald Rapids. */
  CPUDEV_ARCHITECTURE_INTEL_CPU_SPR = 3,
  /** Intel Granite Rapids. */
  CPUDEV_ARCHITECTURE_INTEL_CPU_GNR = 4,
  /** Intel Diamond Rapids. */
  CPUDEV_ARCHITECTURE_INTEL_CPU_DMR = 5
};

/** What decided a device's number of compute units. */
typedef uint32_t cpudev_thread_limit;

/** Values of #cpudev_thread_limit. */
enum {
  /** Nothing: it has every CPU of the machine. */
  CPUDEV_THREAD_LIMIT_NONE = 0,
  /** The main thread's affinity mask. */
  CPUDEV_THREAD_LIMIT_AFFINITY = 1,
  /** A cgroup's cpuset. */
  CPUDEV_THREAD_LIMIT_CGROUP_CPUSET = 2,
  /** `CPUDEV_CPUS`. */
  CPUDEV_THREAD_LIMIT_CPUS_SETTING = 3,
  /** `CPUDEV_NUM_THREADS`. */
  CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING = 4,
  /** A cgroup's CPU quota. */
  CPUDEV_THREAD_LIMIT_CGROUP_QUOTA = 5,
  /** oneTBB's limit on threads. */
  CPUDEV_THREAD_LIMIT_ONETBB = 6,
  /** The room under a cgroup's `pids.max`. */
  CPUDEV_THREAD_LIMIT_CGROUP_PIDS = 7,
  /** The room under `RLIMIT_NPROC`. */
  CPUDEV_THREAD_LIMIT_RLIMIT_NPROC = 8,
  /** The CPUs that a sub-device was given. */
  CPUDEV_THREAD_LIMIT_PARTITION = 9,
  /** cpudev_device_options::max_threads. */
  CPUDEV_THREAD_LIMIT_MAX_THREADS = 10,
  /** The library's own limit on threads. */
  CPUDEV_THREAD_LIMIT_LIBRARY = 11
};

/** What a device can run. */
typedef uint32_t cpudev_execution_capabilities;

/** Values of #cpudev_execution_capabilities. */
enum {
  /** Kernels from a library. */
  CPUDEV_EXECUTION_KERNEL = 1,
  /** Kernels made from a function pointer. */
  CPUDEV_EXECUTION_NATIVE_KERNEL = 2
};

/** What a floating-point type supports. */
typedef uint32_t cpudev_fp_config;

/** Values of #cpudev_fp_config. */
enum {
  /** Subnormal numbers. */
  CPUDEV_FP_DENORM = 1,
  /** Infinities and quiet NaNs. */
  CPUDEV_FP_INF_NAN = 2,
  /** Rounding to the nearest even. */
  CPUDEV_FP_ROUND_TO_NEAREST = 4,
  /** Rounding towards zero. */
  CPUDEV_FP_ROUND_TO_ZERO = 8,
  /** Rounding towards either infinity. */
  CPUDEV_FP_ROUND_TO_INF = 16,
  /** Fused multiply-add, in hardware. */
  CPUDEV_FP_FMA = 32,
  /** Basic operations are done in software. */
  CPUDEV_FP_SOFT_FLOAT = 64,
  /** Division and square root round as IEEE 754 says. */
  CPUDEV_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 128
};

/** Memory orders, as C11 defines them. */
typedef uint32_t cpudev_memory_orders;

/** Values of #cpudev_memory_orders. */
enum {
  /** Relaxed. */
  CPUDEV_MEMORY_ORDER_RELAXED = 1,
  /** Acquire. */
  CPUDEV_MEMORY_ORDER_ACQUIRE = 2,
  /** Release. */
  CPUDEV_MEMORY_ORDER_RELEASE = 4,
  /** Acquire and release. */
  CPUDEV_MEMORY_ORDER_ACQ_REL = 8,
  /** Sequentially consistent. */
  CPUDEV_MEMORY_ORDER_SEQ_CST = 16
};

/** The work-items among which an atomic operation or a fence can order memory. */
typedef uint32_t cpudev_memory_scopes;

/** Values of #cpudev_memory_scopes. */
enum {
  /** One work-item. */
  CPUDEV_MEMORY_SCOPE_WORK_ITEM = 1,
  /** A sub-group. */
  CPUDEV_MEMORY_SCOPE_SUB_GROUP = 2,
  /** A work-group. */
  CPUDEV_MEMORY_SCOPE_WORK_GROUP = 4,
  /** All work on the device. */
  CPUDEV_MEMORY_SCOPE_DEVICE = 8,
  /** The whole process. */
  CPUDEV_MEMORY_SCOPE_SYSTEM = 16
};

/** How global memory is cached. */
typedef uint32_t cpudev_mem_cache_type;

/** Values of #cpudev_mem_cache_type. */
enum {
  /** Not at all. */
  CPUDEV_MEM_CACHE_NONE = 0,
  /** For reads. */
  CPUDEV_MEM_CACHE_READ_ONLY = 1,
  /** For reads and writes. */
  CPUDEV_MEM_CACHE_READ_WRITE = 2
};

/** Where local memory lives. */
typedef uint32_t cpudev_local_mem_type;

/** Values of #cpudev_local_mem_type. */
enum {
  /** There is none. */
  CPUDEV_LOCAL_MEM_NONE = 0,
  /** In storage of its own. */
  CPUDEV_LOCAL_MEM_LOCAL = 1,
  /** In ordinary memory. */
  CPUDEV_LOCAL_MEM_GLOBAL = 2
};

/** What a kernel may do with a class of unified shared memory. */
typedef uint32_t cpudev_usm_access;

/** Values of #cpudev_usm_access. */
enum {
  /** Read and write it. */
  CPUDEV_USM_ACCESS = 1,
  /** Use atomic operations on it. */
  CPUDEV_USM_ATOMIC_ACCESS = 2,
  /** Use it while the host does. */
  CPUDEV_USM_CONCURRENT_ACCESS = 4,
  /** Share atomic objects in it with the host. */
  CPUDEV_USM_ATOMIC_CONCURRENT_ACCESS = 8
};

/** A forward-progress guarantee, as C++ defines it. Each includes those after it. */
typedef uint32_t cpudev_progress;

/** Values of #cpudev_progress. */
enum {
  /** It will make progress. */
  CPUDEV_PROGRESS_CONCURRENT = 1,
  /** Once it has begun, it will make progress. */
  CPUDEV_PROGRESS_PARALLEL = 2,
  /** It may be held up until another has ended. */
  CPUDEV_PROGRESS_WEAKLY_PARALLEL = 3
};

/** The type of an element of a vector or matrix. */
typedef uint32_t cpudev_element_type;

/** Values of #cpudev_element_type. They share one numbering with the `CPUDEV_SCALAR_` values of
 * kernel.h, so that no number names two types. */
enum {
  /** `int8_t`. */
  CPUDEV_ELEMENT_I8 = 1,
  /** `uint8_t`. */
  CPUDEV_ELEMENT_U8 = 2,
  /** `int16_t`. */
  CPUDEV_ELEMENT_I16 = 3,
  /** `uint16_t`. */
  CPUDEV_ELEMENT_U16 = 4,
  /** `int32_t`. */
  CPUDEV_ELEMENT_I32 = 5,
  /** `uint32_t`. */
  CPUDEV_ELEMENT_U32 = 6,
  /** `int64_t`. */
  CPUDEV_ELEMENT_I64 = 7,
  /** `uint64_t`. */
  CPUDEV_ELEMENT_U64 = 8,
  /** IEEE half precision. */
  CPUDEV_ELEMENT_F16 = 9,
  /** `float`. */
  CPUDEV_ELEMENT_F32 = 10,
  /** `double`. */
  CPUDEV_ELEMENT_F64 = 11,
  /** bfloat16. */
  CPUDEV_ELEMENT_BF16 = 16
};

/** A product D = A B + C that the matrix unit can do, with A of M by K and B of K by N. */
typedef struct cpudev_matrix_combination {
  uint32_t max_m;             /**< The largest M. */
  uint32_t max_n;             /**< The largest N. */
  uint32_t max_k;             /**< The largest K. */
  uint32_t m;                 /**< The only M, or zero if any up to the largest will do. */
  uint32_t n;                 /**< The same for N. */
  uint32_t k;                 /**< The same for K. */
  cpudev_element_type a_type; /**< The elements of A. */
  cpudev_element_type b_type; /**< The elements of B. */
  cpudev_element_type c_type; /**< The elements of C. */
  cpudev_element_type d_type; /**< The elements of D. */
} cpudev_matrix_combination;

#endif
