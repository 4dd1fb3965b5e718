/// @file
/// The tags of device::get_info(): identity and execution.
#ifndef CPUDEV_CPP_DEVICE_INFO_HPP
#define CPUDEV_CPP_DEVICE_INFO_HPP

#include <cpudev/cpp/query_conversions.hpp>

CPUDEV_BEGIN_NAMESPACE

/// The tags of device::get_info().
namespace info {

/// A query about a device.
template <std::uint32_t Id, class Result, class Conversion = detail::as_is>
using query = descriptor<cpudev::device, Id, Result, Conversion>;

/// @name Identity
/// @{

/// Always CPU.
using type = query<CPUDEV_DEVICE_INFO_TYPE, device_type>;
/// The platform.
using platform = query<CPUDEV_DEVICE_INFO_PLATFORM, cpudev::platform>;
/// The device that this one was made from. The root throws status::invalid_operation.
using parent_device =
    query<CPUDEV_DEVICE_INFO_PARENT_DEVICE, cpudev::device, detail::required_device>;
/// The processor's brand.
using name = query<CPUDEV_DEVICE_INFO_NAME, std::string>;
/// The processor's vendor.
using vendor = query<CPUDEV_DEVICE_INFO_VENDOR, std::string>;
/// The vendor's PCI id, or 0.
using vendor_id = query<CPUDEV_DEVICE_INFO_VENDOR_ID, std::uint32_t>;
/// The cpuid signature, or the MIDR.
using device_id = query<CPUDEV_DEVICE_INFO_DEVICE_ID, std::uint32_t>;
/// Throws feature_not_supported: ask #architecture.
using ip_version = query<CPUDEV_DEVICE_INFO_IP_VERSION, std::uint32_t>;
/// The processor's family.
using architecture = query<CPUDEV_DEVICE_INFO_ARCHITECTURE, cpudev::architecture>;
/// The design of its cores, such as "Zen 3".
using microarchitecture = query<CPUDEV_DEVICE_INFO_MICROARCHITECTURE, std::string>;
/// The version of the ABI.
using version = query<CPUDEV_DEVICE_INFO_VERSION, std::string>;
/// The version of the library.
using driver_version = query<CPUDEV_DEVICE_INFO_DRIVER_VERSION, std::string>;
/// The version of the oneTBB that the host has loaded, or "none".
using backend_runtime_version = query<CPUDEV_DEVICE_INFO_BACKEND_RUNTIME_VERSION, std::string>;
/// FULL_PROFILE with an OpenCL C compiler, else EMBEDDED_PROFILE.
using profile = query<CPUDEV_DEVICE_INFO_PROFILE, std::string>;
/// OpenCL extensions.
using extensions =
    query<CPUDEV_DEVICE_INFO_EXTENSIONS, std::vector<std::string>, detail::split_at<' '>>;
/// True.
using available = query<CPUDEV_DEVICE_INFO_AVAILABLE, bool>;
/// Whether the lowest byte comes first.
using endian_little = query<CPUDEV_DEVICE_INFO_ENDIAN_LITTLE, bool>;
/// The width of a pointer.
using address_bits = query<CPUDEV_DEVICE_INFO_ADDRESS_BITS, std::uint32_t>;
/// References to the handle; always 1 on the root.
using reference_count = query<CPUDEV_DEVICE_INFO_REFERENCE_COUNT, std::uint32_t>;
/// False if `HWLOC_XMLFILE` or `HWLOC_SYNTHETIC` describes another machine.
using is_this_system = query<CPUDEV_DEVICE_INFO_IS_THIS_SYSTEM, bool>;

/// @}

/// @name Execution
/// @{

/// The most threads that run one launch; at least 1.
using max_compute_units = query<CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS, std::uint32_t>;
/// The same.
using num_compute_units = query<CPUDEV_DEVICE_INFO_NUM_COMPUTE_UNITS, std::uint32_t>;
/// What decided that number.
using compute_units_limit = query<CPUDEV_DEVICE_INFO_COMPUTE_UNITS_LIMIT, thread_limit>;
/// A sentence that explains it.
using compute_units_reason = query<CPUDEV_DEVICE_INFO_COMPUTE_UNITS_REASON, std::string>;
/// Microseconds that a thread spins for more work before it sleeps.
using spin_time = query<CPUDEV_DEVICE_INFO_SPIN_TIME, std::uint32_t>;
/// In MHz, or 0 if unknown.
using max_clock_frequency = query<CPUDEV_DEVICE_INFO_MAX_CLOCK_FREQUENCY, std::uint32_t>;
/// The highest rank of a launch.
using max_work_item_dimensions = query<CPUDEV_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS, std::uint32_t>;
/// The most work-items in a group.
using max_work_group_size = query<CPUDEV_DEVICE_INFO_MAX_WORK_GROUP_SIZE, std::size_t>;
/// The same on each axis, the fastest last.
template <int Rank = 3>
using max_work_item_sizes =
    query<CPUDEV_DEVICE_INFO_MAX_WORK_ITEM_SIZES, range<Rank>, detail::axes<std::size_t>>;
/// The most groups in a launch, clamped to `INT_MAX` as in SYCL.
using max_global_work_groups =
    query<CPUDEV_DEVICE_INFO_MAX_WORK_GROUPS, std::size_t, detail::clamped_to_int>;
/// The same on each axis, the fastest last.
template <int Rank = 3>
using max_work_groups =
    query<CPUDEV_DEVICE_INFO_MAX_WORK_GROUPS_3D, range<Rank>, detail::axes<std::size_t, INT_MAX>>;
/// Ascending: 1, for kernels in C, C++ and Rust, and then those of OpenCL C.
using sub_group_sizes =
    query<CPUDEV_DEVICE_INFO_SUB_GROUP_SIZES, std::vector<std::size_t>, detail::widened>;
/// The sub-group size of an OpenCL C kernel that requires none.
using default_sub_group_size = query<CPUDEV_DEVICE_INFO_DEFAULT_SUB_GROUP_SIZE, std::uint32_t>;
/// Whether `CPUDEV_DEBUG` makes every build one for a debugger.
using debug_builds = query<CPUDEV_DEVICE_INFO_DEBUG_BUILDS, bool>;
/// Whether SPIR-V can be built, with its specialization constants.
using program_set_specialization_constants =
    query<CPUDEV_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS, bool>;
/// The versions of SPIR-V. Throws feature_not_supported without its translator.
using il_version = query<CPUDEV_DEVICE_INFO_IL_VERSION, std::string>;
/// The most sub-groups in a group.
using max_num_sub_groups = query<CPUDEV_DEVICE_INFO_MAX_NUM_SUB_GROUPS, std::uint32_t>;
/// False.
using sub_group_independent_forward_progress =
    query<CPUDEV_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, bool>;
/// The strongest guarantee for each of the next six queries, in their order.
using progress_guarantees = query<CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES, std::vector<progress>>;
/// The guarantees to a work-group within a launch, strongest first.
using work_group_progress_in_root =
    query<CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES, std::vector<progress>, detail::progress_at<0>>;
/// The guarantees to a sub-group within a launch, strongest first.
using sub_group_progress_in_root =
    query<CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES, std::vector<progress>, detail::progress_at<1>>;
/// The guarantees to a sub-group within a work-group, strongest first.
using sub_group_progress_in_work_group =
    query<CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES, std::vector<progress>, detail::progress_at<2>>;
/// The guarantees to a work-item within a launch, strongest first.
using work_item_progress_in_root =
    query<CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES, std::vector<progress>, detail::progress_at<3>>;
/// The guarantees to a work-item within a work-group, strongest first.
using work_item_progress_in_work_group =
    query<CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES, std::vector<progress>, detail::progress_at<4>>;
/// The guarantees to a work-item within a sub-group, strongest first.
using work_item_progress_in_sub_group =
    query<CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES, std::vector<progress>, detail::progress_at<5>>;
/// The most bytes of arguments in a launch.
using max_parameter_size = query<CPUDEV_DEVICE_INFO_MAX_PARAMETER_SIZE, std::size_t>;
/// What the device can run.
using execution_capabilities = query<CPUDEV_DEVICE_INFO_EXECUTION_CAPABILITIES,
                                     std::vector<execution_capability>, detail::each_bit>;
/// Whether a queue may be out of order, and may profile.
using queue_properties =
    query<CPUDEV_DEVICE_INFO_QUEUE_PROPERTIES, std::vector<queue_property>, detail::each_bit>;
/// Whether a queue can time its commands.
using queue_profiling =
    query<CPUDEV_DEVICE_INFO_QUEUE_PROPERTIES, bool, detail::has_bit<CPUDEV_QUEUE_PROFILING>>;
/// Whether commands can be timed.
using timestamp_recording_support = query<CPUDEV_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT, bool>;
/// The clock's step, in nanoseconds.
using profiling_timer_resolution =
    query<CPUDEV_DEVICE_INFO_PROFILING_TIMER_RESOLUTION, std::size_t>;
/// Whether OpenCL C can be compiled.
using compiler_available = query<CPUDEV_DEVICE_INFO_COMPILER_AVAILABLE, bool>;
/// Whether OpenCL C can be linked.
using linker_available = query<CPUDEV_DEVICE_INFO_LINKER_AVAILABLE, bool>;
/// Whether OpenCL C can be built for a sub-device.
using build_on_subdevice = query<CPUDEV_DEVICE_INFO_BUILD_ON_SUBDEVICE, bool>;
/// The language's version; throws without a compiler.
using opencl_c_version = query<CPUDEV_DEVICE_INFO_OPENCL_C_VERSION, std::string>;
/// Whether commands can be recorded into graphs.
using command_buffer_support = query<CPUDEV_DEVICE_INFO_COMMAND_BUFFER_SUPPORT, bool>;
/// Whether a host function can be a command.
using enqueue_native_command_support =
    query<CPUDEV_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT, bool>;
/// Whether there is a wait that never spins.
using low_power_events = query<CPUDEV_DEVICE_INFO_LOW_POWER_EVENTS, bool>;
/// The bytes that one launch can count on printing.
using printf_buffer_size = query<CPUDEV_DEVICE_INFO_PRINTF_BUFFER_SIZE, std::size_t>;
/// The names of the built-in kernels.
using built_in_kernels =
    query<CPUDEV_DEVICE_INFO_BUILT_IN_KERNELS, std::vector<std::string>, detail::split_at<';'>>;
/// The same: a name is all that identifies a kernel.
using built_in_kernel_ids =
    query<CPUDEV_DEVICE_INFO_BUILT_IN_KERNELS, std::vector<std::string>, detail::split_at<';'>>;
/// The schemes that can give two or more parts.
using supported_partitions = query<CPUDEV_DEVICE_INFO_SUPPORTED_PARTITIONS,
                                   std::vector<partition_scheme>, detail::known_schemes>;
/// The compute units that can be shared out among parts; 0 if the device is indivisible.
using partition_max_sub_devices =
    query<CPUDEV_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES, std::uint32_t>;
/// The domains that split the device.
using partition_affinity_domain = query<CPUDEV_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN,
                                        std::vector<affinity_domain>, detail::each_bit>;
/// The request that made this part, with the actual domain; empty for any other device.
using partition_type = query<CPUDEV_DEVICE_INFO_PARTITION_TYPE, std::vector<partition_property>>;
/// The scheme that made this part, or else partition_scheme::no_partition.
using partition_type_property =
    query<CPUDEV_DEVICE_INFO_PARTITION_TYPE, partition_scheme, detail::scheme_used>;
/// The domain that made this part, or else affinity_domain::not_applicable.
using partition_type_affinity_domain =
    query<CPUDEV_DEVICE_INFO_PARTITION_TYPE, affinity_domain, detail::domain_used>;

/// @}

} // namespace info

CPUDEV_END_NAMESPACE

#endif
