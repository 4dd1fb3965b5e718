// Answers the calls of a checked kernel during one run of a launch, and reports what they show.
#pragma once

#include "check/barriers.hpp"
#include "check/findings.hpp"
#include "check/objects.hpp"
#include "support/outcome.hpp"

namespace cpudev::check {

struct CheckedLaunch {
  std::string_view kernel;
  target::Checks checks;
  cpudev_kernel_fn entry;
  /// Zero if the kernel has no sub-groups.
  std::uint32_t sub_group_size;
  /// The bytes of local and of item memory that a call has.
  std::uint32_t local_size;
  std::uint32_t items_size;
  std::vector<Argument> arguments;
};

class Checker : target::CheckServices {
public:
  /// Gives `state` the services of the checks. It must outlast the checker.
  Checker(CheckedLaunch launch, cpudev_kernel_state &state);
  ~Checker();

  /// Whether one call of run_in_turn() must run the whole launch, in place of the kernel's entry.
  bool is_serial() const noexcept { return (checks_ & target::serial_checks) != 0; }
  static std::int32_t run_in_turn(const cpudev_kernel_state *state, std::uint64_t first,
                                  std::uint64_t end);

  /// Delivers the reports. The first of them takes the place of the launch's own outcome.
  Outcome finish(Outcome outcome) const;

private:
  /// The state of the serial checks, and their most frequent work.
  struct Serial;

  /// A member function as a service. No exception may pass through a kernel.
  template <auto member> struct Service;

  static Checker &of(Self self) noexcept;

  Object on_argument(std::uint64_t number) { return objects_.argument(number); }
  Object on_find(std::uint64_t address) { return objects_.find(address); }
  void on_refuse_access(Site site, std::uint64_t item, Object object, std::uint64_t offset,
                        std::uint64_t size);
  void on_refuse_pixel(Site site, std::uint64_t item, std::uint64_t parameter, std::int64_t x,
                       std::int64_t y, std::int64_t z);
  void on_access(Site site, std::uint64_t index, Object object, std::uint64_t offset,
                 std::uint64_t address, std::uint64_t size, std::uint64_t value);
  void on_fence(std::uint64_t index);
  std::uint64_t on_depart(Site site, std::uint64_t index);
  std::uint64_t on_load_shadow(Site site, std::uint64_t index, Object object, std::uint64_t offset,
                               std::uint64_t address, std::uint64_t size);
  std::uint64_t on_store_shadow(std::uint64_t address, std::uint64_t size, std::uint64_t shadow);
  void on_copy_shadow(std::uint64_t to, std::uint64_t from, std::uint64_t size);
  void on_fill_shadow(std::uint64_t address, std::uint64_t size, std::uint64_t byte);
  void on_use_undefined(Site site, std::uint64_t index, Site origin);
  void on_store_undefined(std::uint64_t address, std::uint64_t size, std::uint64_t index,
                          Site origin);

  void add_access(Site site, std::uint32_t index, Object object, std::uint64_t offset,
                  std::uint64_t address, std::uint64_t size, std::uint64_t value);
  void close_barrier(Site site, std::uint32_t index);
  void report_divergence(const Barriers::Meeting &meeting);

  std::string_view kernel_;
  target::Checks checks_;
  cpudev_kernel_fn entry_;
  cpudev_kernel_services services_;
  Grid grid_;
  Objects objects_;
  Findings findings_;
  std::unique_ptr<Serial> serial_;
  std::atomic<bool> is_out_of_memory_{false};
};

} // namespace cpudev::check
