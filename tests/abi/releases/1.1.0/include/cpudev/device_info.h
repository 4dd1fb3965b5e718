/** @file
 * Queries about a device. Each one's comment starts with the type of its answer.
 */
#ifndef CPUDEV_DEVICE_INFO_H
#define CPUDEV_DEVICE_INFO_H

#include <cpudev/capabilities.h>
#include <cpudev/device_info_gpu.h>
#include <cpudev/partition.h>
#include <cpudev/queue.h>
#include <cpudev/topology.h>

CPUDEV_BEGIN_DECLS

/** A question about a device. */
typedef uint32_t cpudev_device_info;

/** Answers a query about a device, by the protocol in base.h.
 *
 * An empty list has size 0; do not go on to fill it.
 *
 * @retval CPUDEV_ERROR_INVALID_ENUMERATION     This library does not know the query.
 * @retval CPUDEV_ERROR_UNSUPPORTED_ENUMERATION It has no meaning here, or the machine hides the
 *         fact.
 */
CPUDEV_API cpudev_status cpudev_device_get_info(cpudev_device device, cpudev_device_info query,
                                                size_t size, void *value, size_t *size_ret);

/** Values of #cpudev_device_info: identity. */
enum {
  /** `cpudev_device_type`: Always CPU. */
  CPUDEV_DEVICE_INFO_TYPE = 100,
  /** `cpudev_platform`: The platform. */
  CPUDEV_DEVICE_INFO_PLATFORM = 101,
  /** `cpudev_device`: The device that this one was made from; null on the root. It gets no new
   * reference, and is valid only while you hold one. */
  CPUDEV_DEVICE_INFO_PARENT_DEVICE = 102,
  /** `char[]`: The processor's brand. */
  CPUDEV_DEVICE_INFO_NAME = 103,
  /** `char[]`: The processor's vendor. */
  CPUDEV_DEVICE_INFO_VENDOR = 104,
  /** `uint32_t`: The vendor's PCI id, or 0. */
  CPUDEV_DEVICE_INFO_VENDOR_ID = 105,
  /** `uint32_t`: The cpuid signature, or the MIDR. */
  CPUDEV_DEVICE_INFO_DEVICE_ID = 106,
  /** `uint32_t`: Unsupported: ask ARCHITECTURE. */
  CPUDEV_DEVICE_INFO_IP_VERSION = 107,
  /** `cpudev_architecture`: The processor's family. */
  CPUDEV_DEVICE_INFO_ARCHITECTURE = 108,
  /** `char[]`: The design of its cores, such as "Zen 3". */
  CPUDEV_DEVICE_INFO_MICROARCHITECTURE = 109,
  /** `char[]`: The version of the ABI. */
  CPUDEV_DEVICE_INFO_VERSION = 110,
  /** `char[]`: The version of the library. */
  CPUDEV_DEVICE_INFO_DRIVER_VERSION = 111,
  /** `char[]`: The version of the oneTBB that the host has loaded, or "none". */
  CPUDEV_DEVICE_INFO_BACKEND_RUNTIME_VERSION = 112,
  /** `char[]`: FULL_PROFILE with an OpenCL C compiler, else EMBEDDED_PROFILE. */
  CPUDEV_DEVICE_INFO_PROFILE = 113,
  /** `char[]`: OpenCL extensions, with single spaces between. */
  CPUDEV_DEVICE_INFO_EXTENSIONS = 114,
  /** `cpudev_bool`: True. */
  CPUDEV_DEVICE_INFO_AVAILABLE = 115,
  /** `cpudev_bool`: Whether the lowest byte comes first. */
  CPUDEV_DEVICE_INFO_ENDIAN_LITTLE = 116,
  /** `uint32_t`: The width of a pointer. */
  CPUDEV_DEVICE_INFO_ADDRESS_BITS = 117,
  /** `uint32_t`: References to the handle; always 1 on the root. */
  CPUDEV_DEVICE_INFO_REFERENCE_COUNT = 118,
  /** `cpudev_bool`: False if `HWLOC_XMLFILE` or `HWLOC_SYNTHETIC` describes another machine. */
  CPUDEV_DEVICE_INFO_IS_THIS_SYSTEM = 119
};

