#include "check/origins.hpp"

namespace cpudev::check {

void Origins::load(const ValueOrigin &read, std::uint64_t address) {
  std::vector<ValueOrigin> &loads = loads_[read.site];
  loads.resize(items_);
  loads[read.index] = read;
  if (auto stored = stores_.upper_bound(address); stored != stores_.begin()) {
    --stored;
    if (address - stored->first < stored->second.size) {
      loads[read.index] = stored->second.origin;
    }
  }
}

ValueOrigin Origins::trace(const target::CheckSite *site, std::uint32_t index) const {
  const auto loads = loads_.find(site);
  return loads != loads_.end() && loads->second[index].site != nullptr ? loads->second[index]
                                                                       : ValueOrigin{site, index};
}

void Origins::store(const ValueOrigin &origin, std::uint64_t address, std::uint64_t size) {
  // Past this, a report names the read of the copy.
  constexpr std::size_t most_stores = 1 << 16;
  forget(address, size);
  if (stores_.size() < most_stores) {
    stores_.emplace(address, Stored{size, origin});
  }
}

void Origins::forget(std::uint64_t address, std::uint64_t size) {
  if (!stores_.empty()) {
    stores_.erase(stores_.lower_bound(address), stores_.lower_bound(address + size));
  }
}

} // namespace cpudev::check
