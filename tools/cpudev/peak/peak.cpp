// cpudev peak
#include "../format.hpp"
#include "../names.hpp"
#include "../output.hpp"
#include "../partition.hpp"
#include "session.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>
#include <system_error>

#include <sys/resource.h>

namespace cli::peak {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

/// The roofline limit that a test's figures give.
enum class Kind { floating_point, integer, bandwidth, transfer, latency };

struct Test {
  const char *name;
  const char *unit;
  Kind kind;
  void (*run)(Session &);
};

constexpr Test all_tests[] = {
    {"float", "GFLOPS", Kind::floating_point, test_float},
    {"double", "GFLOPS", Kind::floating_point, test_double},
    {"half", "GFLOPS", Kind::floating_point, test_half},
    {"int", "GIOPS", Kind::integer, test_int},
    {"cache", "GB/s", Kind::bandwidth, test_cache},
    {"memory", "GB/s", Kind::bandwidth, test_memory},
    {"transfer", "GB/s", Kind::transfer, test_transfer},
    {"launch", "us", Kind::latency, test_launch},
};

struct Options {
  std::optional<std::string> tests, width, clock, time, size, svg;
  bool json = false;
  Partition partition;
};

std::vector<std::string> test_names() {
  std::vector<std::string> names;
  for (const Test &test : all_tests) {
    names.emplace_back(test.name);
  }
  return names;
}

std::size_t choose(std::string_view what, std::string_view typed,
                   const std::vector<std::string> &known) {
  const auto found = std::ranges::find(known, normalized(typed));
  if (found == known.end()) {
    throw UsageError(
        fmt::format("{} (the choices are {})", unknown_name(what, typed, known), join(known)));
  }
  return static_cast<std::size_t>(found - known.begin());
}

std::vector<Test> choose_tests(const std::optional<std::string> &typed) {
  const std::string list = typed.value_or(join(test_names()));
  bool is_chosen[std::size(all_tests)] = {};
  for (std::size_t begin = 0, end = 0; begin <= list.size(); begin = end + 1) {
    end = std::min(list.find(',', begin), list.size());
    is_chosen[choose("test", list.substr(begin, end - begin), test_names())] = true;
  }
  std::vector<Test> tests;
  for (std::size_t i = 0; i < std::size(all_tests); ++i) {
    if (is_chosen[i]) {
      tests.push_back(all_tests[i]);
    }
  }
  return tests;
}

std::uint32_t parse_count(std::string_view option, const std::string &typed, std::uint32_t most) {
  const std::string digits = normalized(typed);
  const char *end = digits.data() + digits.size();
  std::uint32_t count = 0;
  if (std::from_chars(digits.data(), end, count).ptr != end || count == 0 || count > most) {
    throw UsageError(
        fmt::format("{} takes a whole number from 1 to {}, not '{}'", option, most, typed));
  }
  return count;
}

Settings parse_settings(const Options &options) {
  Settings settings;
  if (options.clock && choose("clock", *options.clock, {"wall", "event"}) == 1) {
    settings.clock = Clock::event;
  }
  if (options.width) {
    settings.widths = {1U << choose("width", *options.width, {"1", "2", "4", "8", "16"})};
  }
  if (options.time) {
    settings.seconds = parse_count("--time", *options.time, 10'000) / 1000.0;
  }
  if (options.size) {
    settings.bytes = parse_count("--size", *options.size, 1 << 20) * mebibyte;
  }
  return settings;
}

/// The most memory that can be used without starving this process or its neighbours.
std::uint64_t memory_to_spare(const Device &device) {
  std::uint64_t most = SIZE_MAX / 4;
  for (const cpudev_device_info query :
       {CPUDEV_DEVICE_INFO_GLOBAL_MEM_SIZE, CPUDEV_DEVICE_INFO_GLOBAL_MEM_FREE}) {
    if (device.ask(query)) {
      most = std::min(most, device.number<std::uint64_t>(query) / 2);
    }
  }
  // Stacks and the allocator's arenas count against these limits even while they are empty.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      most = std::min<std::uint64_t>(most, limit.rlim_cur / 4);
    }
  }
  return std::max(most / mebibyte, std::uint64_t{1}) * mebibyte;
}

/// Fits `bytes` to the available memory; zero asks for the default. Returns a warning, if any.
std::string fit_into_memory(const Device &device, std::uint64_t &bytes) {
  const auto cached = device.number<std::uint64_t>(CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE);
  const std::uint64_t wanted = bytes != 0 ? bytes : std::max(512 * mebibyte, 4 * cached);
  bytes = std::min(wanted, memory_to_spare(device));
  const std::string shrunk = fmt::format("Memory is limited, so the buffers shrank from {} to {}.",
                                         format_bytes(wanted), format_bytes(bytes));
  const std::string too_small = fmt::format(
      "Buffers of {} partly fit the {} of cache, which may flatter memory and transfers.",
      format_bytes(bytes), format_bytes(cached));
  return join({bytes < wanted ? shrunk : "", bytes < 4 * cached ? too_small : ""}, " ");
}

[[noreturn]] void fail_to_write(const std::string &path) {
  throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", path));
}

/// Leaves the file system unchanged, since the run may yet be interrupted.
void check_writable(const std::string &path) {
  if (std::FILE *made = std::fopen(path.c_str(), "wx")) {
    std::fclose(made);
    std::remove(path.c_str());
  } else if (std::FILE *existing = std::fopen(path.c_str(), "a")) {
    std::fclose(existing);
  } else {
    fail_to_write(path);
  }
}

