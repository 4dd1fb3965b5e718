#include "picture.hpp"

#include "format.hpp"
#include "output.hpp"

#include <algorithm>
#include <map>

namespace cli {
namespace {

using Cpus = std::vector<cpudev_cpu>;

/// The member of a CPU's record that names something it shares.
using Level = std::uint32_t cpudev_cpu::*;

/// Where two levels group the CPUs alike, the earlier is drawn as holding the later.
constexpr Level levels[] = {&cpudev_cpu::package,  &cpudev_cpu::numa_node, &cpudev_cpu::l4_cache,
                            &cpudev_cpu::l3_cache, &cpudev_cpu::l2_cache,  &cpudev_cpu::core,
                            &cpudev_cpu::l1_cache, &cpudev_cpu::l1i_cache};

/// `count` identical nodes. Each stands for all the levels in `labels`, and holds the children.
struct Part {
  std::size_t count = 1;
  std::vector<std::string> labels;
  std::vector<Part> children;

  bool is_like(const Part &other) const {
    return labels == other.labels && children == other.children;
  }
  bool operator==(const Part &other) const { return count == other.count && is_like(other); }
};

/// In order of first appearance.
std::vector<Cpus> group_by(const Cpus &cpus, Level level) {
  std::vector<Cpus> groups;
  std::map<std::uint32_t, std::size_t> positions;
  for (const cpudev_cpu &cpu : cpus) {
    const std::size_t position = positions.try_emplace(cpu.*level, groups.size()).first->second;
    groups.resize(positions.size());
    groups[position].push_back(cpu);
  }
  return groups;
}

class Folder {
public:
  explicit Folder(const Device &device)
      : caches_(device.list<cpudev_cache>(CPUDEV_DEVICE_INFO_CACHES)),
        kinds_(device.list<cpudev_core_kind>(CPUDEV_DEVICE_INFO_CORE_KINDS)) {}

  /// Names the levels that all of `cpus` share, and splits them by the coarsest of the rest.
  Part fold(const Cpus &cpus, std::span<const Level> open_levels) const {
    Part part;
    std::vector<Level> dividing;
    std::vector<Cpus> coarsest;
    for (const Level level : open_levels) {
      std::vector<Cpus> groups = group_by(cpus, level);
      if (groups.size() > 1) {
        dividing.push_back(level);
        if (coarsest.empty() || groups.size() < coarsest.size()) {
          coarsest = std::move(groups);
        }
      } else if (cpus.front().*level != CPUDEV_NO_INDEX) {
        add_label(part, level, cpus);
      }
    }
    for (const Cpus &group : coarsest) {
      Part child = fold(group, dividing);
      const auto like = std::ranges::find_if(
          part.children, [&](const Part &known) { return known.is_like(child); });
      if (like != part.children.end()) {
        ++like->count;
      } else {
        part.children.push_back(std::move(child));
      }
    }
    if (coarsest.empty() && cpus.front().core == CPUDEV_NO_INDEX) {
      part.labels.push_back(counted(cpus.size(), "CPU"));
    }
    return part;
  }

private:
  void add_label(Part &part, Level level, const Cpus &cpus) const {
    if (level == &cpudev_cpu::core) {
      // A core's own caches read better after it.
      const auto is_cache = [](const std::string &label) { return label.starts_with('L'); };
      part.labels.insert(std::ranges::find_if(part.labels, is_cache), core_label(cpus));
    } else if (level == &cpudev_cpu::package) {
      part.labels.emplace_back("package");
    } else if (level == &cpudev_cpu::numa_node) {
      part.labels.emplace_back("NUMA node");
    } else {
      const cpudev_cache &cache = caches_.at(cpus.front().*level);
      const char *suffix = cache.kind == CPUDEV_CACHE_DATA          ? "d"
                           : cache.kind == CPUDEV_CACHE_INSTRUCTION ? "i"
                                                                    : "";
      part.labels.push_back(join({fmt::format("L{}{}", cache.level, suffix),
                                  cache.size != 0 ? format_bytes(cache.size) : ""},
                                 " "));
    }
  }

  std::string core_label(const Cpus &cpus) const {
    const std::uint32_t kind = cpus.front().core_kind;
    std::vector<std::string> traits;
    if (kinds_.size() > 1 && kind < kinds_.size()) {
      const std::uint32_t mhz = kinds_[kind].max_mhz;
      traits.push_back(mhz != 0 ? format_frequency(mhz) : fmt::format("kind {}", kind));
    }
    if (cpus.size() > 1) {
      traits.push_back(counted(cpus.size(), "CPU"));
    }
    return traits.empty() ? "core" : fmt::format("core ({})", join(traits));
  }

  std::vector<cpudev_cache> caches_;
  std::vector<cpudev_core_kind> kinds_;
};

/// The lines to the left of a part. Each piece is three columns wide.
struct Margin {
  std::string first;
  std::string rest;
  std::size_t width;
};

void draw(const Part &part, const Margin &margin);

void draw_children(const Part &part, const Margin &margin) {
  for (const Part &child : part.children) {
    const bool is_last = &child == &part.children.back();
    draw(child, {margin.rest + (is_last ? "└─ " : "├─ "), margin.rest + (is_last ? "   " : "│  "),
                 margin.width + 3});
  }
}

void draw(const Part &part, const Margin &margin) {
  const std::string count = part.count > 1 ? fmt::format("{} x ", part.count) : "";
  std::string line = styled(Style::faint, margin.first) + styled(Style::strong, count);
  std::size_t width = margin.width + count.size();
  for (const std::string &label : part.labels) {
    if (&label != &part.labels.front() && width + 2 + label.size() >= screen_width) {
      print("{},\n", line);
      line = styled(Style::faint, margin.rest + (part.children.empty() ? "   " : "│  "));
      width = margin.width + 3;
    } else if (&label != &part.labels.front()) {
      line += ", ";
      width += 2;
    }
    line += label;
    width += label.size();
  }
  print("{}\n", line);
  draw_children(part, margin);
}

} // namespace

void print_picture(const Device &device, std::size_t indent) {
  const Part whole = Folder(device).fold(device.list<cpudev_cpu>(CPUDEV_DEVICE_INFO_CPUS), levels);
  const std::string blank(indent, ' ');
  if (whole.labels.empty()) {
    draw_children(whole, {blank, blank, indent});
  } else {
    draw(whole, {blank + "└─ ", blank + "   ", indent + 3});
  }
}

} // namespace cli
