// clGetDeviceInfo. Facts about the machine come from the library; the rest describe the driver.
#include "api/command_buffer.hpp"
#include "api/device.hpp"
#include "api/entry.hpp"
#include "api/extensions.hpp"
#include "api/icd.hpp"
#include "api/spirv.hpp"
#include "core/image_layout.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "target/sub_groups.hpp"

#include <algorithm>

namespace cpudev::opencl {
namespace {

// The library's flags and enumerators have OpenCL's values.
static_assert(CPUDEV_FP_DENORM == CL_FP_DENORM && CPUDEV_FP_FMA == CL_FP_FMA &&
              CPUDEV_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT == CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
static_assert(CPUDEV_EXECUTION_NATIVE_KERNEL == CL_EXEC_NATIVE_KERNEL);
static_assert(CPUDEV_AFFINITY_DOMAIN_NUMA == CL_DEVICE_AFFINITY_DOMAIN_NUMA &&
              CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE ==
                  CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
static_assert(CPUDEV_MEM_CACHE_READ_WRITE == CL_READ_WRITE_CACHE &&
              CPUDEV_LOCAL_MEM_GLOBAL == CL_GLOBAL);

/// The type of an answer. A bitfield has 32 bits in the library and 64 in OpenCL.
enum class Shape { uint, ulong, size, bitfield, sizes, text };

#define RENAMED(name, source, shape) {CL_DEVICE_##name, CPUDEV_DEVICE_INFO_##source, Shape::shape}
#define SAME(name, shape) {CL_DEVICE_##name, CPUDEV_DEVICE_INFO_##name, Shape::shape}

constexpr struct Forwarded {
  cl_device_info query;
  cpudev_device_info source;
  Shape shape;
} forwarded_queries[] = {
    {CL_DRIVER_VERSION, CPUDEV_DEVICE_INFO_DRIVER_VERSION, Shape::text},
    SAME(VENDOR, text),
    SAME(VENDOR_ID, uint),
    SAME(PROFILE, text),
    SAME(AVAILABLE, uint),
    SAME(ENDIAN_LITTLE, uint),
    SAME(ADDRESS_BITS, uint),
    SAME(MAX_COMPUTE_UNITS, uint),
    SAME(MAX_CLOCK_FREQUENCY, uint),
    SAME(MAX_WORK_ITEM_DIMENSIONS, uint),
    SAME(MAX_WORK_GROUP_SIZE, size),
    SAME(MAX_WORK_ITEM_SIZES, sizes),
    SAME(EXECUTION_CAPABILITIES, bitfield),
    RENAMED(QUEUE_ON_HOST_PROPERTIES, QUEUE_PROPERTIES, bitfield),
    SAME(PROFILING_TIMER_RESOLUTION, size),
    SAME(COMPILER_AVAILABLE, uint),
    SAME(LINKER_AVAILABLE, uint),
    SAME(PRINTF_BUFFER_SIZE, size),
    SAME(BUILT_IN_KERNELS, text),
    SAME(PREFERRED_INTEROP_USER_SYNC, uint),
    SAME(PARTITION_MAX_SUB_DEVICES, uint),
    SAME(PARTITION_AFFINITY_DOMAIN, bitfield),
    SAME(NATIVE_VECTOR_WIDTH_CHAR, uint),
    SAME(NATIVE_VECTOR_WIDTH_SHORT, uint),
    SAME(NATIVE_VECTOR_WIDTH_INT, uint),
    SAME(NATIVE_VECTOR_WIDTH_LONG, uint),
    // In OpenCL, a native width of zero would deny cl_khr_fp16.
    RENAMED(NATIVE_VECTOR_WIDTH_HALF, PREFERRED_VECTOR_WIDTH_HALF, uint),
    SAME(NATIVE_VECTOR_WIDTH_FLOAT, uint),
    SAME(NATIVE_VECTOR_WIDTH_DOUBLE, uint),
    SAME(PREFERRED_VECTOR_WIDTH_CHAR, uint),
    SAME(PREFERRED_VECTOR_WIDTH_SHORT, uint),
    SAME(PREFERRED_VECTOR_WIDTH_INT, uint),
    SAME(PREFERRED_VECTOR_WIDTH_LONG, uint),
    SAME(PREFERRED_VECTOR_WIDTH_HALF, uint),
    SAME(PREFERRED_VECTOR_WIDTH_FLOAT, uint),
    SAME(PREFERRED_VECTOR_WIDTH_DOUBLE, uint),
    SAME(HALF_FP_CONFIG, bitfield),
    SAME(SINGLE_FP_CONFIG, bitfield),
    SAME(DOUBLE_FP_CONFIG, bitfield),
    SAME(GLOBAL_MEM_SIZE, ulong),
    SAME(MAX_MEM_ALLOC_SIZE, ulong),
    SAME(GLOBAL_MEM_CACHE_TYPE, uint),
    SAME(GLOBAL_MEM_CACHELINE_SIZE, uint),
    SAME(GLOBAL_MEM_CACHE_SIZE, ulong),
    SAME(LOCAL_MEM_TYPE, uint),
    SAME(LOCAL_MEM_SIZE, ulong),
    SAME(MEM_BASE_ADDR_ALIGN, uint),
    SAME(HOST_UNIFIED_MEMORY, uint),
    SAME(ERROR_CORRECTION_SUPPORT, uint),
};

#undef SAME
#undef RENAMED

/// The features that the driver lacks, and their limits. Each answer is `size` zero bytes.
constexpr struct Unsupported {
  cl_device_info query;
  size_t size;
} unsupported_queries[] = {
    {CL_DEVICE_PIPE_SUPPORT, sizeof(cl_uint)},
    {CL_DEVICE_MAX_PIPE_ARGS, sizeof(cl_uint)},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, sizeof(cl_uint)},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, sizeof(cl_uint)},
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, sizeof(cl_bitfield)},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, sizeof(cl_bitfield)},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, sizeof(cl_uint)},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof(cl_uint)},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(cl_uint)},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, sizeof(cl_uint)},
    {CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, 0},
};

