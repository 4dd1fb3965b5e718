/// @file
/// The enumerations and records that describe a device. A newer library may give values that are
/// not listed.
#ifndef CPUDEV_CPP_CAPABILITIES_HPP
#define CPUDEV_CPP_CAPABILITIES_HPP

#include <cpudev/cpp/base.hpp>

CPUDEV_BEGIN_NAMESPACE

/// A class of device.
enum class device_type : std::uint32_t {
  automatic = CPUDEV_DEVICE_TYPE_DEFAULT, ///< The platform's usual device.
  all = CPUDEV_DEVICE_TYPE_ALL,           ///< Any device.
  cpu = CPUDEV_DEVICE_TYPE_CPU,           ///< The host's processors.
  gpu = CPUDEV_DEVICE_TYPE_GPU,           ///< A graphics processor.
  fpga = CPUDEV_DEVICE_TYPE_FPGA,         ///< A gate array.
  mca = CPUDEV_DEVICE_TYPE_MCA,           ///< A memory-copy accelerator.
  vpu = CPUDEV_DEVICE_TYPE_VPU,           ///< A vision processor.
};

/// A processor family.
enum class architecture : std::uint32_t {
  unknown = CPUDEV_ARCHITECTURE_UNKNOWN,             ///< None of those below.
  x86_64 = CPUDEV_ARCHITECTURE_X86_64,               ///< Any other x86-64.
  aarch64 = CPUDEV_ARCHITECTURE_AARCH64,             ///< Any 64-bit Arm.
  intel_cpu_spr = CPUDEV_ARCHITECTURE_INTEL_CPU_SPR, ///< Intel Sapphire Rapids or Emerald Rapids.
  intel_cpu_gnr = CPUDEV_ARCHITECTURE_INTEL_CPU_GNR, ///< Intel Granite Rapids.
  intel_cpu_dmr = CPUDEV_ARCHITECTURE_INTEL_CPU_DMR, ///< Intel Diamond Rapids.
};

/// What decided a device's number of compute units.
enum class thread_limit : std::uint32_t {
  /// Nothing: it has every CPU of the machine.
  none = CPUDEV_THREAD_LIMIT_NONE,
  /// The main thread's affinity mask.
  affinity = CPUDEV_THREAD_LIMIT_AFFINITY,
  /// A cgroup's cpuset.
  cgroup_cpuset = CPUDEV_THREAD_LIMIT_CGROUP_CPUSET,
  /// `CPUDEV_CPUS`.
  cpus_setting = CPUDEV_THREAD_LIMIT_CPUS_SETTING,
  /// `CPUDEV_NUM_THREADS`.
  num_threads_setting = CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING,
  /// A cgroup's CPU quota.
  cgroup_quota = CPUDEV_THREAD_LIMIT_CGROUP_QUOTA,
  /// oneTBB's limit on threads.
  onetbb = CPUDEV_THREAD_LIMIT_ONETBB,
  /// The room under a cgroup's `pids.max`.
  cgroup_pids = CPUDEV_THREAD_LIMIT_CGROUP_PIDS,
  /// The room under `RLIMIT_NPROC`.
  rlimit_nproc = CPUDEV_THREAD_LIMIT_RLIMIT_NPROC,
  /// The CPUs that a sub-device was given.
  partition = CPUDEV_THREAD_LIMIT_PARTITION,
  /// device_options::max_threads.
  max_threads = CPUDEV_THREAD_LIMIT_MAX_THREADS,
  /// The library's own limit on threads.
  library = CPUDEV_THREAD_LIMIT_LIBRARY,
};

/// Something that a device can run.
enum class execution_capability : std::uint32_t {
  kernel = CPUDEV_EXECUTION_KERNEL,               ///< Kernels from a library.
  native_kernel = CPUDEV_EXECUTION_NATIVE_KERNEL, ///< Kernels made from a function pointer.
};

/// An option that a queue may have.
enum class queue_property : std::uint32_t {
  out_of_order = CPUDEV_QUEUE_OUT_OF_ORDER, ///< Commands can be ordered by wait lists alone.
  profiling = CPUDEV_QUEUE_PROFILING,       ///< Commands can be timed.
};

/// Something that a floating-point type supports.
enum class fp_config : std::uint32_t {
  /// Subnormal numbers.
  denorm = CPUDEV_FP_DENORM,
  /// Infinities and quiet NaNs.
  inf_nan = CPUDEV_FP_INF_NAN,
  /// Rounding to the nearest even.
  round_to_nearest = CPUDEV_FP_ROUND_TO_NEAREST,
  /// Rounding towards zero.
  round_to_zero = CPUDEV_FP_ROUND_TO_ZERO,
  /// Rounding towards either infinity.
  round_to_inf = CPUDEV_FP_ROUND_TO_INF,
  /// Fused multiply-add, in hardware.
  fma = CPUDEV_FP_FMA,
  /// Basic operations are done in software.
  soft_float = CPUDEV_FP_SOFT_FLOAT,
  /// Division and square root round as IEEE 754 says.
  correctly_rounded_divide_sqrt = CPUDEV_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
};

