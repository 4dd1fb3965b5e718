#include "device/device.hpp"

#include "device/partition.hpp"

namespace cpudev::device {
namespace {

Ref<const os::CpuMask> mask_of(std::span<const std::uint32_t> cpus) {
  return Ref<const os::CpuMask>::make(cpus);
}

} // namespace

constinit Root root;

Locality::Locality(host::Topology cpus)
    : topology(std::move(cpus)), cpuset(os::make_bitmap(topology.cpu_numbers)),
      splitting_domains(domains_that_split(topology)) {}

Device::Device(const host::Machine &machine, std::uint32_t spin_us)
    : team_{machine.launch_threads, spin_us * 1000,
            machine.needs_binding ? mask_of(machine.cpu_numbers) : Ref<const os::CpuMask>()},
      machine_(machine), locality_(Ref<const os::Lazy<Locality>>::make()),
      compute_units_(machine.compute_units) {}

Device::Device(const Device &parent, const host::CpuPositions &cpus, Request request)
    : team_(parent.team_), machine_(parent.machine_),
      locality_(Ref<const os::Lazy<Locality>>::make(Locality(parent.topology().subset(cpus)))),
      compute_units_(parent.compute_units_), parent_(handle_id(parent)),
      request_(std::move(request)) {
  compute_units_.lower_to(cpus.size(), CPUDEV_THREAD_LIMIT_PARTITION, "The sub-device has ",
                          cpus.size(), " of its parent's ", parent.topology().cpus.size(),
                          " CPUs.");
  team_.threads = std::min(team_.threads, compute_units_.count);
  if (machine_.is_this_system) {
    team_.cpus = mask_of(topology().cpu_numbers);
  }
}

Device::Device(const Device &parent, const cpudev_device_options &caps)
    : team_(parent.team_), machine_(parent.machine_), locality_(parent.locality_),
      compute_units_(parent.compute_units_), parent_(handle_id(parent)) {
  apply(caps);
}

Device::Device(const Device &parent, const host::CpuPositions &cpus,
               const cpudev_device_options &caps)
    : Device(parent, cpus, Request{}) {
  apply(caps);
}

Device::Device(const Device &parent, std::uint64_t max_range)
    : Device(parent, cpudev_device_options{}) {
  team_.max_range = std::min(team_.max_range, max_range);
}

void Device::apply(const cpudev_device_options &caps) {
  team_ = team_.capped(caps.max_threads, caps.spin_us);
  if (caps.max_threads != 0) {
    compute_units_.lower_to(caps.max_threads, CPUDEV_THREAD_LIMIT_MAX_THREADS,
                            "The program set max_threads to ", caps.max_threads, '.');
  }
}

std::span<const cpudev_partition_property> Device::request() const noexcept {
  return request_ ? *request_ : std::span<const cpudev_partition_property>{};
}

std::uint32_t Device::cache_line_size() const {
  return topology().line_size != 0 ? topology().line_size : machine_.fallback_line_size;
}

std::uint32_t Device::max_mhz() const {
  return topology().max_mhz != 0 ? topology().max_mhz : machine_.layout().fallback_mhz;
}

} // namespace cpudev::device
