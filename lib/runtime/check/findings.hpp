// The reports of one launch, one for each place. Any thread may add to them.
#pragma once

#include "check/report.hpp"
#include "os/mutex.hpp"

#include <array>
#include <map>
#include <mutex>
#include <vector>

namespace cpudev::check {

class Findings {
public:
  /// Counts an occurrence. Of those at one site, the one with the lowest `order` is reported, so
  /// that the result does not depend on timing. `make` gives its Report. A race counts apart
  /// for each `other` site.
  template <class Make>
  void add(const target::CheckSite *site, std::string_view problem, std::uint64_t order, Make make,
           const target::CheckSite *other = nullptr) {
    const std::lock_guard lock(mutex_);
    const Key key{site, other, &problem.front()};
    auto found = by_site_.find(key);
    if (found == by_site_.end()) {
      found = by_site_.emplace(key, Finding{make(), order, 0}).first;
    } else if (order < found->second.order) {
      found->second = {make(), order, found->second.count};
    }
    ++found->second.count;
  }

  /// Causes come before their likely effects, and the sites of one line are joined. Call it when
  /// the launch has ended.
  std::vector<Report> reports(std::string_view kernel, std::uint32_t rank) const;

private:
  using Key = std::array<const void *, 3>;

  struct Finding {
    Report report;
    std::uint64_t order;
    std::uint64_t count;
  };

  os::Mutex mutex_;
  std::map<Key, Finding> by_site_;
};

} // namespace cpudev::check
