// The input is an environment, with one NAME=value on each line.
#include "support/settings.hpp"
#include "support/parse.hpp"

#include <cstdlib>
#include <map>

using namespace cpudev;

namespace {

/// Writing the members of a list and reading them back gives the same members.
void check_round_trip(const CpuList &list) {
  constexpr std::uint32_t cpus = 200;
  std::vector<std::uint32_t> members;
  for (std::uint32_t cpu = 0; cpu < cpus; ++cpu) {
    if (list.contains(cpu)) {
      members.push_back(cpu);
    }
  }
  const auto again = CpuList::parse(CpuList::format(members));
  for (std::uint32_t cpu = 0; cpu < cpus; ++cpu) {
    if ((again && again->contains(cpu)) != list.contains(cpu)) {
      std::abort();
    }
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  std::map<std::string_view, std::string> variables;
  for (std::string_view line : parse::split({reinterpret_cast<const char *>(data), size}, '\n')) {
    const std::string_view name = parse::take_until(line, '=');
    variables[name] = line;
  }
  try {
    const Settings settings{
        SettingReader([&](const char *name) { return variables[name].c_str(); })};
    if (settings.num_threads == 0U || settings.num_threads > limits::threads.most ||
        settings.spin_us > limits::spin_us.most) {
      std::abort();
    }
    if (settings.cpus) {
      check_round_trip(*settings.cpus);
    }
  } catch (const Error &error) {
    if (error.status() != CPUDEV_ERROR_INVALID_SETTING ||
        !std::string_view(error.what()).starts_with("CPUDEV_")) {
      std::abort();
    }
  }
  return 0;
}
