#include "summary.hpp"

#include "format.hpp"
#include "output.hpp"
#include "picture.hpp"

#include <algorithm>

namespace cli {
namespace {

constexpr std::size_t label_width = 10;
constexpr std::size_t list_width = 24;

void row(std::string_view label, const std::string &text) {
  if (!text.empty()) {
    print_row(label, label_width, text);
  }
}

/// Empty for zero, which stands for what is unknown.
std::string known_count(const Device &device, cpudev_device_info query, std::string_view noun) {
  const std::uint32_t count = device.number(query);
  return count != 0 ? counted(count, noun) : "";
}

std::string known_bytes(const Device &device, cpudev_device_info query, std::string_view suffix) {
  const auto bytes = device.number<std::uint64_t>(query);
  return bytes != 0 ? fmt::format("{}{}", format_bytes(bytes), suffix) : "";
}

std::string cpu_list(const Device &device) {
  return format_ranges(device.list<std::uint32_t>(CPUDEV_DEVICE_INFO_CPU_SET), list_width);
}

std::string node_list(const std::vector<cpudev_numa_node> &nodes) {
  std::vector<std::uint32_t> numbers(nodes.size());
  std::ranges::transform(nodes, numbers.begin(), &cpudev_numa_node::os_index);
  return nodes.empty()
             ? ""
             : (nodes.size() == 1 ? "node " : "nodes ") + format_ranges(numbers, list_width);
}

std::string design(const Device &device) {
  const std::uint32_t mhz = device.number(CPUDEV_DEVICE_INFO_MAX_CLOCK_FREQUENCY);
  return join({device.text(CPUDEV_DEVICE_INFO_VENDOR),
               device.text(CPUDEV_DEVICE_INFO_MICROARCHITECTURE),
               mhz != 0 ? format_frequency(mhz) : ""});
}

std::string target(const Device &device) {
  const std::uint32_t floats = device.number(CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT);
  return join({device.text(CPUDEV_DEVICE_INFO_TARGET),
               floats > 1 ? fmt::format("{}-bit vectors", floats * 32) : ""});
}

std::string topology(const Device &device) {
  return fmt::format("{} ({})",
                     join({known_count(device, CPUDEV_DEVICE_INFO_NUM_PACKAGES, "package"),
                           known_count(device, CPUDEV_DEVICE_INFO_NUM_CORES, "core"),
                           known_count(device, CPUDEV_DEVICE_INFO_NUM_HW_THREADS, "CPU")}),
                     cpu_list(device));
}

std::string memory(const Device &device) {
  std::vector<std::string> pages{
      format_bytes(device.number<std::size_t>(CPUDEV_DEVICE_INFO_PAGE_SIZE))};
  for (const std::uint64_t size : device.list<std::uint64_t>(CPUDEV_DEVICE_INFO_HUGE_PAGE_SIZES)) {
    pages.push_back(format_bytes(size));
  }
  return join({join({known_bytes(device, CPUDEV_DEVICE_INFO_GLOBAL_MEM_SIZE, ""),
                     known_bytes(device, CPUDEV_DEVICE_INFO_GLOBAL_MEM_FREE, " free")}),
               "pages of " + join(pages)},
              "; ");
}

/// Empty where there is only one node.
std::string numa(const Device &device) {
  const auto nodes = device.list<cpudev_numa_node>(CPUDEV_DEVICE_INFO_NUMA_NODES);
  if (nodes.size() < 2) {
    return "";
  }
  const auto [smallest, largest] = std::ranges::minmax(nodes, {}, &cpudev_numa_node::size);
  if (largest.size == 0) {
    return node_list(nodes);
  }
  const std::string least = format_bytes(smallest.size);
  const std::string most = format_bytes(largest.size);
  return fmt::format("{}, of {} each", node_list(nodes),
                     least == most ? most : least + " to " + most);
}

std::string cgroup(const Device &device) {
  const auto quota = device.list<std::uint64_t>(CPUDEV_DEVICE_INFO_CGROUP_CPU_QUOTA);
  const std::string memory_limit = known_bytes(device, CPUDEV_DEVICE_INFO_CGROUP_MEMORY_LIMIT, "");
  return join({quota.size() == 2 && quota[1] != 0
                   ? fmt::format("a quota of {:.4g} CPUs",
                                 static_cast<double>(quota[0]) / static_cast<double>(quota[1]))
                   : "no CPU quota",
               memory_limit.empty() ? "no memory limit" : "a memory limit of " + memory_limit});
}

std::string inputs(const Device &device) {
  if (device.number(CPUDEV_DEVICE_INFO_COMPILER_AVAILABLE) == 0) {
    return "nothing; install cpudev-cc, and llvm-spirv-19 for SPIR-V and SYCL";
  }
  return device.text(CPUDEV_DEVICE_INFO_IL_VERSION).empty()
             ? "OpenCL C; for SPIR-V and SYCL, install llvm-spirv-19"
             : "OpenCL C, SPIR-V";
}

std::string part_line(const Device &part) {
  return fmt::format("CPUs {}: {}", cpu_list(part),
                     join({known_count(part, CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS, "thread"),
                           known_count(part, CPUDEV_DEVICE_INFO_NUM_CORES, "core"),
                           known_bytes(part, CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE, " cache"),
                           node_list(part.list<cpudev_numa_node>(CPUDEV_DEVICE_INFO_NUMA_NODES))}));
}

} // namespace

void print_summary(const Device &device, const std::vector<Device> &parts) {
  const std::string name = printable(device.text(CPUDEV_DEVICE_INFO_NAME));
  print("{}\n", styled(Style::strong, name.empty() ? "Unnamed CPU" : name));
  if (device.number(CPUDEV_DEVICE_INFO_IS_THIS_SYSTEM) == 0) {
    print("{}\n",
          styled(Style::warning,
                 "A machine that hwloc describes. Its target and features are this host's."));
  }
  row("Design", design(device));
  row("Target", target(device));
  row("Features", device.text(CPUDEV_DEVICE_INFO_ISA_FEATURES));
  row("Topology", topology(device));
  print_picture(device, label_width);
  row("Memory", memory(device));
  row("NUMA", numa(device));
  row("Cgroup", cgroup(device));
  row("Builds", inputs(device));
  row("Threads",
      fmt::format("{} for a launch. {}", device.number(CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS),
                  device.text(CPUDEV_DEVICE_INFO_COMPUTE_UNITS_REASON)));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    write(i == 0 ? "\n" : "");
    row(fmt::format("Part {}", i), part_line(parts[i]));
  }
}

} // namespace cli
