#include "check/journal.hpp"

#include "os/file_system.hpp"
#include "os/fork_guard.hpp"
#include "os/mutex.hpp"

#include <cstdio>
#include <map>
#include <set>

namespace cpudev::check {
namespace {

struct Repeats {
  std::uint64_t times = 0;
  std::uint64_t launches = 0;
};

struct Journal {
  /// By Report::place().
  std::map<std::string, Repeats> places;
  std::set<std::string, std::less<>> unchecked_kernels;
  std::uint32_t epoch = os::process_epoch();
};

constinit std::atomic<const host::CheckSettings *> chosen_settings{nullptr};
constinit os::Mutex journal_mutex;
/// Made at the first need and never destroyed, since launches may outlast the process's exit.
constinit std::atomic<Journal *> the_journal{nullptr};

/// The caller holds the mutex. A forked child starts afresh.
Journal &journal() {
  if (the_journal == nullptr || the_journal.load()->epoch != os::process_epoch()) {
    delete the_journal.exchange(new Journal);
  }
  return *the_journal;
}

void show(const std::string &text) noexcept {
  std::fprintf(stderr, "libcpudev: %s\n", text.c_str());
}

[[gnu::destructor]] void sum_up_repeats() noexcept try {
  if (the_journal == nullptr) {
    return;
  }
  const os::ForkSafeLock lock(journal_mutex);
  for (const auto &[place, repeats] : journal().places) {
    if (repeats.launches > 1) {
      show(concat(place.substr(0, place.find('\n')), ": ", repeats.times, " times in ",
                  repeats.launches, " launches"));
    }
  }
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): each place was shown already
}

} // namespace

void use_settings(const host::CheckSettings &chosen) noexcept { chosen_settings = &chosen; }

const host::CheckSettings *settings() noexcept { return chosen_settings; }

void deliver(const Report &report) {
  const os::ForkSafeLock lock(journal_mutex);
  Repeats &repeats = journal().places[report.place()];
  repeats.times += report.count;
  if (++repeats.launches == 1) {
    show(report.text());
  }
  if (const std::string &log = settings()->log; !log.empty()) {
    try {
      os::append_to_file(log, report.json() + '\n');
    } catch (const Error &error) {
      show(concat("CPUDEV_CHECK_LOG: ", error.what()));
    }
  }
}

void note_unchecked(std::string_view kernel) noexcept try {
  const os::ForkSafeLock lock(journal_mutex);
  if (settings()->checks != 0 && journal().unchecked_kernels.emplace(kernel).second) {
    show(concat("kernel '", kernel, "' runs unchecked, since cpudev-cc cannot rebuild it"));
  }
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the launch is unharmed
}

} // namespace cpudev::check
