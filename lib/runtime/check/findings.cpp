#include "check/findings.hpp"

#include <tuple>

namespace cpudev::check {

std::vector<Report> Findings::reports(std::string_view kernel, std::uint32_t rank) const {
  std::vector<const Finding *> sorted;
  sorted.reserve(by_site_.size());
  for (const auto &[key, finding] : by_site_) {
    sorted.push_back(&finding);
  }
  std::ranges::sort(sorted, {}, [](const Finding *finding) {
    constexpr std::array causes_first{target::check_bounds, target::check_barriers,
                                      target::check_races, target::check_uninit};
    const Report &report = finding->report;
    return std::tuple(std::ranges::find(causes_first, report.check) - causes_first.begin(),
                      finding->order, report.event.site->line, report.event.site);
  });
  std::vector<Report> joined;
  std::map<std::string, std::size_t> places;
  for (const Finding *finding : sorted) {
    Report report = finding->report;
    report.kernel = kernel;
    report.rank = rank;
    report.count = 0;
    const auto [place, is_new] = places.try_emplace(report.place(), joined.size());
    if (is_new) {
      joined.push_back(std::move(report));
    }
    joined[place->second].count += finding->count;
  }
  return joined;
}

} // namespace cpudev::check