// Programs generate kernels and tables as large as these allow, so they are sizes that build and
// run well. Nothing enforces them: the library's own limits are far higher.
constexpr size_t advised_argument_bytes = 4096;
constexpr cl_uint advised_constant_arguments = 128;
constexpr cl_ulong advised_constant_bytes = 16 << 20;

Answer forwarded_answer(const Device &device, const Forwarded &row) {
  switch (row.shape) {
  case Shape::uint:
    return device.fact<cl_uint>(row.source);
  case Shape::ulong: // NOLINT(bugprone-branch-clone): size_t is the same only on 64-bit machines
    return device.fact<cl_ulong>(row.source);
  case Shape::size:
    return device.fact<size_t>(row.source);
  case Shape::bitfield:
    return cl_bitfield{device.fact<std::uint32_t>(row.source)};
  case Shape::sizes:
    return device.facts<size_t>(row.source);
  case Shape::text:
    break;
  }
  return device.text(row.source);
}

std::vector<cl_name_version> device_extensions(const Device &device) {
  using enum target::Extension::Kind;
  return runs_spirv(device) ? versioned_extensions({language, device_api, platform_api, spirv})
                            : versioned_extensions({language, device_api, platform_api});
}

constexpr cl_device_atomic_capabilities atomic_capabilities =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

// Of cl_ext_float_atomics, which Debian 12's headers lack.
constexpr cl_device_info single_atomics_query = 0x4231;
constexpr cl_device_info double_atomics_query = 0x4232;
constexpr cl_device_info half_atomics_query = 0x4233;
/// Loads and stores, sums, and extrema: three bits for global memory and three for local.
constexpr cl_bitfield every_float_atomic = 0x7'0007;

cl_device_integer_dot_product_acceleration_properties_khr
dot_product_acceleration(const Device &device) {
  const auto native = device.fact<cl_bool>(CPUDEV_DEVICE_INFO_NATIVE_DOT_PRODUCT);
  return {native, native, native, native, native, native};
}