void write_file(const std::string &path, const std::string &text) {
  std::FILE *file = std::fopen(path.c_str(), "w");
  if (file == nullptr) {
    fail_to_write(path);
  }
  const bool is_written = std::fputs(text.c_str(), file) >= 0;
  if (std::fclose(file) != 0 || !is_written) {
    fail_to_write(path);
  }
}

Results run_tests(const Device &device, const std::string &name, const std::vector<Test> &tests,
                  const Kernels &kernels, const Settings &settings, Screen &screen) {
  Results results{device.list<std::uint32_t>(CPUDEV_DEVICE_INFO_CPU_SET),
                  device.number(CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS),
                  {}};
  screen.title(name, fmt::format("{} on CPUs {}, {} kernels", counted(results.threads, "thread"),
                                 format_ranges(results.cpus, 24), kernels.target()));
  for (const Test &test : tests) {
    const std::string stage =
        fmt::format("[{}/{}] {}", results.sections.size() + 1, tests.size(), test.name);
    Session session{device, kernels, settings, screen, stage, {test.name, test.unit, {}, {}}};
    screen.heading(session.section, results.threads);
    screen.progress(stage);
    test.run(session);
    results.sections.push_back(std::move(session.section));
  }
  return results;
}

/// Intermittent load from other processes shows in the spread, and steady load in the CPU time that
/// we get.
std::string warning_if_busy(const Report &report) {
  std::size_t figures = 0;
  std::size_t disturbed = 0;
  const auto count = [&](const Results &results) {
    for (const Section &section : results.sections) {
      for (const Row &row : section.rows) {
        for (const auto &figure : {row.one_thread, row.all_threads}) {
          figures += figure ? 1 : 0;
          disturbed += figure && (figure->spread() > 0.1 || figure->was_starved) ? 1 : 0;
        }
      }
    }
  };
  count(report.device);
  std::ranges::for_each(report.parts, count);
  return 4 * disturbed <= figures
             ? ""
             : fmt::format("The machine seems busy: {} of {} figures varied by over 10% or lacked "
                           "CPU time. Its peaks may be higher.",
                           disturbed, figures);
}

void run(const Options &options) {
  const std::vector<Test> tests = choose_tests(options.tests);
  Settings settings = parse_settings(options);
  const auto includes = [&](Kind kind) {
    return std::ranges::count(tests, kind, &Test::kind) != 0;
  };
  if (options.svg) {
    if (!includes(Kind::floating_point) || !includes(Kind::bandwidth)) {
      throw UsageError("--svg needs the test float, double or half, and the test memory or cache");
    }
    check_writable(*options.svg);
  }
  const Device device = Device::root();
  const std::vector<Device> parts = options.partition.split(device);
  const Kernels kernels(device);

  Report report;
  const std::string name = device.text(CPUDEV_DEVICE_INFO_NAME);
  report.cpu_name = name.empty() ? "Unnamed CPU" : name;
  report.target = kernels.target();
  report.clock = settings.clock == Clock::wall ? "wall" : "event";
  const auto warn = [&](const std::string &warning) {
    if (!warning.empty()) {
      report.warnings.push_back(warning);
    }
  };
  if (device.number(CPUDEV_DEVICE_INFO_IS_THIS_SYSTEM) == 0) {
    warn("The sizes and thread counts are of a machine that hwloc describes, not of this one.");
  }
  if (includes(Kind::bandwidth) || includes(Kind::transfer)) {
    warn(fit_into_memory(device, settings.bytes));
  }

  Screen screen(!options.json);
  report.device = run_tests(device, report.cpu_name, tests, kernels, settings, screen);
  for (const Device &part : parts) {
    screen.gap();
    const std::string title = fmt::format("Part {}", report.parts.size());
    report.parts.push_back(run_tests(part, title, tests, kernels, settings, screen));
  }
  warn(warning_if_busy(report));
  screen.clear_progress();

  for (const std::string &warning : report.warnings) {
    screen.warning(warning);
  }
  if (options.json) {
    print_json(report);
  }
  if (options.svg) {
    write_file(*options.svg, roofline_svg(report));
  }
}

} // namespace

void Session::add_row(const std::string &name,
                      const std::function<std::optional<Figure>(const Runner &)> &take,
                      std::optional<Clock> clock) {
  const auto take_with = [&](std::uint32_t count) {
    screen.progress(join({stage, name, counted(count, "thread")}));
    return take(Runner(device, count, clock.value_or(settings.clock)));
  };
  Row row{name, take_with(1), {}};
  row.all_threads = threads() > 1 ? take_with(threads()) : row.one_thread;
  screen.row(row, threads());
  section.rows.push_back(std::move(row));
}

void Session::add_note(const std::string &text) {
  screen.note(text);
  section.notes.push_back(text);
}

} // namespace cli::peak

cli::Command cli::peak_command() {
  const auto options = std::make_shared<peak::Options>();
  return {"peak",
          "Measure the most that these CPUs can do",
          {{"-t,--tests",
            fmt::format("Run only these, with commas between:\n{}", join(peak::test_names())),
            &options->tests, "LIST"},
           {"-w,--width", "Only this vector width: 1, 2, 4, 8 or 16", &options->width, "N"},
           {"--clock", "Time by 'wall' (the default) or 'event'", &options->clock, "CLOCK"},
           {"--time", "Milliseconds for each figure (default 100)", &options->time, "MS"},
           {"--size", "Mebibytes of buffers (default 512 or more)", &options->size, "MIB"},
           {"-j,--json", "Print JSON", &options->json},
           {"--svg", "Draw the roofline", &options->svg, "FILE"},
           options->partition.option("Also measure each part of a split, by one of")},
          [options] { peak::run(*options); }};
}