/** Values of #cpudev_device_info: execution. */
enum {
  /** `uint32_t`: The most threads that run one launch; at least 1. */
  CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS = 200,
  /** `uint32_t`: The same. */
  CPUDEV_DEVICE_INFO_NUM_COMPUTE_UNITS = 201,
  /** `cpudev_thread_limit`: What decided that number. */
  CPUDEV_DEVICE_INFO_COMPUTE_UNITS_LIMIT = 202,
  /** `char[]`: A sentence that explains it. */
  CPUDEV_DEVICE_INFO_COMPUTE_UNITS_REASON = 203,
  /** `uint32_t`: Microseconds that a thread spins for more work before it sleeps. */
  CPUDEV_DEVICE_INFO_SPIN_TIME = 204,
  /** `uint32_t`: In MHz, or 0 if unknown. */
  CPUDEV_DEVICE_INFO_MAX_CLOCK_FREQUENCY = 205,
  /** `uint32_t`: The highest rank of a launch. */
  CPUDEV_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS = 206,
  /** `size_t`: The most work-items in a group. */
  CPUDEV_DEVICE_INFO_MAX_WORK_GROUP_SIZE = 207,
  /** `size_t[]`: The same on each of the three axes. */
  CPUDEV_DEVICE_INFO_MAX_WORK_ITEM_SIZES = 208,
  /** `size_t`: The most groups in a launch. */
  CPUDEV_DEVICE_INFO_MAX_WORK_GROUPS = 209,
  /** `size_t[]`: The same on each of the three axes. */
  CPUDEV_DEVICE_INFO_MAX_WORK_GROUPS_3D = 210,
  /** `uint32_t[]`: Ascending: 1, for kernels in C, C++ and Rust, and then those of OpenCL C. */
  CPUDEV_DEVICE_INFO_SUB_GROUP_SIZES = 211,
  /** `uint32_t`: The most sub-groups in a group. */
  CPUDEV_DEVICE_INFO_MAX_NUM_SUB_GROUPS = 212,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = 213,
  /** `cpudev_progress[]`: Six: a work-group in a launch; a sub-group in a launch and in a
   * work-group; a work-item in a launch, in a work-group and in a sub-group. */
  CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES = 214,
  /** `size_t`: The most bytes of arguments in a launch. */
  CPUDEV_DEVICE_INFO_MAX_PARAMETER_SIZE = 215,
  /** `cpudev_execution_capabilities`: What the device can run. */
  CPUDEV_DEVICE_INFO_EXECUTION_CAPABILITIES = 216,
  /** `cpudev_queue_flags`: Whether a queue may be out of order, and may profile. */
  CPUDEV_DEVICE_INFO_QUEUE_PROPERTIES = 217,
  /** `cpudev_bool`: Whether commands can be timed. */
  CPUDEV_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT = 218,
  /** `size_t`: The clock's step, in nanoseconds. */
  CPUDEV_DEVICE_INFO_PROFILING_TIMER_RESOLUTION = 219,
  /** `cpudev_bool`: Whether OpenCL C can be compiled. */
  CPUDEV_DEVICE_INFO_COMPILER_AVAILABLE = 220,
  /** `cpudev_bool`: Whether OpenCL C can be linked. */
  CPUDEV_DEVICE_INFO_LINKER_AVAILABLE = 221,
  /** `cpudev_bool`: Whether OpenCL C can be built for a sub-device. */
  CPUDEV_DEVICE_INFO_BUILD_ON_SUBDEVICE = 222,
  /** `char[]`: The language's version; unsupported without a compiler. */
  CPUDEV_DEVICE_INFO_OPENCL_C_VERSION = 223,
  /** `cpudev_bool`: Whether commands can be recorded into graphs. */
  CPUDEV_DEVICE_INFO_COMMAND_BUFFER_SUPPORT = 224,
  /** `cpudev_bool`: Whether a host function can be a command. */
  CPUDEV_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT = 225,
  /** `cpudev_bool`: Whether there is a wait that never spins. */
  CPUDEV_DEVICE_INFO_LOW_POWER_EVENTS = 226,
  /** `size_t`: OpenCL's minimum. Prints are not buffered, so a launch may print any amount. */
  CPUDEV_DEVICE_INFO_PRINTF_BUFFER_SIZE = 227,
  /** `char[]`: Names of built-in kernels, with `;` between. There are none. */
  CPUDEV_DEVICE_INFO_BUILT_IN_KERNELS = 228,
  /** `cpudev_partition_scheme[]`: The schemes that can give two or more parts. */
  CPUDEV_DEVICE_INFO_SUPPORTED_PARTITIONS = 229,
  /** `uint32_t`: The compute units that can be shared out among parts; 0 if the device is
   * indivisible. */
  CPUDEV_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES = 230,
  /** `cpudev_affinity_domain`: The domains that split the device. */
  CPUDEV_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN = 231,
  /** `cpudev_partition_property[]`: The request that made this part, with the actual domain; empty
   * for any other device. */
  CPUDEV_DEVICE_INFO_PARTITION_TYPE = 232,
  /** `uint32_t`: The sub-group size of an OpenCL C kernel that requires none. Since 1.1. */
  CPUDEV_DEVICE_INFO_DEFAULT_SUB_GROUP_SIZE = 233,
  /** `cpudev_bool`: Whether `CPUDEV_DEBUG` makes every build one for a debugger. Since 1.1. */
  CPUDEV_DEVICE_INFO_DEBUG_BUILDS = 234,
  /** `cpudev_bool`: Whether SPIR-V can be built, with its specialization constants. */
  CPUDEV_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS = 903,
  /** `char[]`: The versions of SPIR-V, with spaces between; unsupported without its translator. */
  CPUDEV_DEVICE_INFO_IL_VERSION = 932
};

