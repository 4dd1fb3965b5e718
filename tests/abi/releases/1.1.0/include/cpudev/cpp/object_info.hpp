/// @file
/// The tags of queries about everything but devices.
#ifndef CPUDEV_CPP_OBJECT_INFO_HPP
#define CPUDEV_CPP_OBJECT_INFO_HPP

#include <cpudev/cpp/parameter.hpp>
#include <cpudev/cpp/query_conversions.hpp>

CPUDEV_BEGIN_NAMESPACE

/// An option of an allocation.
enum class memory_flag : std::uint32_t {
  huge_pages = CPUDEV_MEMORY_HUGE_PAGES, ///< Transparent huge pages were asked for.
};

/// Which NUMA nodes an allocation's pages come from.
enum class memory_placement : std::uint32_t {
  first_touch = CPUDEV_PLACEMENT_DEFAULT,     ///< Usually the node that first writes to each page.
  local = CPUDEV_PLACEMENT_LOCAL,             ///< Only the device's nodes.
  interleaved = CPUDEV_PLACEMENT_INTERLEAVED, ///< The device's nodes in turn, page by page.
  node = CPUDEV_PLACEMENT_NODE,               ///< Only memory_options::numa_node.
};

/// The tags of platform::get_info().
namespace platform_info {

/// A query about the platform.
template <std::uint32_t Id, class Result, class Conversion = detail::as_is>
using query = descriptor<cpudev::platform, Id, Result, Conversion>;

/// The library's name.
using name = query<CPUDEV_PLATFORM_INFO_NAME, std::string>;
/// Who makes the library.
using vendor_name = query<CPUDEV_PLATFORM_INFO_VENDOR_NAME, std::string>;
/// The library's version, as major.minor.patch.
using version = query<CPUDEV_PLATFORM_INFO_VERSION, std::string>;
/// The same as the device's profile.
using profile = query<CPUDEV_PLATFORM_INFO_PROFILE, std::string>;
/// Extensions of the library.
using extensions =
    query<CPUDEV_PLATFORM_INFO_EXTENSIONS, std::vector<std::string>, detail::split_at<' '>>;
/// The `cpudev-cc` that builds from source; empty if there is none.
using compiler_path = query<CPUDEV_PLATFORM_INFO_COMPILER_PATH, std::string>;
/// Where builds are kept; empty if the user has no such place.
using build_cache_path = query<CPUDEV_PLATFORM_INFO_BUILD_CACHE_PATH, std::string>;
/// The most bytes that are kept there; zero if the cache is off.
using build_cache_limit = query<CPUDEV_PLATFORM_INFO_BUILD_CACHE_LIMIT, std::uint64_t>;
/// The bytes that are kept there.
using build_cache_size = query<CPUDEV_PLATFORM_INFO_BUILD_CACHE_SIZE, std::uint64_t>;
/// The builds that are kept there.
using build_cache_entries = query<CPUDEV_PLATFORM_INFO_BUILD_CACHE_ENTRIES, std::uint64_t>;
/// The `llvm-spirv-19` that reads SPIR-V; empty if it or the compiler is missing.
using spirv_translator_path = query<CPUDEV_PLATFORM_INFO_SPIRV_TRANSLATOR_PATH, std::string>;

} // namespace platform_info

/// The tags of program::get_info().
namespace program_info {

/// A query about a program.
template <std::uint32_t Id, class Result, class Conversion = detail::as_is>
using query = descriptor<program, Id, Result, Conversion>;

/// The canonical target.
using target = query<CPUDEV_PROGRAM_INFO_TARGET, std::string>;
/// The file as it was given, or empty.
using path = query<CPUDEV_PROGRAM_INFO_PATH, std::string>;
/// Its index among the candidates.
using selected = query<CPUDEV_PROGRAM_INFO_SELECTED, std::uint32_t>;
/// How many kernels it has.
using num_kernels = query<CPUDEV_PROGRAM_INFO_NUM_KERNELS, std::uint32_t>;
/// The names of its kernels, in the table's order.
using kernel_names =
    query<CPUDEV_PROGRAM_INFO_KERNEL_NAMES, std::vector<std::string>, detail::split_at<';'>>;
/// The references held by its handle.
using reference_count = query<CPUDEV_PROGRAM_INFO_REFERENCE_COUNT, std::uint32_t>;
/// The log of the build that it came from, or empty.
using build_log = query<CPUDEV_PROGRAM_INFO_BUILD_LOG, std::string>;
/// The bytes of its program-scope variables.
using variables_size = query<CPUDEV_PROGRAM_INFO_VARIABLES_SIZE, std::uint64_t>;
/// Whether loading it ran an initializer, as for C++ constructors.
using has_initializer = query<CPUDEV_PROGRAM_INFO_HAS_INITIALIZER, bool>;

} // namespace program_info

/// The tags of build::get_info().
namespace build_info {

/// A query about a build.
template <std::uint32_t Id, class Result, class Conversion = detail::as_is>
using query = descriptor<build, Id, Result, Conversion>;

/// Success, or the error in the options or the source.
using status = query<CPUDEV_BUILD_INFO_STATUS, cpudev::status>;
/// The compiler's errors, warnings and remarks.
using log = query<CPUDEV_BUILD_INFO_LOG, std::string>;
/// The kernel library or the object, which may be stored. Empty after a failure.
using output = query<CPUDEV_BUILD_INFO_OUTPUT, std::vector<std::byte>>;
/// Whether it came from the cache.
using is_cached = query<CPUDEV_BUILD_INFO_IS_CACHED, bool>;
/// The references held by its handle.
using reference_count = query<CPUDEV_BUILD_INFO_REFERENCE_COUNT, std::uint32_t>;

} // namespace build_info

