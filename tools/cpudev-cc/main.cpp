#include "common/failure.hpp"
#include "options.hpp"

#include <cpudev/version.h>

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace cpudev::compiler {
namespace {

/// Outlives run(), since every way to finish writes its status file.
Options command_line;

/// Skips LLVM's static destructors, which would only take time.
[[noreturn]] void finish(ExitStatus status) {
  if (const std::string &status_file = command_line.status_file; !status_file.empty()) {
    const char digit = static_cast<char>('0' + status);
    if (write(open(status_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666), &digit, 1) != 1) {
      llvm::errs() << "cpudev-cc: error: cannot write " << status_file << '\n';
      status = exit_build_failed;
    }
  }
  std::_Exit(status);
}

/// Safe in a signal handler, since the stream has no buffer.
[[noreturn]] void give_up(const char *reason) {
  llvm::errs() << "cpudev-cc: error: the compiler crashed: " << reason << '\n';
  finish(exit_build_failed);
}

void report_crashes_as_failed_builds() {
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) { give_up(reason); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { give_up("no memory"); });
  llvm::install_out_of_memory_new_handler();
  llvm::sys::AddSignalHandler(
      [](void *) { give_up("a fault of its own, or a source nested too deeply"); }, nullptr);
}

ExitStatus run(std::span<char *const> arguments) {
  try {
    parse_options(arguments, command_line);
    if (command_line.action == Action::show_help) {
      llvm::outs() << help_text();
    } else if (command_line.action == Action::show_version) {
      llvm::outs() << "cpudev-cc " << CPUDEV_VERSION_MAJOR << '.' << CPUDEV_VERSION_MINOR << '.'
                   << CPUDEV_VERSION_PATCH << " (LLVM " LLVM_VERSION_STRING ")\n";
    } else {
      build(command_line);
    }
    llvm::outs().flush();
    return exit_built;
  } catch (const Failure &failure) {
    if (*failure.what() != '\0') {
      llvm::errs() << "cpudev-cc: error: " << failure.what() << '\n';
    }
    return failure.status;
  } catch (const std::exception &error) {
    give_up(error.what());
  }
}

} // namespace
} // namespace cpudev::compiler

int main(int argc, char **argv) {
  using namespace cpudev::compiler;
  const std::span<char *const> arguments(argv + 1, argv + argc);
  report_crashes_as_failed_builds();
  finish(run(arguments));
}
