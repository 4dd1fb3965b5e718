/// @file
/// What a device may or may not have.
#ifndef CPUDEV_CPP_ASPECT_HPP
#define CPUDEV_CPP_ASPECT_HPP

#include <cpudev/cpp/query_conversions.hpp>

CPUDEV_BEGIN_NAMESPACE

/// The argument of device::has().
///
/// The first group are features. Each of the rest holds exactly when the query of that name answers
/// instead of throwing feature_not_supported.
enum class aspect : std::uint32_t {
  fp16 = CPUDEV_DEVICE_INFO_HALF_FP_CONFIG,                ///< Half-precision arithmetic.
  fp64 = CPUDEV_DEVICE_INFO_DOUBLE_FP_CONFIG,              ///< Double-precision arithmetic.
  atomic64 = CPUDEV_DEVICE_INFO_ATOMIC_64,                 ///< Lock-free 64-bit atomics.
  image = CPUDEV_DEVICE_INFO_IMAGE_SUPPORTED,              ///< Images.
  online_compiler = CPUDEV_DEVICE_INFO_COMPILER_AVAILABLE, ///< A compiler of OpenCL C.
  online_linker = CPUDEV_DEVICE_INFO_LINKER_AVAILABLE,     ///< A linker of OpenCL C.

  device_id = CPUDEV_DEVICE_INFO_DEVICE_ID,                                 ///< A model number.
  global_mem_free = CPUDEV_DEVICE_INFO_GLOBAL_MEM_FREE,                     ///< Free memory.
  uuid = CPUDEV_DEVICE_INFO_UUID,                                           ///< A unique id.
  pci_address = CPUDEV_DEVICE_INFO_PCI_ADDRESS,                             ///< A PCI address.
  gpu_eu_count = CPUDEV_DEVICE_INFO_GPU_EU_COUNT,                           ///< GPUs only.
  gpu_eu_slices = CPUDEV_DEVICE_INFO_GPU_EU_SLICES,                         ///< GPUs only.
  gpu_eu_simd_width = CPUDEV_DEVICE_INFO_GPU_EU_SIMD_WIDTH,                 ///< GPUs only.
  gpu_eu_count_per_subslice = CPUDEV_DEVICE_INFO_GPU_EU_COUNT_PER_SUBSLICE, ///< GPUs only.
  gpu_subslices_per_slice = CPUDEV_DEVICE_INFO_GPU_SUBSLICES_PER_SLICE,     ///< GPUs only.
  gpu_hw_threads_per_eu = CPUDEV_DEVICE_INFO_GPU_HW_THREADS_PER_EU,         ///< GPUs only.
  max_memory_bandwidth = CPUDEV_DEVICE_INFO_MAX_MEMORY_BANDWIDTH,           ///< Its bandwidth.
  memory_clock_rate = CPUDEV_DEVICE_INFO_MEMORY_CLOCK_RATE,                 ///< Its memory's clock.
  memory_bus_width = CPUDEV_DEVICE_INFO_MEMORY_BUS_WIDTH,                   ///< Its bus's width.
};

namespace detail {

template <class Source> bool has(const Source &source, aspect wanted) {
  constexpr std::array features{
      aspect::fp16,         aspect::fp64, aspect::atomic64, aspect::image, aspect::online_compiler,
      aspect::online_linker};
  const auto query = static_cast<std::uint32_t>(wanted);
  const bool is_feature = std::count(features.begin(), features.end(), wanted) != 0;
  return answers(source, query) && (!is_feature || read<bool>(source, query));
}

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
