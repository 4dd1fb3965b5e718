/// @file
/// The tags of device::get_info(): arithmetic, memory and topology.
#ifndef CPUDEV_CPP_DEVICE_INFO_HARDWARE_HPP
#define CPUDEV_CPP_DEVICE_INFO_HARDWARE_HPP

#include <cpudev/cpp/device_info.hpp>

CPUDEV_BEGIN_NAMESPACE

namespace info {

/// @name Arithmetic
/// @{

/// The usable instruction-set features.
using isa_features =
    query<CPUDEV_DEVICE_INFO_ISA_FEATURES, std::vector<std::string>, detail::split_at<' '>>;
/// The psABI level, from 1 to 4; 0 on other architectures.
using x86_64_level = query<CPUDEV_DEVICE_INFO_X86_64_LEVEL, std::uint32_t>;
/// The most capable base target that the CPU runs, such as "x86-64-v3".
using target = query<CPUDEV_DEVICE_INFO_TARGET, std::string>;
/// 8-bit integers in a vector register.
using native_vector_width_char = query<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR, std::uint32_t>;
/// 16-bit integers in a vector register.
using native_vector_width_short =
    query<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT, std::uint32_t>;
/// 32-bit integers in a vector register.
using native_vector_width_int = query<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT, std::uint32_t>;
/// 64-bit integers in a vector register.
using native_vector_width_long = query<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG, std::uint32_t>;
/// Floats in a vector register.
using native_vector_width_float =
    query<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT, std::uint32_t>;
/// Doubles in a vector register.
using native_vector_width_double =
    query<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE, std::uint32_t>;
/// Half-precision numbers in a vector register; 0 without such arithmetic.
using native_vector_width_half = query<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF, std::uint32_t>;
/// The native width.
using preferred_vector_width_char =
    query<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR, std::uint32_t>;
/// The native width.
using preferred_vector_width_short =
    query<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT, std::uint32_t>;
/// The native width.
using preferred_vector_width_int =
    query<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT, std::uint32_t>;
/// The native width.
using preferred_vector_width_long =
    query<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG, std::uint32_t>;
/// The native width.
using preferred_vector_width_float =
    query<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT, std::uint32_t>;
/// The native width.
using preferred_vector_width_double =
    query<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE, std::uint32_t>;
/// The native width, or without one that of float, in which OpenCL C computes.
using preferred_vector_width_half =
    query<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF, std::uint32_t>;
/// What `float` supports.
using single_fp_config =
    query<CPUDEV_DEVICE_INFO_SINGLE_FP_CONFIG, std::vector<fp_config>, detail::each_bit>;
/// What `double` supports; empty if its native width is 0.
using double_fp_config = query<CPUDEV_DEVICE_INFO_DOUBLE_FP_CONFIG, std::vector<fp_config>,
                               detail::each_bit_if<CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE>>;
/// What half precision supports; empty if its preferred width is 0.
using half_fp_config = query<CPUDEV_DEVICE_INFO_HALF_FP_CONFIG, std::vector<fp_config>,
                             detail::each_bit_if<CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF>>;
/// Whether the vector unit has bfloat16 instructions.
using bfloat16 = query<CPUDEV_DEVICE_INFO_BFLOAT16, bool>;
/// Whether OpenCL C's dot products of bytes are instructions of the CPU.
using native_dot_product = query<CPUDEV_DEVICE_INFO_NATIVE_DOT_PRODUCT, bool>;
/// Whether OpenCL C has atomic sums, minima and maxima of half, float and double.
using atomic_float = query<CPUDEV_DEVICE_INFO_ATOMIC_FLOAT, bool>;
/// Whether 64-bit atomics are lock-free.
using atomic_64 = query<CPUDEV_DEVICE_INFO_ATOMIC_64, bool>;
/// The orders of atomic operations.
using atomic_memory_order_capabilities = query<CPUDEV_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES,
                                               std::vector<memory_order>, detail::each_bit>;
/// The orders of fences.
using atomic_fence_order_capabilities = query<CPUDEV_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES,
                                              std::vector<memory_order>, detail::each_bit>;
/// The scopes of atomic operations.
using atomic_memory_scope_capabilities = query<CPUDEV_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES,
                                               std::vector<memory_scope>, detail::each_bit>;
/// The scopes of fences.
using atomic_fence_scope_capabilities = query<CPUDEV_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES,
                                              std::vector<memory_scope>, detail::each_bit>;
/// The products that AMX can do.
using matrix_combinations =
    query<CPUDEV_DEVICE_INFO_MATRIX_COMBINATIONS, std::vector<matrix_combination>>;

/// @}

/// @name Memory
/// @{

/// The least of the RAM and the limits of the cgroup and the process, in bytes.
using global_mem_size = query<CPUDEV_DEVICE_INFO_GLOBAL_MEM_SIZE, std::uint64_t>;
/// The least of the available RAM and the room under each limit, in bytes.
using global_mem_free = query<CPUDEV_DEVICE_INFO_GLOBAL_MEM_FREE, std::uint64_t>;
/// The most bytes in one allocation.
using max_mem_alloc_size = query<CPUDEV_DEVICE_INFO_MAX_MEM_ALLOC_SIZE, std::uint64_t>;
/// Read-write.
using global_mem_cache_type = query<CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE, mem_cache_type>;
/// The bytes in a line of the level 1 data cache; 64 if nothing tells.
using global_mem_cacheline_size =
    query<CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE, std::uint32_t>;
/// The bytes in all last-level caches that the device's CPUs use.
using global_mem_cache_size = query<CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE, std::uint64_t>;
/// Global.
using local_mem_type = query<CPUDEV_DEVICE_INFO_LOCAL_MEM_TYPE, cpudev::local_mem_type>;
/// The most bytes of local memory for a group.
using local_mem_size = query<CPUDEV_DEVICE_INFO_LOCAL_MEM_SIZE, std::uint64_t>;
/// The least alignment of an allocation, in bits.
using mem_base_addr_align = query<CPUDEV_DEVICE_INFO_MEM_BASE_ADDR_ALIGN, std::uint32_t>;
/// The most bytes in a constant buffer.
using max_constant_buffer_size = query<CPUDEV_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE, std::uint64_t>;
/// The most constant buffers that a kernel can take.
using max_constant_args = query<CPUDEV_DEVICE_INFO_MAX_CONSTANT_ARGS, std::uint32_t>;
/// True: any host pointer works in a kernel.
using host_unified_memory = query<CPUDEV_DEVICE_INFO_HOST_UNIFIED_MEMORY, bool>;
/// Access to host allocations.
using usm_host_support =
    query<CPUDEV_DEVICE_INFO_USM_HOST_SUPPORT, std::vector<usm_access>, detail::each_bit>;
/// Whether kernels can use host allocations.
using usm_host_allocations =
    query<CPUDEV_DEVICE_INFO_USM_HOST_SUPPORT, bool, detail::has_bit<CPUDEV_USM_ACCESS>>;
/// Access to device allocations.
using usm_device_support =
    query<CPUDEV_DEVICE_INFO_USM_DEVICE_SUPPORT, std::vector<usm_access>, detail::each_bit>;
/// Whether kernels can use device allocations.
using usm_device_allocations =
    query<CPUDEV_DEVICE_INFO_USM_DEVICE_SUPPORT, bool, detail::has_bit<CPUDEV_USM_ACCESS>>;
/// Access to allocations shared with one device.
using usm_single_shared_support =
    query<CPUDEV_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT, std::vector<usm_access>, detail::each_bit>;
/// Whether kernels can use shared allocations.
using usm_shared_allocations =
    query<CPUDEV_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT, bool, detail::has_bit<CPUDEV_USM_ACCESS>>;
/// Access to allocations shared among devices.
using usm_cross_shared_support =
    query<CPUDEV_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT, std::vector<usm_access>, detail::each_bit>;
/// Whether a shared allocation is of no use to other devices.
using usm_restricted_shared_allocations =
    query<CPUDEV_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT, bool,
          detail::lacks_bits<CPUDEV_USM_ACCESS | CPUDEV_USM_CONCURRENT_ACCESS>>;
/// Access to memory from any allocator.
using usm_system_shared_support =
    query<CPUDEV_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT, std::vector<usm_access>, detail::each_bit>;
/// Whether kernels can use memory from any allocator.
using usm_system_allocations =
    query<CPUDEV_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT, bool, detail::has_bit<CPUDEV_USM_ACCESS>>;
/// Whether Linux's EDAC driver confirms that memory errors are corrected.
using error_correction_support = query<CPUDEV_DEVICE_INFO_ERROR_CORRECTION_SUPPORT, bool>;
/// The bytes in a page.
using page_size = query<CPUDEV_DEVICE_INFO_PAGE_SIZE, std::size_t>;
/// The sizes of huge page that the kernel offers, ascending.
using huge_page_sizes = query<CPUDEV_DEVICE_INFO_HUGE_PAGE_SIZES, std::vector<std::uint64_t>>;

/// @}

/// @name Topology and containers
/// @{

/// Packages that hold a CPU of the device.
using num_packages = query<CPUDEV_DEVICE_INFO_NUM_PACKAGES, std::uint32_t>;
/// Cores that hold a CPU of the device.
using num_cores = query<CPUDEV_DEVICE_INFO_NUM_CORES, std::uint32_t>;
/// The device's CPUs.
using num_hw_threads = query<CPUDEV_DEVICE_INFO_NUM_HW_THREADS, std::uint32_t>;
/// The most of them on one core.
using threads_per_core = query<CPUDEV_DEVICE_INFO_THREADS_PER_CORE, std::uint32_t>;
/// Their numbers, ascending.
using cpu_set = query<CPUDEV_DEVICE_INFO_CPU_SET, std::vector<std::uint32_t>>;
/// Where each sits, with neighbours next to each other.
using cpus = query<CPUDEV_DEVICE_INFO_CPUS, std::vector<cpu>>;
/// Every instance, lowest level first.
using caches = query<CPUDEV_DEVICE_INFO_CACHES, std::vector<cache>>;
/// The nodes that are local to a CPU of the device.
using numa_nodes = query<CPUDEV_DEVICE_INFO_NUMA_NODES, std::vector<numa_node>>;
/// Relative latencies among those nodes, row by row; empty if unknown.
using numa_distances = query<CPUDEV_DEVICE_INFO_NUMA_DISTANCES, std::vector<std::uint64_t>>;
/// The kinds of core, the most energy-efficient first; one if all are alike.
using core_kinds = query<CPUDEV_DEVICE_INFO_CORE_KINDS, std::vector<core_kind>>;
/// The tightest quota and its period, in microseconds; both 0 if there is none.
using cgroup_cpu_quota = query<CPUDEV_DEVICE_INFO_CGROUP_CPU_QUOTA, std::array<std::uint64_t, 2>>;
/// The tightest limit in bytes, or 0.
using cgroup_memory_limit = query<CPUDEV_DEVICE_INFO_CGROUP_MEMORY_LIMIT, std::uint64_t>;

/// @}

} // namespace info

CPUDEV_END_NAMESPACE

#endif
