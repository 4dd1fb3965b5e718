// Headers and objects in one file, so that their number is not bound by the limits on descriptors
// and on a command line. The library writes it, and cpudev-cc reads it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev::target {

/// It is stored as its name, a NUL, its size in decimal, a NUL, and its bytes.
struct BundledInput {
  /// What `#include` calls a header. Empty for an object.
  std::string_view name;
  std::string_view bytes;
};

void add_to_bundle(std::string &bundle, const BundledInput &input);

/// They point into `bundle`. Nothing if it is damaged.
std::optional<std::vector<BundledInput>> read_bundle(std::string_view bundle);

} // namespace cpudev::target