std::vector<cl_name_version> language_versions() {
  return {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
          {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
          {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
          {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};
}

/// Programs key their caches of binaries by this text, and a binary keeps its sub-group size and
/// its checks or debug code.
std::string device_version(const Device &device) {
  const auto size = device.fact<std::uint32_t>(CPUDEV_DEVICE_INFO_DEFAULT_SUB_GROUP_SIZE);
  const cpudev_checks checks = cpudev_checks_enabled();
  return concat(the_platform().version(),
                size != target::default_sub_group_size ? concat(" sub-groups of ", size) : "",
                checks != 0 ? concat(" checks ", checks) : "",
                device.fact<cl_bool>(CPUDEV_DEVICE_INFO_DEBUG_BUILDS) ? " debug" : "");
}

Answer get_device_info(Device &device, cl_device_info query) {
  for (const Forwarded &row : forwarded_queries) {
    if (row.query == query) {
      return forwarded_answer(device, row);
    }
  }
  for (const Unsupported &row : unsupported_queries) {
    if (row.query == query) {
      return std::vector<char>(row.size);
    }
  }
  if (const std::optional<Answer> answer = describe_spirv(device, query)) {
    return *answer;
  }
  if (const std::optional<Answer> answer = describe_command_buffers(query)) {
    return *answer;
  }
  switch (query) {
  case CL_DEVICE_TYPE:
    return cl_device_type{CL_DEVICE_TYPE_CPU};
  case CL_DEVICE_NAME: {
    const std::string brand = device.text(CPUDEV_DEVICE_INFO_NAME);
    return brand.empty() ? device.text(CPUDEV_DEVICE_INFO_TARGET) : brand;
  }
  case CL_DEVICE_PLATFORM:
    return handle_of(the_platform());
  case CL_DEVICE_PARENT_DEVICE:
    return handle_of(device.parent);
  case CL_DEVICE_REFERENCE_COUNT:
    return device.parent ? reference_count(device) : 1;
  case CL_DEVICE_PARTITION_PROPERTIES:
    return partition_schemes(device);
  case CL_DEVICE_PARTITION_TYPE:
    return partition_request(device);
  case CL_DEVICE_VERSION:
    return device_version(device);
  case CL_DEVICE_NUMERIC_VERSION:
    return Platform::numeric_version;
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
    return "v0000-01-01-00"; // This has the required form, and predates every real version.
  case CL_DEVICE_EXTENSIONS:
    return names_of(device_extensions(device));
  case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    return device_extensions(device);
  case CL_DEVICE_OPENCL_C_VERSION:
    return "OpenCL C 1.2 "; // A device without all of 2.0 may report no higher.
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    return language_versions();
  case CL_DEVICE_OPENCL_C_FEATURES:
    return versioned_extensions({ExtensionKind::feature});
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
  case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
  case CL_DEVICE_IMAGE_SUPPORT:
    return true;
  case CL_DEVICE_MAX_PARAMETER_SIZE:
    return advised_argument_bytes;
  case CL_DEVICE_MAX_CONSTANT_ARGS:
    return advised_constant_arguments;
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    return std::min(advised_constant_bytes,
                    device.fact<cl_ulong>(CPUDEV_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE));
  case CL_DEVICE_MAX_READ_IMAGE_ARGS:
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_SAMPLERS:
    return image_limits::arguments;
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    return image_limits::axis_2d;
  case CL_DEVICE_IMAGE3D_MAX_WIDTH:
  case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    return image_limits::axis_3d;
  case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    return image_limits::buffer_width;
  case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    return image_limits::layers;
  case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
  case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    return cl_uint{1}; // These count pixels, and kernels need no more alignment than that.
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return size_t{limits::variable_bytes.most};
  case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    return static_cast<cl_uint>(device.max_group_size / target::sub_group_sizes.front());
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return std::vector<size_t>(target::sub_group_sizes.begin(), target::sub_group_sizes.end());
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return device.preferred_group_multiple();
  case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
    return cl_uint{sizeof(cl_long16)};
  case CL_DEVICE_SVM_CAPABILITIES:
    return cl_device_svm_capabilities{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                      CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                                      CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS};
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
    return cl_bitfield{CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                       CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                       CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                       CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL};
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
    return atomic_capabilities;
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return atomic_capabilities | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
  case single_atomics_query:
  case double_atomics_query:
  case half_atomics_query:
    return device.fact<cl_bool>(CPUDEV_DEVICE_INFO_ATOMIC_FLOAT) != 0 ? every_float_atomic : 0;
  case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
    return cl_bitfield{CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                       CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR};
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
    return dot_product_acceleration(device);
  case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    return device.fact<cl_uint>(CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE);
  case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
    return cl_uint{0}; // Natural alignment is enough, as one thread runs a whole group.
  default:
    unknown_query();
  }
}

} // namespace

void add_device_info_calls(cl_icd_dispatch &table) noexcept {
  table.clGetDeviceInfo = entry<get_device_info>;
}

} // namespace cpudev::opencl
