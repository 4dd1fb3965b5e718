#include "target/sub_groups.hpp"

#include "support/settings.hpp"

namespace cpudev::target {

std::uint32_t read_sub_group_setting(const SettingReader &read) {
  return read.number_among("CPUDEV_SUB_GROUP_SIZE", sub_group_sizes, sub_group_sizes_in_words)
      .value_or(default_sub_group_size);
}

} // namespace cpudev::target
