/// @file
/// The tags of device::get_info() for GPU, FPGA and image features, which ported code asks about.
#ifndef CPUDEV_CPP_DEVICE_INFO_GPU_HPP
#define CPUDEV_CPP_DEVICE_INFO_GPU_HPP

#include <cpudev/cpp/device_info.hpp>

CPUDEV_BEGIN_NAMESPACE

namespace info {

/// @name Not offered
/// @{

/// False.
using image_supported = query<CPUDEV_DEVICE_INFO_IMAGE_SUPPORTED, bool>;
/// False.
using image_srgb = query<CPUDEV_DEVICE_INFO_IMAGE_SRGB, bool>;
/// False.
using kernel_set_specialization_constants =
    query<CPUDEV_DEVICE_INFO_KERNEL_SET_SPECIALIZATION_CONSTANTS, bool>;
/// False.
using preferred_interop_user_sync = query<CPUDEV_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC, bool>;
/// False.
using esimd_support = query<CPUDEV_DEVICE_INFO_ESIMD_SUPPORT, bool>;
/// False.
using mem_channel_support = query<CPUDEV_DEVICE_INFO_MEM_CHANNEL_SUPPORT, bool>;
/// False.
using host_pipe_read_write_supported =
    query<CPUDEV_DEVICE_INFO_HOST_PIPE_READ_WRITE_SUPPORTED, bool>;
/// False.
using virtual_memory_support = query<CPUDEV_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT, bool>;
/// False.
using usm_pool_support = query<CPUDEV_DEVICE_INFO_USM_POOL_SUPPORT, bool>;
/// False.
using command_buffer_event_support = query<CPUDEV_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT, bool>;
/// False.
using cluster_launch = query<CPUDEV_DEVICE_INFO_CLUSTER_LAUNCH, bool>;
/// 0.
using image2d_max_width = query<CPUDEV_DEVICE_INFO_IMAGE2D_MAX_WIDTH, std::size_t>;
/// 0.
using image2d_max_height = query<CPUDEV_DEVICE_INFO_IMAGE2D_MAX_HEIGHT, std::size_t>;
/// 0.
using image3d_max_width = query<CPUDEV_DEVICE_INFO_IMAGE3D_MAX_WIDTH, std::size_t>;
/// 0.
using image3d_max_height = query<CPUDEV_DEVICE_INFO_IMAGE3D_MAX_HEIGHT, std::size_t>;
/// 0.
using image3d_max_depth = query<CPUDEV_DEVICE_INFO_IMAGE3D_MAX_DEPTH, std::size_t>;
/// 0.
using image_max_buffer_size = query<CPUDEV_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE, std::size_t>;
/// 0.
using image_max_array_size = query<CPUDEV_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE, std::size_t>;
/// 0.
using max_read_image_args = query<CPUDEV_DEVICE_INFO_MAX_READ_IMAGE_ARGS, std::uint32_t>;
/// 0.
using max_write_image_args = query<CPUDEV_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS, std::uint32_t>;
/// 0.
using max_samplers = query<CPUDEV_DEVICE_INFO_MAX_SAMPLERS, std::uint32_t>;
/// 0.
using block_array_2d_capabilities =
    query<CPUDEV_DEVICE_INFO_2D_BLOCK_ARRAY_CAPABILITIES, std::uint32_t>;
/// False.
using supports_2d_block_io =
    query<CPUDEV_DEVICE_INFO_2D_BLOCK_ARRAY_CAPABILITIES, bool, detail::has_bit<~0U>>;
/// 0.
using command_buffer_update_capabilities =
    query<CPUDEV_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES, std::uint32_t>;
/// Throws feature_not_supported.
using gpu_eu_count = query<CPUDEV_DEVICE_INFO_GPU_EU_COUNT, std::uint32_t>;
/// Throws feature_not_supported.
using gpu_eu_slices = query<CPUDEV_DEVICE_INFO_GPU_EU_SLICES, std::uint32_t>;
/// Throws feature_not_supported.
using gpu_eu_simd_width = query<CPUDEV_DEVICE_INFO_GPU_EU_SIMD_WIDTH, std::uint32_t>;
/// Throws feature_not_supported.
using gpu_eu_count_per_subslice =
    query<CPUDEV_DEVICE_INFO_GPU_EU_COUNT_PER_SUBSLICE, std::uint32_t>;
/// Throws feature_not_supported.
using gpu_subslices_per_slice = query<CPUDEV_DEVICE_INFO_GPU_SUBSLICES_PER_SLICE, std::uint32_t>;
/// Throws feature_not_supported.
using gpu_hw_threads_per_eu = query<CPUDEV_DEVICE_INFO_GPU_HW_THREADS_PER_EU, std::uint32_t>;
/// Throws feature_not_supported.
using pci_address = query<CPUDEV_DEVICE_INFO_PCI_ADDRESS, std::string>;
/// Throws feature_not_supported.
using uuid = query<CPUDEV_DEVICE_INFO_UUID, std::string>;
/// Throws feature_not_supported.
using memory_clock_rate = query<CPUDEV_DEVICE_INFO_MEMORY_CLOCK_RATE, std::uint32_t>;
/// Throws feature_not_supported.
using memory_bus_width = query<CPUDEV_DEVICE_INFO_MEMORY_BUS_WIDTH, std::uint32_t>;
/// Throws feature_not_supported.
using max_memory_bandwidth = query<CPUDEV_DEVICE_INFO_MAX_MEMORY_BANDWIDTH, std::uint64_t>;
/// Throws feature_not_supported.
using max_registers_per_work_group =
    query<CPUDEV_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP, std::uint32_t>;
/// Empty.
using component_devices = query<CPUDEV_DEVICE_INFO_COMPONENT_DEVICES, std::vector<cpudev::device>,
                                detail::devices_or_none>;
/// Throws status::invalid_operation: no CPU is a component.
using composite_device =
    query<CPUDEV_DEVICE_INFO_COMPOSITE_DEVICE, cpudev::device, detail::required_device>;
/// False.
using supports_fusion = query<0, bool, detail::never>;
/// False.
using kernel_kernel_pipe_support = query<0, bool, detail::never>;

/// @}

} // namespace info

CPUDEV_END_NAMESPACE

#endif