/// The tags of kernel::get_info().
namespace kernel_info {

/// A query about a kernel.
template <std::uint32_t Id, class Result, class Conversion = detail::as_is>
using query = descriptor<kernel, Id, Result, Conversion>;

/// Its name.
using name = query<CPUDEV_KERNEL_INFO_NAME, std::string>;
/// How many parameters it has.
using num_parameters = query<CPUDEV_KERNEL_INFO_NUM_PARAMETERS, std::uint32_t>;
/// The bytes of packed arguments.
using argument_size = query<CPUDEV_KERNEL_INFO_ARGUMENT_SIZE, std::uint32_t>;
/// The only group size that works, the fastest axis last; all zero if any will do.
template <int Rank = 3>
using required_group_size =
    query<CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE, range<Rank>, detail::axes<std::uint64_t>>;
/// The bytes of local memory that a group needs, without local arguments.
using local_memory_size = query<CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE, std::uint64_t>;
/// The bytes of stack that a call needs, or zero.
using stack_size = query<CPUDEV_KERNEL_INFO_STACK_SIZE, std::uint64_t>;
/// Free text from the source language.
using attributes = query<CPUDEV_KERNEL_INFO_ATTRIBUTES, std::string>;
/// The references held by its handle.
using reference_count = query<CPUDEV_KERNEL_INFO_REFERENCE_COUNT, std::uint32_t>;
/// The bytes that each work-item keeps across barriers, or zero.
using item_memory_size = query<CPUDEV_KERNEL_INFO_ITEM_MEMORY_SIZE, std::uint64_t>;
/// The most work-items in its groups.
using max_group_size = query<CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE, std::uint64_t>;
/// The work-items of a whole sub-group, or zero if it has none.
using sub_group_size = query<CPUDEV_KERNEL_INFO_SUB_GROUP_SIZE, std::uint32_t>;
/// The sub-group size that its source asks for, or zero.
using required_sub_group_size = query<CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_SIZE, std::uint32_t>;
/// The checks in its code, as `CPUDEV_CHECKS_` flags. Since 1.1.
using checks = query<CPUDEV_KERNEL_INFO_CHECKS, std::uint32_t>;
/// The sub-groups that a whole group must have, or zero.
using required_sub_group_count = query<CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_COUNT, std::uint64_t>;

} // namespace kernel_info

/// The tags of kernel::get_parameter_info().
namespace parameter_info {

/// A query about a parameter.
template <std::uint32_t Id, class Result, class Conversion = detail::as_is>
using query = descriptor<detail::parameter, Id, Result, Conversion>;

/// Its name, or empty.
using name = query<CPUDEV_PARAMETER_INFO_NAME, std::string>;
/// Its type as the source spells it, or empty.
using type_name = query<CPUDEV_PARAMETER_INFO_TYPE_NAME, std::string>;
/// How it is passed.
using kind = query<CPUDEV_PARAMETER_INFO_KIND, parameter_kind>;
/// The offset of its slot within the packed arguments.
using offset = query<CPUDEV_PARAMETER_INFO_OFFSET, std::uint32_t>;
/// The bytes in its slot.
using size = query<CPUDEV_PARAMETER_INFO_SIZE, std::uint32_t>;
/// The type of its value, or of what it points to.
using scalar = query<CPUDEV_PARAMETER_INFO_SCALAR, scalar_type>;
/// The scalars in its type: 4 in `float4`.
using lanes = query<CPUDEV_PARAMETER_INFO_LANES, std::uint32_t>;
/// Its address space.
using address_space = query<CPUDEV_PARAMETER_INFO_ADDRESS_SPACE, cpudev::address_space>;
/// Its qualifiers, if it is a pointer.
using qualifiers =
    query<CPUDEV_PARAMETER_INFO_QUALIFIERS, std::vector<qualifier>, detail::each_bit>;
/// The bytes in each element that it points to; zero if unknown, or if it is a value.
using element_size = query<CPUDEV_PARAMETER_INFO_ELEMENT_SIZE, std::uint64_t>;

} // namespace parameter_info

/// The tags of get_memory_info().
namespace memory_info {

/// A query about an allocation.
template <std::uint32_t Id, class Result, class Conversion = detail::as_is>
using query = descriptor<detail::allocation, Id, Result, Conversion>;

/// Its first byte.
using base = query<CPUDEV_MEMORY_INFO_BASE, void *>;
/// The bytes that were asked for.
using size = query<CPUDEV_MEMORY_INFO_SIZE, std::size_t>;
/// The device that it was made for.
using device = query<CPUDEV_MEMORY_INFO_DEVICE, cpudev::device>;
/// The alignment that it was given, which may be more than was asked for.
using alignment = query<CPUDEV_MEMORY_INFO_ALIGNMENT, std::size_t>;
/// The flags that were asked for.
using flags = query<CPUDEV_MEMORY_INFO_FLAGS, std::vector<memory_flag>, detail::each_bit>;
/// The placement that was asked for.
using placement = query<CPUDEV_MEMORY_INFO_PLACEMENT, memory_placement>;
/// The numbers of the nodes that it is placed on; empty by default.
using numa_nodes = query<CPUDEV_MEMORY_INFO_NUMA_NODES, std::vector<std::uint32_t>>;
/// The size of its reserved pages, or 0.
using reserved_page_size = query<CPUDEV_MEMORY_INFO_RESERVED_PAGE_SIZE, std::size_t>;

} // namespace memory_info

CPUDEV_END_NAMESPACE

#endif