/** Values of #cpudev_device_info: arithmetic. */
enum {
  /** `char[]`: The usable instruction-set features, with single spaces between. */
  CPUDEV_DEVICE_INFO_ISA_FEATURES = 300,
  /** `uint32_t`: The psABI level, from 1 to 4; 0 on other architectures. */
  CPUDEV_DEVICE_INFO_X86_64_LEVEL = 301,
  /** `char[]`: The most capable base target that the CPU runs, such as "x86-64-v3". */
  CPUDEV_DEVICE_INFO_TARGET = 302,
  /** `uint32_t`: 8-bit integers in a vector register. */
  CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR = 303,
  /** `uint32_t`: 16-bit integers in a vector register. */
  CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT = 304,
  /** `uint32_t`: 32-bit integers in a vector register. */
  CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT = 305,
  /** `uint32_t`: 64-bit integers in a vector register. */
  CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG = 306,
  /** `uint32_t`: Floats in a vector register. */
  CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT = 307,
  /** `uint32_t`: Doubles in a vector register. */
  CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE = 308,
  /** `uint32_t`: Half-precision numbers in a vector register; 0 without such arithmetic. */
  CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF = 309,
  /** `uint32_t`: The native width. */
  CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR = 310,
  /** `uint32_t`: The native width. */
  CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT = 311,
  /** `uint32_t`: The native width. */
  CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT = 312,
  /** `uint32_t`: The native width. */
  CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG = 313,
  /** `uint32_t`: The native width. */
  CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT = 314,
  /** `uint32_t`: The native width. */
  CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE = 315,
  /** `uint32_t`: The native width, or without one that of float, in which OpenCL C computes. */
  CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF = 316,
  /** `cpudev_fp_config`: What `float` supports. */
  CPUDEV_DEVICE_INFO_SINGLE_FP_CONFIG = 317,
  /** `cpudev_fp_config`: What `double` supports. */
  CPUDEV_DEVICE_INFO_DOUBLE_FP_CONFIG = 318,
  /** `cpudev_fp_config`: What half precision supports. */
  CPUDEV_DEVICE_INFO_HALF_FP_CONFIG = 319,
  /** `cpudev_bool`: Whether the vector unit has bfloat16 instructions. */
  CPUDEV_DEVICE_INFO_BFLOAT16 = 320,
  /** `cpudev_bool`: Whether 64-bit atomics are lock-free. */
  CPUDEV_DEVICE_INFO_ATOMIC_64 = 321,
  /** `cpudev_memory_orders`: The orders of atomic operations. */
  CPUDEV_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES = 322,
  /** `cpudev_memory_orders`: The orders of fences. */
  CPUDEV_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES = 323,
  /** `cpudev_memory_scopes`: The scopes of atomic operations. */
  CPUDEV_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES = 324,
  /** `cpudev_memory_scopes`: The scopes of fences. */
  CPUDEV_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES = 325,
  /** `cpudev_matrix_combination[]`: The products that AMX can do. */
  CPUDEV_DEVICE_INFO_MATRIX_COMBINATIONS = 326,
  /** `cpudev_bool`: Whether OpenCL C has atomic sums, minima and maxima of half, float and double.
   * Since 1.1. */
  CPUDEV_DEVICE_INFO_ATOMIC_FLOAT = 327,
  /** `cpudev_bool`: Whether OpenCL C's dot products of bytes are instructions of the CPU.
   * Since 1.1. */
  CPUDEV_DEVICE_INFO_NATIVE_DOT_PRODUCT = 328
};

