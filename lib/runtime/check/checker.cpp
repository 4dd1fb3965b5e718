#include "check/checker.hpp"

#include "check/journal.hpp"
#include "check/origins.hpp"
#include "check/races.hpp"
#include "check/shadows.hpp"
#include "support/address.hpp"

namespace cpudev::check {
namespace {

using target::CheckSite;

constexpr std::uint64_t both_fences = 3;

bool has(const CheckSite *site, std::uint32_t flags) noexcept { return (site->flags & flags) != 0; }

std::string action_of(const CheckSite *site) {
  return concat(has(site, CheckSite::is_atomic) ? "atomic " : "",
                has(site, CheckSite::writes) ? "write" : "read");
}

std::string action_of(const CheckSite *site, std::uint64_t size) {
  return concat(action_of(site), " of ", size, size == 1 ? " byte" : " bytes");
}

std::string barrier_at(const CheckSite *site) {
  const std::string_view name = SiteTexts(*site).name;
  return name.empty() ? has(site, CheckSite::is_collective) ? "collective" : "barrier"
                      : std::string(name);
}

const char *use_at(const CheckSite *site) noexcept {
  constexpr std::pair<std::uint32_t, const char *> uses[]{
      {CheckSite::decides_branch, "used to decide a branch"},
      {CheckSite::forms_address, "used in an address"},
      {CheckSite::is_printed, "printed"},
      {CheckSite::is_collective, "given to a collective"},
      {CheckSite::accesses_image, "written to an image"}};
  for (const auto &[flag, words] : uses) {
    if (has(site, flag)) {
      return words;
    }
  }
  return "stored to global memory";
}

/// UBSan's test of a function's type reads the bytes before it, which a kernel library need not
/// map.
#if __has_cpp_attribute(clang::no_sanitize)
[[clang::no_sanitize("function")]]
#endif
std::int32_t run_one_group(cpudev_kernel_fn entry, const cpudev_kernel_state *state,
                           std::uint64_t group) {
  return entry(state, group, group + 1);
}

} // namespace

/// It is the kernel's services too, so that a call reaches it without following a pointer. Most of
/// the time of a short call goes to loads that wait for each other.
struct Checker::Serial : cpudev_kernel_services {
  Serial(const cpudev_kernel_services &services, std::uint32_t items, std::uint32_t sub_group_size)
      : cpudev_kernel_services(services), ordering(items, sub_group_size),
        races(ordering, settings()->reports_equal_stores), barriers(sub_group_size),
        origins(items) {}

  static Serial &of(Self self) noexcept {
    return const_cast<Serial &>(static_cast<const Serial &>(*self));
  }

  static void arrive(Self self, Site site, std::uint64_t index,
                     std::uint64_t fence_flags) noexcept {
    of(self).barriers.arrive(site, static_cast<std::uint32_t>(index),
                             has(site, CheckSite::is_collective) ? both_fences : fence_flags);
  }

  // Each of these does all the work of its service in the usual case, whose result is zero, or
  // returns false.

  /// With a constant size and space, little is left of try_add().
  template <Space space>
  [[gnu::always_inline]] bool try_access(Site site, std::uint64_t index, Object /*object*/,
                                         std::uint64_t /*offset*/, std::uint64_t address,
                                         std::uint64_t size, std::uint64_t value) noexcept {
    if (size != 4 || memory.is_local(address) != (space == Space::local)) {
      return false;
    }
    return (space == Space::global && memory.is_private(address)) ||
           races.try_add(site, static_cast<std::uint32_t>(index), space, address, 4, value);
  }

  bool try_depart(Site /*site*/, std::uint64_t index) const noexcept {
    const auto item = static_cast<std::uint32_t>(index);
    return !barriers.is_waiting(item) && !barriers.has_diverged(item);
  }

  [[gnu::always_inline]] bool try_load_shadow(Site /*site*/, std::uint64_t /*index*/,
                                              Object /*object*/, std::uint64_t /*offset*/,
                                              std::uint64_t address,
                                              std::uint64_t size) const noexcept {
    return shadows.is_plainly_defined(address, size);
  }

