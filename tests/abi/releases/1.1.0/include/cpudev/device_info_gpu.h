/** @file
 * Queries about GPU, FPGA and image features. The C API has none of them, but ported code asks.
 * The OpenCL driver makes images, and has its own answers.
 */
#ifndef CPUDEV_DEVICE_INFO_GPU_H
#define CPUDEV_DEVICE_INFO_GPU_H

/** Values of #cpudev_device_info: features that are not offered. */
enum {
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_IMAGE_SUPPORTED = 900,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_IMAGE_SRGB = 901,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_KERNEL_SET_SPECIALIZATION_CONSTANTS = 902,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC = 904,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_ESIMD_SUPPORT = 905,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_MEM_CHANNEL_SUPPORT = 906,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_HOST_PIPE_READ_WRITE_SUPPORTED = 907,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT = 908,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_USM_POOL_SUPPORT = 909,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT = 910,
  /** `cpudev_bool`: False. */
  CPUDEV_DEVICE_INFO_CLUSTER_LAUNCH = 911,
  /** `size_t`: 0. */
  CPUDEV_DEVICE_INFO_IMAGE2D_MAX_WIDTH = 912,
  /** `size_t`: 0. */
  CPUDEV_DEVICE_INFO_IMAGE2D_MAX_HEIGHT = 913,
  /** `size_t`: 0. */
  CPUDEV_DEVICE_INFO_IMAGE3D_MAX_WIDTH = 914,
  /** `size_t`: 0. */
  CPUDEV_DEVICE_INFO_IMAGE3D_MAX_HEIGHT = 915,
  /** `size_t`: 0. */
  CPUDEV_DEVICE_INFO_IMAGE3D_MAX_DEPTH = 916,
  /** `size_t`: 0. */
  CPUDEV_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE = 917,
  /** `size_t`: 0. */
  CPUDEV_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE = 918,
  /** `uint32_t`: 0. */
  CPUDEV_DEVICE_INFO_MAX_READ_IMAGE_ARGS = 919,
  /** `uint32_t`: 0. */
  CPUDEV_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS = 920,
  /** `uint32_t`: 0. */
  CPUDEV_DEVICE_INFO_MAX_SAMPLERS = 921,
  /** `uint32_t`: 0. */
  CPUDEV_DEVICE_INFO_2D_BLOCK_ARRAY_CAPABILITIES = 922,
  /** `uint32_t`: 0. */
  CPUDEV_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES = 923,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_GPU_EU_COUNT = 924,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_GPU_EU_SLICES = 925,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_GPU_EU_SIMD_WIDTH = 926,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_GPU_EU_COUNT_PER_SUBSLICE = 927,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_GPU_SUBSLICES_PER_SLICE = 928,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_GPU_HW_THREADS_PER_EU = 929,
  /** `char[]`: Unsupported. */
  CPUDEV_DEVICE_INFO_PCI_ADDRESS = 930,
  /** `char[]`: Unsupported. */
  CPUDEV_DEVICE_INFO_UUID = 931,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_MEMORY_CLOCK_RATE = 933,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_MEMORY_BUS_WIDTH = 934,
  /** `uint64_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_MAX_MEMORY_BANDWIDTH = 935,
  /** `uint32_t`: Unsupported. */
  CPUDEV_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP = 936,
  /** `cpudev_device[]`: Unsupported. */
  CPUDEV_DEVICE_INFO_COMPONENT_DEVICES = 937,
  /** `cpudev_device`: Unsupported. */
  CPUDEV_DEVICE_INFO_COMPOSITE_DEVICE = 938
};

#endif