/// A memory order.
enum class memory_order : std::uint32_t {
  relaxed = CPUDEV_MEMORY_ORDER_RELAXED, ///< Relaxed.
  acquire = CPUDEV_MEMORY_ORDER_ACQUIRE, ///< Acquire.
  release = CPUDEV_MEMORY_ORDER_RELEASE, ///< Release.
  acq_rel = CPUDEV_MEMORY_ORDER_ACQ_REL, ///< Acquire and release.
  seq_cst = CPUDEV_MEMORY_ORDER_SEQ_CST, ///< Sequentially consistent.
};

/// The work-items among which an atomic operation or a fence can order memory.
enum class memory_scope : std::uint32_t {
  work_item = CPUDEV_MEMORY_SCOPE_WORK_ITEM,   ///< One work-item.
  sub_group = CPUDEV_MEMORY_SCOPE_SUB_GROUP,   ///< A sub-group.
  work_group = CPUDEV_MEMORY_SCOPE_WORK_GROUP, ///< A work-group.
  device = CPUDEV_MEMORY_SCOPE_DEVICE,         ///< All work on the device.
  system = CPUDEV_MEMORY_SCOPE_SYSTEM,         ///< The whole process.
};

/// How global memory is cached.
enum class mem_cache_type : std::uint32_t {
  none = CPUDEV_MEM_CACHE_NONE,             ///< Not at all.
  read_only = CPUDEV_MEM_CACHE_READ_ONLY,   ///< For reads.
  read_write = CPUDEV_MEM_CACHE_READ_WRITE, ///< For reads and writes.
};

/// Where local memory lives.
enum class local_mem_type : std::uint32_t {
  none = CPUDEV_LOCAL_MEM_NONE,     ///< There is none.
  local = CPUDEV_LOCAL_MEM_LOCAL,   ///< In storage of its own.
  global = CPUDEV_LOCAL_MEM_GLOBAL, ///< In ordinary memory.
};

/// Something that a kernel may do with a class of memory.
enum class usm_access : std::uint32_t {
  /// Read and write it.
  access = CPUDEV_USM_ACCESS,
  /// Use atomic operations on it.
  atomic_access = CPUDEV_USM_ATOMIC_ACCESS,
  /// Use it while the host does.
  concurrent_access = CPUDEV_USM_CONCURRENT_ACCESS,
  /// Share atomic objects in it with the host.
  atomic_concurrent_access = CPUDEV_USM_ATOMIC_CONCURRENT_ACCESS,
};

/// A forward-progress guarantee. Each includes those after it.
enum class progress : std::uint32_t {
  concurrent = CPUDEV_PROGRESS_CONCURRENT,           ///< It will make progress.
  parallel = CPUDEV_PROGRESS_PARALLEL,               ///< Once it has begun, it will make progress.
  weakly_parallel = CPUDEV_PROGRESS_WEAKLY_PARALLEL, ///< It may be held up until another has ended.
};

/// The type of an element of a vector or matrix.
enum class element_type : std::uint32_t {
  i8 = CPUDEV_ELEMENT_I8,     ///< `int8_t`.
  u8 = CPUDEV_ELEMENT_U8,     ///< `uint8_t`.
  i16 = CPUDEV_ELEMENT_I16,   ///< `int16_t`.
  u16 = CPUDEV_ELEMENT_U16,   ///< `uint16_t`.
  i32 = CPUDEV_ELEMENT_I32,   ///< `int32_t`.
  u32 = CPUDEV_ELEMENT_U32,   ///< `uint32_t`.
  i64 = CPUDEV_ELEMENT_I64,   ///< `int64_t`.
  u64 = CPUDEV_ELEMENT_U64,   ///< `uint64_t`.
  f16 = CPUDEV_ELEMENT_F16,   ///< IEEE half precision.
  f32 = CPUDEV_ELEMENT_F32,   ///< `float`.
  f64 = CPUDEV_ELEMENT_F64,   ///< `double`.
  bf16 = CPUDEV_ELEMENT_BF16, ///< bfloat16.
};

/// A product D = A B + C that the matrix unit can do, with A of M by K and B of K by N.
struct matrix_combination {
  std::uint32_t max_m; ///< The largest M.
  std::uint32_t max_n; ///< The largest N.
  std::uint32_t max_k; ///< The largest K.
  std::uint32_t m;     ///< The only M, or zero if any up to the largest will do.
  std::uint32_t n;     ///< The same for N.
  std::uint32_t k;     ///< The same for K.
  element_type a_type; ///< The elements of A.
  element_type b_type; ///< The elements of B.
  element_type c_type; ///< The elements of C.
  element_type d_type; ///< The elements of D.
};

CPUDEV_END_NAMESPACE

#endif