  bool try_store_shadow(std::uint64_t address, std::uint64_t size, std::uint64_t shadow) noexcept {
    return shadows.try_store_local(address, size, shadow);
  }

  CallMemory memory;
  std::uint64_t group = 0;
  bool has_diverged = false;
  /// Puts the findings in the order in which they were made.
  std::uint64_t findings = 0;
  Ordering ordering;
  Races races;
  Barriers barriers;
  Shadows shadows;
  Origins origins;
};

Checker &Checker::of(Self self) noexcept {
  return const_cast<Checker &>(
      static_cast<const Checker &>(*static_cast<const CheckServices *>(self->checks)));
}

template <class Result, class... Parameters, Result (Checker::*member)(Parameters...)>
struct Checker::Service<member> {
  /// Each shortcut gets a function of its own, which then saves few registers.
  template <auto shortcut, auto... others>
  [[gnu::noinline]] static Result call_unless(Self self, Parameters... arguments) noexcept {
    if ((Serial::of(self).*shortcut)(arguments...)) [[likely]] {
      return Result();
    }
    if constexpr (sizeof...(others) != 0) {
      return call_unless<others...>(self, arguments...);
    } else {
      return call(self, arguments...);
    }
  }

  [[gnu::noinline]] static Result call(Self self, Parameters... arguments) noexcept {
    Checker &checker = of(self);
    try {
      return (checker.*member)(arguments...);
    } catch (const std::exception &) {
      checker.is_out_of_memory_ = true;
      if constexpr (std::is_same_v<Result, Object>) {
        return checker.objects_.argument(UINT64_MAX);
      } else {
        return Result();
      }
    }
  }
};

Checker::Checker(CheckedLaunch launch, cpudev_kernel_state &state)
    : CheckServices{Service<&Checker::on_argument>::call,
                    Service<&Checker::on_find>::call,
                    Service<&Checker::on_refuse_access>::call,
                    Service<&Checker::on_refuse_pixel>::call,
                    Service<&Checker::on_access>::call_unless<&Serial::try_access<Space::local>,
                                                              &Serial::try_access<Space::global>>,
                    Service<&Checker::on_fence>::call,
                    Serial::arrive,
                    Service<&Checker::on_depart>::call_unless<&Serial::try_depart>,
                    Service<&Checker::on_load_shadow>::call_unless<&Serial::try_load_shadow>,
                    Service<&Checker::on_store_shadow>::call_unless<&Serial::try_store_shadow>,
                    Service<&Checker::on_copy_shadow>::call,
                    Service<&Checker::on_fill_shadow>::call,
                    Service<&Checker::on_use_undefined>::call,
                    Service<&Checker::on_store_undefined>::call},
      kernel_(launch.kernel), checks_(launch.checks), entry_(launch.entry),
      services_(*state.services), grid_(state), objects_(std::move(launch.arguments)) {
  services_.checks = static_cast<const CheckServices *>(this);
  state.services = &services_;
  if (is_serial()) {
    serial_ = std::make_unique<Serial>(services_, grid_.items_per_group(),
                                       std::max(launch.sub_group_size, 1U));
    serial_->memory.local_size = launch.local_size;
    serial_->memory.items_size = launch.items_size;
    state.services = serial_.get();
  }
}

Checker::~Checker() = default;

[[gnu::noinline]] std::int32_t Checker::run_in_turn(const cpudev_kernel_state *state,
                                                    std::uint64_t first, std::uint64_t end) {
  const Checker &checker = of(state->services);
  Serial &serial = *checker.serial_;
  serial.memory.local = address_of(state->local_memory);
  serial.memory.items = address_of(state->item_memory);
  serial.memory.stack_top = address_of(__builtin_frame_address(0));
  for (serial.group = first;
       serial.group < end && cpudev_cancelled(state) == 0 && !checker.is_out_of_memory_;
       ++serial.group) {
    serial.ordering.start_group();
    serial.barriers.start_group(checker.grid_.items_in(serial.group));
    if ((checker.checks_ & target::check_uninit) != 0) {
      serial.shadows.start_group(serial.memory);
      serial.origins.forget(0, UINT64_MAX);
    }
    serial.has_diverged = false;
    const std::int32_t result = run_one_group(checker.entry_, state, serial.group);
    // A group that diverged has failed, but the others may have more to show.
    if (result != 0 && !serial.has_diverged) {
      return result;
    }
  }
  return 0;
}

Outcome Checker::finish(Outcome outcome) const {
  const std::vector<Report> reports = findings_.reports(kernel_, grid_.rank());
  std::ranges::for_each(reports, deliver);
  if (is_out_of_memory_) {
    throw std::bad_alloc();
  }
  return reports.empty() ? std::move(outcome)
                         : Outcome::failure(CPUDEV_ERROR_KERNEL_FAILED, reports.front().text());
}

void Checker::on_refuse_access(Site site, std::uint64_t item, Object object, std::uint64_t offset,
                               std::uint64_t size) {
  const std::string_view problem = fault_of(*object, has(site, CheckSite::writes), offset, size);
  findings_.add(site, problem, serial_ ? serial_->findings++ : item, [&] {
    return Report{.check = target::check_bounds,
                  .problem = problem,
                  .event = {action_of(site, size), site, grid_.item(item)},
                  .subject = objects_.describe(object, offset)};
  });
}

void Checker::on_refuse_pixel(Site site, std::uint64_t item, std::uint64_t parameter,
                              std::int64_t x, std::int64_t y, std::int64_t z) {
  const std::string_view problem =
      has(site, CheckSite::writes) ? "out-of-bounds write" : "out-of-bounds read";
  findings_.add(site, problem, serial_ ? serial_->findings++ : item, [&] {
    return Report{.check = target::check_bounds,
                  .problem = problem,
                  .event = {concat(action_of(site), " of a pixel"), site, grid_.item(item)},
                  .subject = objects_.describe_pixel(parameter, {x, y, z})};
  });
}

[[gnu::always_inline]] inline void Checker::on_access(Site site, std::uint64_t index, Object object,
                                                      std::uint64_t offset, std::uint64_t address,
                                                      std::uint64_t size, std::uint64_t value) {
  Serial &serial = *serial_;
  if (serial.memory.is_private(address)) {
    return;
  }
  const Space space = serial.memory.is_local(address) ? Space::local : Space::global;
  const auto item = static_cast<std::uint32_t>(index);
  if (!serial.races.try_add(site, item, space, address, size, value)) {
    add_access(site, item, object, offset, address, size, value);
  }
}

[[gnu::noinline]] void Checker::add_access(Site site, std::uint32_t index, Object object,
                                           std::uint64_t offset, std::uint64_t address,
                                           std::uint64_t size, std::uint64_t value) {
  Serial &serial = *serial_;
  const Space space = serial.memory.is_local(address) ? Space::local : Space::global;
  const Access other = serial.races.add(site, index, space, address, size, value);
  if (!other) [[likely]] {
    return;
  }
  const std::string_view problem =
      space == Space::local ? "data race on local memory" : "data race on global memory";
  const Site other_site = serial.races.site_of(other);
  const auto make = [&] {
    return Report{target::check_races,
                  problem,
                  {action_of(site, size), site, grid_.item(serial.group, index)},
                  Event{concat("unordered ", action_of(other_site)), other_site,
                        grid_.item(serial.ordering.group_of(other), other.index())},
                  objects_.describe(object, offset)};
  };
  findings_.add(site, problem, serial.findings++, make, other_site);
}

void Checker::on_fence(std::uint64_t index) {
  serial_->ordering.fence(static_cast<std::uint32_t>(index));
}

std::uint64_t Checker::on_depart(Site site, std::uint64_t index) {
  const Barriers &barriers = serial_->barriers;
  const auto item = static_cast<std::uint32_t>(index);
  if (barriers.is_waiting(item)) {
    close_barrier(site, item);
  }
  return barriers.has_diverged(item) && (checks_ & target::check_barriers) != 0 &&
                 !has(site, CheckSite::of_sub_group)
             ? 1
             : 0;
}

void Checker::close_barrier(Site site, std::uint32_t index) {
  Serial &serial = *serial_;
  const bool is_of_sub_group = has(site, CheckSite::of_sub_group);
  const Barriers::Meeting meeting = serial.barriers.close(index);
  is_of_sub_group ? serial.ordering.sub_group_barrier(index, meeting.fence_flags)
                  : serial.ordering.group_barrier(meeting.fence_flags);
  if ((checks_ & target::check_barriers) != 0 && meeting.is_divergent()) {
    serial.has_diverged |= !is_of_sub_group;
    report_divergence(meeting);
  }
}

void Checker::report_divergence(const Barriers::Meeting &meeting) {
  const Site site = meeting.site;
  const std::string_view problem =
      has(site, CheckSite::is_collective) ? "divergent collective" : "divergent barrier";
  findings_.add(site, problem, serial_->findings++, [&] {
    const Site elsewhere = meeting.absent_site;
    return Report{
        target::check_barriers,
        problem,
        {concat(barrier_at(site), " reached by ", meeting.arrived, " of ", meeting.expected,
                " in the ", has(site, CheckSite::of_sub_group) ? "sub-group" : "work-group"),
         site, grid_.item(serial_->group, meeting.index)},
        Event{elsewhere != nullptr ? concat("another ", barrier_at(elsewhere), " reached instead")
                                   : "not reached",
              elsewhere, grid_.item(serial_->group, meeting.absent_index)}};
  });
}

std::uint64_t Checker::on_load_shadow(Site site, std::uint64_t index, Object object,
                                      std::uint64_t offset, std::uint64_t address,
                                      std::uint64_t size) {
  const std::uint64_t shadow = serial_->shadows.load(address, size);
  if (shadow != 0) [[unlikely]] {
    serial_->origins.load({site, static_cast<std::uint32_t>(index), object, offset, size}, address);
  }
  return shadow;
}

std::uint64_t Checker::on_store_shadow(std::uint64_t address, std::uint64_t size,
                                       std::uint64_t shadow) {
  return serial_->shadows.store(address, size, shadow) ? 1 : 0;
}

void Checker::on_copy_shadow(std::uint64_t to, std::uint64_t from, std::uint64_t size) {
  serial_->shadows.copy(to, from, size);
  serial_->origins.forget(to, size);
}

void Checker::on_fill_shadow(std::uint64_t address, std::uint64_t size, std::uint64_t byte) {
  serial_->shadows.fill(address, size, static_cast<std::uint8_t>(byte));
  serial_->origins.forget(address, size);
}

void Checker::on_use_undefined(Site site, std::uint64_t index, Site origin) {
  const std::string_view problem = "use of an undefined value";
  findings_.add(site, problem, serial_->findings++, [&] {
    Report report{
        target::check_uninit, problem, {use_at(site), site, grid_.item(serial_->group, index)}};
    if (origin == nullptr) {
      return report;
    }
    const ValueOrigin first = serial_->origins.trace(origin, static_cast<std::uint32_t>(index));
    report.other =
        Event{"read before any write", first.site, grid_.item(serial_->group, first.index)};
    if (has(first.site, CheckSite::declares)) {
      report.other->action = "declared without a value";
      report.subject =
          Subject{"private variable", std::string(SiteTexts(*first.site).name), {}, {}};
    } else if (first.object != nullptr) {
      report.other->action = concat(action_of(first.site, first.size), " before any write");
      report.subject = objects_.describe(first.object, first.offset);
    }
    return report;
  });
}

void Checker::on_store_undefined(std::uint64_t address, std::uint64_t size, std::uint64_t index,
                                 Site origin) {
  if (origin != nullptr) {
    Origins &origins = serial_->origins;
    origins.store(origins.trace(origin, static_cast<std::uint32_t>(index)), address, size);
  }
}

} // namespace cpudev::check
