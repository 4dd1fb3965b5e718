// The command line.
#pragma once

#include "build.hpp"

#include <span>
#include <string>

namespace cpudev::compiler {

enum class Action { build, show_help, show_version };

struct Options : BuildRequest {
  Action action = Action::build;
  /// Empty if none is wanted.
  std::string status_file;
};

/// `arguments` lacks the program's name. Throws a Failure, but only once it has read them all, so
/// that `options` names the status file even then.
void parse_options(std::span<char *const> arguments, Options &options);

std::string help_text();

} // namespace cpudev::compiler
