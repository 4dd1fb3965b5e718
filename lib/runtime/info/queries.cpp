// The query tables. A new query takes a name in the public header and a row here.
#include "info/queries.hpp"

#include "device/partition.hpp"
#include "device/platform.hpp"
#include "info/facts.hpp"
#include "info/types.hpp"
#include "program/build_cache.hpp"
#include "scheduler/onetbb.hpp"
#include "target/extensions.hpp"

#include <cpudev/platform.h>

#include <bit>
#include <climits>

namespace cpudev::info {
namespace {

using namespace types;
using target::Element;

// The last argument of a row is its answer, an expression that may use `device` and `machine`.
#define ROW(id, name, type, flags, shape, ...)                                                     \
  Row {                                                                                            \
    {name, &(type).description, id, flags},                                                        \
        []([[maybe_unused]] const device::Device &device,                                          \
           [[maybe_unused]] const host::Machine &machine) { return (type).shape(__VA_ARGS__); }    \
  }
#define PLATFORM(name, type, answer) ROW(CPUDEV_PLATFORM_INFO_##name, #name, type, 0, one, answer)
#define PLATFORM_LIVE(name, type, answer)                                                          \
  ROW(CPUDEV_PLATFORM_INFO_##name, #name, type, CPUDEV_QUERY_LIVE, one, answer)
#define VALUE(name, type, ...) ROW(CPUDEV_DEVICE_INFO_##name, #name, type, 0, one, __VA_ARGS__)
#define LIST(name, type, ...)                                                                      \
  ROW(CPUDEV_DEVICE_INFO_##name, #name, type, CPUDEV_QUERY_LIST, many, __VA_ARGS__)
#define LIVE(name, type, answer)                                                                   \
  ROW(CPUDEV_DEVICE_INFO_##name, #name, type, CPUDEV_QUERY_LIVE, one, answer)
#define NOT_OFFERED(name, type, answer)                                                            \
  ROW(CPUDEV_DEVICE_INFO_##name, #name, type, CPUDEV_QUERY_NOT_OFFERED, one, answer)
#define NOT_OFFERED_LIST(name, type, answer)                                                       \
  ROW(CPUDEV_DEVICE_INFO_##name, #name, type, CPUDEV_QUERY_NOT_OFFERED | CPUDEV_QUERY_LIST, many,  \
      answer)

constexpr Row platform_rows[] = {
    PLATFORM(NAME, text, "libcpudev"),
    PLATFORM(VENDOR_NAME, text, "The libcpudev project"),
    PLATFORM(VERSION, text, library_version),
    PLATFORM(PROFILE, text, profile_of(machine)),
    PLATFORM(EXTENSIONS, text, ""),
    PLATFORM(COMPILER_PATH, text, machine.build_paths().compiler),
    PLATFORM(BUILD_CACHE_PATH, text, machine.build_paths().cache),
    PLATFORM(BUILD_CACHE_LIMIT, bytes64, machine.settings.cache_bytes),
    PLATFORM_LIVE(BUILD_CACHE_SIZE, bytes64, program::BuildCache(machine).bytes()),
    PLATFORM_LIVE(BUILD_CACHE_ENTRIES, u64, program::BuildCache(machine).entries()),
    PLATFORM(SPIRV_TRANSLATOR_PATH, text, machine.build_paths().spirv_translator),
};

constexpr Row device_rows[] = {
    VALUE(TYPE, device_type, CPUDEV_DEVICE_TYPE_CPU),
    VALUE(PLATFORM, platform_handle, cpudev_platform{device::platform_id}),
    VALUE(PARENT_DEVICE, device_handle, cpudev_device{device.parent()}),
    VALUE(NAME, text, if_known(machine.identity.brand)),
    VALUE(VENDOR, text, if_known(machine.identity.vendor)),
    VALUE(VENDOR_ID, code, machine.identity.vendor_id),
    VALUE(DEVICE_ID, code, if_known(machine.identity.signature)),
    VALUE(IP_VERSION, u32, std::nullopt),
    VALUE(ARCHITECTURE, architecture, architecture_of(machine.architecture, machine.identity)),
    VALUE(MICROARCHITECTURE, text, if_known(machine.identity.microarchitecture)),
    VALUE(VERSION, text, abi_version),
    VALUE(DRIVER_VERSION, text, library_version),
    VALUE(BACKEND_RUNTIME_VERSION, text, scheduler::onetbb::version()),
    VALUE(PROFILE, text, profile_of(machine)),
    VALUE(EXTENSIONS, text, target::language_extension_names.data()),
    VALUE(AVAILABLE, boolean, true),
    VALUE(ENDIAN_LITTLE, boolean, std::endian::native == std::endian::little),
    VALUE(ADDRESS_BITS, bits, sizeof(void *) * CHAR_BIT),
    LIVE(REFERENCE_COUNT, u32, handle_count(device)),
    VALUE(IS_THIS_SYSTEM, boolean, machine.is_this_system),

    VALUE(MAX_COMPUTE_UNITS, u32, device.compute_units().count),
    VALUE(NUM_COMPUTE_UNITS, u32, device.compute_units().count),
    VALUE(COMPUTE_UNITS_LIMIT, thread_limit, device.compute_units().limit),
    VALUE(COMPUTE_UNITS_REASON, text, device.compute_units().reason),
    VALUE(SPIN_TIME, microseconds32, device.team().spin_ns / 1000),
    VALUE(MAX_CLOCK_FREQUENCY, megahertz, device.max_mhz()),
    VALUE(MAX_WORK_ITEM_DIMENSIONS, u32, 3),
    VALUE(MAX_WORK_GROUP_SIZE, usize, limits::group_size.most),
    LIST(MAX_WORK_ITEM_SIZES, usize, on_each_axis(limits::group_size.most)),
    VALUE(MAX_WORK_GROUPS, usize, SIZE_MAX),
    LIST(MAX_WORK_GROUPS_3D, usize, on_each_axis(SIZE_MAX)),
    LIST(SUB_GROUP_SIZES, u32, all_sub_group_sizes),
    VALUE(MAX_NUM_SUB_GROUPS, u32, limits::group_size.most),
    VALUE(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, boolean, false),
    LIST(PROGRESS_GUARANTEES, progress, progress_guarantees),
    VALUE(MAX_PARAMETER_SIZE, usize_bytes, limits::argument_bytes.most),
    VALUE(EXECUTION_CAPABILITIES, execution_capabilities,
          CPUDEV_EXECUTION_KERNEL | CPUDEV_EXECUTION_NATIVE_KERNEL),
    VALUE(QUEUE_PROPERTIES, queue_flags, CPUDEV_QUEUE_OUT_OF_ORDER | CPUDEV_QUEUE_PROFILING),
    VALUE(TIMESTAMP_RECORDING_SUPPORT, boolean, true),
    VALUE(PROFILING_TIMER_RESOLUTION, nanoseconds, machine.timer_resolution_ns),
    VALUE(COMPILER_AVAILABLE, boolean, machine.has_compiler()),
    VALUE(LINKER_AVAILABLE, boolean, machine.has_compiler()),
    VALUE(BUILD_ON_SUBDEVICE, boolean, machine.has_compiler()),
    VALUE(OPENCL_C_VERSION, text, opencl_c_version_of(machine)),
    VALUE(COMMAND_BUFFER_SUPPORT, boolean, true),
    VALUE(ENQUEUE_NATIVE_COMMAND_SUPPORT, boolean, true),
    VALUE(LOW_POWER_EVENTS, boolean, true),
    VALUE(PRINTF_BUFFER_SIZE, usize_bytes, printable_bytes),
    VALUE(BUILT_IN_KERNELS, text, ""),
    LIST(SUPPORTED_PARTITIONS, partition_scheme, usable_schemes(device)),
    VALUE(PARTITION_MAX_SUB_DEVICES, u32, divisible_units(device)),
    VALUE(PARTITION_AFFINITY_DOMAIN, affinity_domain, usable_domains(device)),
    LIST(PARTITION_TYPE, partition_property, device.request()),
    VALUE(DEFAULT_SUB_GROUP_SIZE, u32, machine.sub_group_size),
    VALUE(DEBUG_BUILDS, boolean, machine.settings.debug),

    VALUE(ISA_FEATURES, text, machine.feature_names),
    VALUE(X86_64_LEVEL, u32, machine.x86_64_level),
    VALUE(TARGET, text, machine.target_name),
    VALUE(NATIVE_VECTOR_WIDTH_CHAR, u32, machine.isa.vector_width(Element::int8)),
    VALUE(NATIVE_VECTOR_WIDTH_SHORT, u32, machine.isa.vector_width(Element::int16)),
    VALUE(NATIVE_VECTOR_WIDTH_INT, u32, machine.isa.vector_width(Element::int32)),
    VALUE(NATIVE_VECTOR_WIDTH_LONG, u32, machine.isa.vector_width(Element::int64)),
    VALUE(NATIVE_VECTOR_WIDTH_FLOAT, u32, machine.isa.vector_width(Element::float32)),
    VALUE(NATIVE_VECTOR_WIDTH_DOUBLE, u32, machine.isa.vector_width(Element::float64)),
    VALUE(NATIVE_VECTOR_WIDTH_HALF, u32, machine.isa.vector_width(Element::float16)),
    VALUE(PREFERRED_VECTOR_WIDTH_CHAR, u32, machine.isa.vector_width(Element::int8)),
    VALUE(PREFERRED_VECTOR_WIDTH_SHORT, u32, machine.isa.vector_width(Element::int16)),
    VALUE(PREFERRED_VECTOR_WIDTH_INT, u32, machine.isa.vector_width(Element::int32)),
    VALUE(PREFERRED_VECTOR_WIDTH_LONG, u32, machine.isa.vector_width(Element::int64)),
    VALUE(PREFERRED_VECTOR_WIDTH_FLOAT, u32, machine.isa.vector_width(Element::float32)),
    VALUE(PREFERRED_VECTOR_WIDTH_DOUBLE, u32, machine.isa.vector_width(Element::float64)),
    VALUE(PREFERRED_VECTOR_WIDTH_HALF, u32,
          machine.isa.vector_width(machine.isa.has_half() ? Element::float16 : Element::float32)),
    VALUE(SINGLE_FP_CONFIG, fp_config,
          ieee_arithmetic(machine.isa) | CPUDEV_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    VALUE(DOUBLE_FP_CONFIG, fp_config, ieee_arithmetic(machine.isa)),
    VALUE(HALF_FP_CONFIG, fp_config,
          ieee_arithmetic(machine.isa) &
              ~(machine.isa.has_half() ? 0 : cpudev_fp_config{CPUDEV_FP_FMA})),
    VALUE(BFLOAT16, boolean, machine.isa.has_bfloat16()),
    VALUE(ATOMIC_64, boolean, target::has_atomic_64),
    VALUE(ATOMIC_MEMORY_ORDER_CAPABILITIES, memory_orders, every_flag(memory_orders)),
    VALUE(ATOMIC_FENCE_ORDER_CAPABILITIES, memory_orders, every_flag(memory_orders)),
    VALUE(ATOMIC_MEMORY_SCOPE_CAPABILITIES, memory_scopes, every_flag(memory_scopes)),
    VALUE(ATOMIC_FENCE_SCOPE_CAPABILITIES, memory_scopes, every_flag(memory_scopes)),
    LIST(MATRIX_COMBINATIONS, matrix_combination, machine.matrix_combinations),
    VALUE(ATOMIC_FLOAT, boolean, true),
    VALUE(NATIVE_DOT_PRODUCT, boolean,
          machine.isa.has("avx512_vnni") || machine.isa.has("asimddp")),

    VALUE(GLOBAL_MEM_SIZE, bytes64, if_known(machine.memory_size)),
    LIVE(GLOBAL_MEM_FREE, bytes64, machine.free_memory()),
    VALUE(MAX_MEM_ALLOC_SIZE, bytes64, if_known(machine.largest_allocation())),
    VALUE(GLOBAL_MEM_CACHE_TYPE, mem_cache_type, CPUDEV_MEM_CACHE_READ_WRITE),
    VALUE(GLOBAL_MEM_CACHELINE_SIZE, bytes32, device.cache_line_size()),
    VALUE(GLOBAL_MEM_CACHE_SIZE, bytes64, if_known(device.topology().last_level_cache_size)),
    VALUE(LOCAL_MEM_TYPE, local_mem_type, CPUDEV_LOCAL_MEM_GLOBAL),
    VALUE(LOCAL_MEM_SIZE, bytes64, limits::local_memory.most),
    VALUE(MEM_BASE_ADDR_ALIGN, bits, 1024),
    VALUE(MAX_CONSTANT_BUFFER_SIZE, bytes64, if_known(machine.largest_allocation())),
    VALUE(MAX_CONSTANT_ARGS, u32, limits::argument_bytes.most / sizeof(void *)),
    VALUE(HOST_UNIFIED_MEMORY, boolean, true),
    VALUE(USM_HOST_SUPPORT, usm_access, every_flag(usm_access)),
    VALUE(USM_DEVICE_SUPPORT, usm_access, every_flag(usm_access)),
    VALUE(USM_SINGLE_SHARED_SUPPORT, usm_access, every_flag(usm_access)),
    VALUE(USM_CROSS_SHARED_SUPPORT, usm_access, every_flag(usm_access)),
    VALUE(USM_SYSTEM_SHARED_SUPPORT, usm_access, every_flag(usm_access)),
    VALUE(ERROR_CORRECTION_SUPPORT, boolean, machine.corrects_errors),
    VALUE(PAGE_SIZE, usize_bytes, machine.page_size),
    LIST(HUGE_PAGE_SIZES, bytes64, machine.layout().huge_page_sizes),

    VALUE(NUM_PACKAGES, u32, if_known(device.topology().packages)),
    VALUE(NUM_CORES, u32, if_known(device.topology().cores)),
    VALUE(NUM_HW_THREADS, u32, static_cast<std::uint32_t>(device.topology().cpus.size())),
    VALUE(THREADS_PER_CORE, u32, if_known(device.topology().threads_per_core)),
    LIST(CPU_SET, cpu_number, device.topology().cpu_numbers),
    LIST(CPUS, cpu, device.topology().cpus),
    LIST(CACHES, cache, device.topology().caches),
    LIST(NUMA_NODES, numa_node, device.topology().numa_nodes),
    LIST(NUMA_DISTANCES, u64, device.topology().numa_distances),
    LIST(CORE_KINDS, core_kind, device.topology().core_kinds),
    LIST(CGROUP_CPU_QUOTA, microseconds64,
         std::array{machine.cpu_quota.quota_us, machine.cpu_quota.period_us}),
    VALUE(CGROUP_MEMORY_LIMIT, bytes64, machine.memory_limit),

    NOT_OFFERED(IMAGE_SUPPORTED, boolean, false),
    NOT_OFFERED(IMAGE_SRGB, boolean, false),
    NOT_OFFERED(KERNEL_SET_SPECIALIZATION_CONSTANTS, boolean, false),
    VALUE(PROGRAM_SET_SPECIALIZATION_CONSTANTS, boolean, machine.runs_spirv()),
    NOT_OFFERED(PREFERRED_INTEROP_USER_SYNC, boolean, false),
    NOT_OFFERED(ESIMD_SUPPORT, boolean, false),
    NOT_OFFERED(MEM_CHANNEL_SUPPORT, boolean, false),
    NOT_OFFERED(HOST_PIPE_READ_WRITE_SUPPORTED, boolean, false),
    NOT_OFFERED(VIRTUAL_MEMORY_SUPPORT, boolean, false),
    NOT_OFFERED(USM_POOL_SUPPORT, boolean, false),
    NOT_OFFERED(COMMAND_BUFFER_EVENT_SUPPORT, boolean, false),
    NOT_OFFERED(CLUSTER_LAUNCH, boolean, false),
    NOT_OFFERED(IMAGE2D_MAX_WIDTH, usize, 0),
    NOT_OFFERED(IMAGE2D_MAX_HEIGHT, usize, 0),
    NOT_OFFERED(IMAGE3D_MAX_WIDTH, usize, 0),
    NOT_OFFERED(IMAGE3D_MAX_HEIGHT, usize, 0),
    NOT_OFFERED(IMAGE3D_MAX_DEPTH, usize, 0),
    NOT_OFFERED(IMAGE_MAX_BUFFER_SIZE, usize, 0),
    NOT_OFFERED(IMAGE_MAX_ARRAY_SIZE, usize, 0),
    NOT_OFFERED(MAX_READ_IMAGE_ARGS, u32, 0),
    NOT_OFFERED(MAX_WRITE_IMAGE_ARGS, u32, 0),
    NOT_OFFERED(MAX_SAMPLERS, u32, 0),
    NOT_OFFERED(2D_BLOCK_ARRAY_CAPABILITIES, u32, 0),
    NOT_OFFERED(COMMAND_BUFFER_UPDATE_CAPABILITIES, u32, 0),
    NOT_OFFERED(GPU_EU_COUNT, u32, std::nullopt),
    NOT_OFFERED(GPU_EU_SLICES, u32, std::nullopt),
    NOT_OFFERED(GPU_EU_SIMD_WIDTH, u32, std::nullopt),
    NOT_OFFERED(GPU_EU_COUNT_PER_SUBSLICE, u32, std::nullopt),
    NOT_OFFERED(GPU_SUBSLICES_PER_SLICE, u32, std::nullopt),
    NOT_OFFERED(GPU_HW_THREADS_PER_EU, u32, std::nullopt),
    NOT_OFFERED(PCI_ADDRESS, text, std::nullopt),
    NOT_OFFERED(UUID, text, std::nullopt),
    VALUE(IL_VERSION, text, spirv_versions_of(machine)),
    NOT_OFFERED(MEMORY_CLOCK_RATE, u32, std::nullopt),
    NOT_OFFERED(MEMORY_BUS_WIDTH, u32, std::nullopt),
    NOT_OFFERED(MAX_MEMORY_BANDWIDTH, u64, std::nullopt),
    NOT_OFFERED(MAX_REGISTERS_PER_WORK_GROUP, u32, std::nullopt),
    NOT_OFFERED_LIST(COMPONENT_DEVICES, device_handle, std::nullopt),
    NOT_OFFERED(COMPOSITE_DEVICE, device_handle, std::nullopt),
};

} // namespace

constinit const QueryTable platform_queries = TableOf<platform_rows>::view("platform");
constinit const QueryTable device_queries = TableOf<device_rows>::view("device");

} // namespace cpudev::info
