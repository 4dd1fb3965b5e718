// The environment variables that docs/reference/settings.md lists.
#pragma once

#include "support/limits.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev {

/// CPU numbers as taskset writes them: "0-3,8,16-31:2".
class CpuList {
public:
  /// Nothing if the text is no such list.
  static std::optional<CpuList> parse(std::string_view text);

  /// Writes ascending numbers in that form.
  static std::string format(const std::vector<std::uint32_t> &cpus);

  bool contains(std::uint32_t cpu) const noexcept;

  /// How many CPUs a list names, assuming no repeats, as in the kernel's lists. 0 if the text is
  /// not a list.
  static std::size_t count(std::string_view text);

private:
  struct Range {
    std::uint64_t first, last, stride;
  };

  std::vector<Range> ranges_;
};

/// When a kernel is compiled for the shape of a launch.
enum class Specialization : std::uint8_t { automatic, never, always };

/// The machine code in the output of an on-demand build.
enum class StoredCode : std::uint8_t { fallback, optimized };

/// Gives a variable's value, or null.
using Environment = std::function<const char *(const char *name)>;

/// Reads variables, and throws an error that names one whose value is bad. Blanks around a value
/// are ignored, and an empty value counts as unset.
class SettingReader {
public:
  explicit SettingReader(Environment environment) : environment_(std::move(environment)) {}

  std::string text(const char *name) const;
  std::optional<std::uint32_t> number(const char *name, std::uint64_t least,
                                      std::uint64_t most) const;
  /// `in_words` lists the `numbers` for the error.
  std::optional<std::uint32_t> number_among(const char *name,
                                            std::span<const std::uint32_t> numbers,
                                            const char *in_words) const;
  std::optional<CpuList> cpu_list(const char *name) const;
  /// The index of the value among `words`. The first is the default.
  std::size_t choice(const char *name, std::initializer_list<std::string_view> words) const;
  bool any_set(std::initializer_list<const char *> names) const;

  /// The first variable that asks an OpenMP runtime to pin threads, or null.
  const char *openmp_binding() const;

  /// Where builds are kept. Empty if the user has no home.
  std::string cache_directory() const;

private:
  Environment environment_;
};

/// The table of settings: `Settings{SettingReader(environment)}` reads them all, but for the one of
/// target/sub_groups.hpp, which cpudev-cc reads too.
struct Settings {
  SettingReader read;

  std::optional<std::uint32_t> num_threads =
      read.number("CPUDEV_NUM_THREADS", 1, limits::threads.most);
  std::optional<CpuList> cpus = read.cpu_list("CPUDEV_CPUS");
  std::string max_isa = read.text("CPUDEV_MAX_ISA");
  std::optional<std::uint32_t> spin_us = read.number("CPUDEV_SPIN_US", 0, limits::spin_us.most);
  std::string trace = read.text("CPUDEV_TRACE");
  std::string compiler = read.text("CPUDEV_CC");
  std::uint32_t build_seconds = read.number("CPUDEV_BUILD_SECONDS", 1, 86'400).value_or(300);
  bool debug = read.choice("CPUDEV_DEBUG", {"0", "1"}) != 0;
  /// `perf record` sets the second variable for the program that it starts.
  bool profile =
      read.number("CPUDEV_PROFILE", 0, 1).value_or(read.any_set({"PERF_BUILDID_DIR"})) != 0;
  /// A debugger is to see each kernel once, and from the build on.
  Specialization specialization = debug ? Specialization::never
                                        : static_cast<Specialization>(read.choice(
                                              "CPUDEV_SPECIALIZE", {"auto", "never", "always"}));
  StoredCode stored_code =
      static_cast<StoredCode>(read.choice("CPUDEV_STORED_CODE", {"fallback", "optimized"}));
  std::string cache_directory = read.cache_directory();
  std::uint64_t cache_bytes =
      std::uint64_t{read.number("CPUDEV_CACHE_MB", 0, 1 << 20).value_or(128)} << 20;
  std::string hwloc_synthetic = read.text("HWLOC_SYNTHETIC");
  std::string hwloc_xml_file = read.text("HWLOC_XMLFILE");
  /// Whether a variable tells hwloc to describe what may be another machine.
  bool redirects_hwloc = read.any_set(
      {"HWLOC_SYNTHETIC", "HWLOC_XMLFILE", "HWLOC_FSROOT", "HWLOC_CPUID_PATH", "HWLOC_THISSYSTEM"});
  const char *openmp_binding = read.openmp_binding();
};

} // namespace cpudev