/** Values of #cpudev_device_info: memory. */
enum {
  /** `uint64_t`: The least of the RAM and the limits of the cgroup and the process, in bytes. */
  CPUDEV_DEVICE_INFO_GLOBAL_MEM_SIZE = 400,
  /** `uint64_t`: The least of the available RAM and the room under each limit, in bytes. */
  CPUDEV_DEVICE_INFO_GLOBAL_MEM_FREE = 401,
  /** `uint64_t`: The most bytes in one allocation. */
  CPUDEV_DEVICE_INFO_MAX_MEM_ALLOC_SIZE = 402,
  /** `cpudev_mem_cache_type`: Read-write. */
  CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE = 403,
  /** `uint32_t`: The bytes in a line of the level 1 data cache; 64 if nothing tells. */
  CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE = 404,
  /** `uint64_t`: The bytes in all last-level caches that the device's CPUs use. */
  CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE = 405,
  /** `cpudev_local_mem_type`: Global. */
  CPUDEV_DEVICE_INFO_LOCAL_MEM_TYPE = 406,
  /** `uint64_t`: The most bytes of local memory for a group. */
  CPUDEV_DEVICE_INFO_LOCAL_MEM_SIZE = 407,
  /** `uint32_t`: The least alignment of an allocation, in bits. */
  CPUDEV_DEVICE_INFO_MEM_BASE_ADDR_ALIGN = 408,
  /** `uint64_t`: The most bytes in a constant buffer. */
  CPUDEV_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE = 409,
  /** `uint32_t`: The most constant buffers that a kernel can take. */
  CPUDEV_DEVICE_INFO_MAX_CONSTANT_ARGS = 410,
  /** `cpudev_bool`: True: any host pointer works in a kernel. */
  CPUDEV_DEVICE_INFO_HOST_UNIFIED_MEMORY = 411,
  /** `cpudev_usm_access`: Access to host allocations. */
  CPUDEV_DEVICE_INFO_USM_HOST_SUPPORT = 412,
  /** `cpudev_usm_access`: Access to device allocations. */
  CPUDEV_DEVICE_INFO_USM_DEVICE_SUPPORT = 413,
  /** `cpudev_usm_access`: Access to allocations shared with one device. */
  CPUDEV_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT = 414,
  /** `cpudev_usm_access`: Access to allocations shared among devices. */
  CPUDEV_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT = 415,
  /** `cpudev_usm_access`: Access to memory from any allocator. */
  CPUDEV_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT = 416,
  /** `cpudev_bool`: Whether Linux's EDAC driver confirms that memory errors are corrected. */
  CPUDEV_DEVICE_INFO_ERROR_CORRECTION_SUPPORT = 417,
  /** `size_t`: The bytes in a page. */
  CPUDEV_DEVICE_INFO_PAGE_SIZE = 418,
  /** `uint64_t[]`: The sizes of huge page that the kernel offers, ascending. */
  CPUDEV_DEVICE_INFO_HUGE_PAGE_SIZES = 419
};

/** Values of #cpudev_device_info: topology and containers. */
enum {
  /** `uint32_t`: Packages that hold a CPU of the device. */
  CPUDEV_DEVICE_INFO_NUM_PACKAGES = 500,
  /** `uint32_t`: Cores that hold a CPU of the device. */
  CPUDEV_DEVICE_INFO_NUM_CORES = 501,
  /** `uint32_t`: The device's CPUs. */
  CPUDEV_DEVICE_INFO_NUM_HW_THREADS = 502,
  /** `uint32_t`: The most of them on one core. */
  CPUDEV_DEVICE_INFO_THREADS_PER_CORE = 503,
  /** `uint32_t[]`: Their numbers, ascending. */
  CPUDEV_DEVICE_INFO_CPU_SET = 504,
  /** `cpudev_cpu[]`: Where each sits, with neighbours next to each other. */
  CPUDEV_DEVICE_INFO_CPUS = 505,
  /** `cpudev_cache[]`: Every instance, lowest level first. */
  CPUDEV_DEVICE_INFO_CACHES = 506,
  /** `cpudev_numa_node[]`: The nodes that are local to a CPU of the device. */
  CPUDEV_DEVICE_INFO_NUMA_NODES = 507,
  /** `uint64_t[]`: Relative latencies among those nodes, row by row; empty if unknown. */
  CPUDEV_DEVICE_INFO_NUMA_DISTANCES = 508,
  /** `cpudev_core_kind[]`: The kinds of core, the most energy-efficient first; one if all are
   * alike. */
  CPUDEV_DEVICE_INFO_CORE_KINDS = 509,
  /** `uint64_t[]`: The tightest quota and its period, in microseconds; both 0 if there is none. */
  CPUDEV_DEVICE_INFO_CGROUP_CPU_QUOTA = 510,
  /** `uint64_t`: The tightest limit in bytes, or 0. */
  CPUDEV_DEVICE_INFO_CGROUP_MEMORY_LIMIT = 511
};

CPUDEV_END_DECLS

#endif
