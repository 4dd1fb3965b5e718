// cpudev check
#include "command.hpp"
#include "device.hpp"
#include "format.hpp"
#include "json.hpp"
#include "output.hpp"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cli {
namespace {

struct CheckOptions {
  std::optional<std::string> checks;
  std::optional<std::string> json;
  bool equal_stores = false;
  std::vector<std::string> program;
};

/// The file to which every process of the program appends its reports.
class ReportLog {
public:
  ReportLog() {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
    }
    close(descriptor);
  }
  ReportLog(const ReportLog &) = delete;
  ~ReportLog() { unlink(path_.c_str()); }

  const std::string &path() const noexcept { return path_; }

private:
  std::string path_ = absolute(std::filesystem::temp_directory_path() / "cpudev-check-XXXXXX");
};

std::vector<char *> pointers_to(std::vector<std::string> &texts) {
  std::vector<char *> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string &text : texts) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns the program's environment, once the library has accepted it.
std::vector<std::string> environment_for(const CheckOptions &options, const ReportLog &log) {
  setenv("CPUDEV_CHECK", options.checks.value_or("1").c_str(), 1);
  setenv("CPUDEV_CHECK_LOG", log.path().c_str(), 1);
  if (options.equal_stores) {
    setenv("CPUDEV_CHECK_EQUAL_STORES", "report", 1);
  }
  std::vector<std::string> environment;
  for (char **entry = environ; *entry != nullptr; ++entry) {
    environment.emplace_back(*entry);
  }
  unsetenv("CPUDEV_TRACE"); // The trace is the program's to write.
  cpudev_platform platform{};
  const cpudev_status status = cpudev_platform_get(1, &platform, nullptr);
  const bool is_about_checks =
      std::string_view(cpudev_error_message()).starts_with("CPUDEV_CHECK is");
  if (status == CPUDEV_SUCCESS ? cpudev_checks_enabled() == 0 : is_about_checks) {
    throw UsageError(fmt::format("--checks takes a list of bounds, races, barriers and uninit, "
                                 "not '{}'",
                                 options.checks.value_or("")));
  }
  check(status);
  return environment;
}

volatile std::sig_atomic_t running_program = 0;

/// Returns its exit status as a shell would give it.
int run_program(std::vector<std::string> arguments, std::vector<std::string> environment) {
  std::signal(SIGCHLD, SIG_DFL); // If it were ignored, the status would be lost.
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments.front().c_str(), nullptr, nullptr,
                       pointers_to(arguments).data(), pointers_to(environment).data())) {
    complain(fmt::format("cannot run '{}': {}", arguments.front(), std::strerror(error)));
    return error == ENOENT ? 127 : 126;
  }
  // A program that is interrupted still has reports to collect. The terminal signals it too.
  running_program = child;
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGQUIT, SIG_IGN);
  std::signal(SIGTERM, [](int number) { kill(running_program, number); });
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for the program");
    }
  }
  std::signal(SIGTERM, SIG_DFL);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void write_report_file(const std::string &path, std::string_view text) {
  std::ofstream file(path);
  file << text << std::flush;
  if (!file) {
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", path));
  }
}

void run(const CheckOptions &options) {
  if (options.program.empty()) {
    throw UsageError("a program is needed, as in 'cpudev check -- ./program'");
  }
  const ReportLog log;
  std::vector<std::string> environment = environment_for(options, log);
  if (options.json) {
    write_report_file(*options.json, ""); // A bad path should not cost a whole run.
  }
  const int status = run_program(options.program, std::move(environment));
  std::ifstream lines(log.path());
  if (!lines) {
    throw std::runtime_error(fmt::format("the reports in {} have been removed", log.path()));
  }
  const CheckSummary summary = sum_up_reports(lines, options.program, status);
  if (options.json) {
    write_report_file(*options.json, summary.json);
  }
  if (summary.places != 0) {
    complain(fmt::format("the checks reported {}", counted(summary.places, "place")));
  }
  if (status != 0 || summary.places != 0) {
    throw ExitWith{status != 0 ? status : EXIT_FAILURE};
  }
}

} // namespace

Command check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {
      "check",
      "Run the program after -- with its kernels checked",
      {{"--checks", "Only these of bounds, races, barriers and uninit", &options->checks, "LIST"},
       {"--equal-stores", "Report races between stores of one value too", &options->equal_stores},
       {"--json", "Write the reports as JSON", &options->json, "FILE"}},
      [options] { run(*options); },
      &options->program};
}

} // namespace cli
