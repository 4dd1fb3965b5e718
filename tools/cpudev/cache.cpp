// cpudev cache
#include "command.hpp"
#include "device.hpp"
#include "format.hpp"
#include "json.hpp"
#include "output.hpp"

#include <memory>

namespace cli {
namespace {

struct CacheOptions {
  bool clear = false;
  bool json = false;
};

void print_cache(const Platform &platform) {
  const std::string path = platform.text(CPUDEV_PLATFORM_INFO_BUILD_CACHE_PATH);
  const auto limit = platform.number<std::uint64_t>(CPUDEV_PLATFORM_INFO_BUILD_CACHE_LIMIT);
  const auto size = platform.number<std::uint64_t>(CPUDEV_PLATFORM_INFO_BUILD_CACHE_SIZE);
  const auto entries = platform.number<std::uint64_t>(CPUDEV_PLATFORM_INFO_BUILD_CACHE_ENTRIES);
  const std::string compiler = platform.text(CPUDEV_PLATFORM_INFO_COMPILER_PATH);
  const std::pair<const char *, std::string> rows[] = {
      {"Folder", path.empty() ? "none; set HOME or CPUDEV_CACHE_DIR" : path},
      {"Holds", fmt::format("{} in {}", counted(entries, "build"), format_bytes(size))},
      {"Limit", limit == 0 ? "off, since CPUDEV_CACHE_MB is 0" : format_bytes(limit)},
      {"Compiler", compiler.empty() ? "none; it is in the package cpudev-cc" : compiler}};
  for (const auto &[label, text] : rows) {
    print("{}{}\n", styled(Style::label, fmt::format("{:10}", label)), printable(text));
  }
}

void run(const CacheOptions &options) {
  const Platform platform;
  if (options.clear) {
    check(cpudev_platform_clear_build_cache(platform.handle()));
  }
  if (options.json) {
    print_json(platform, "BUILD_CACHE_");
  } else {
    print_cache(platform);
  }
}

} // namespace

Command cache_command() {
  const auto options = std::make_shared<CacheOptions>();
  return {"cache",
          "Show or clear the cache of kernels built from source",
          {{"--clear", "Remove every build first", &options->clear},
           {"--json", "Print JSON", &options->json}},
          [options] { run(*options); }};
}

} // namespace cli
