// What a subcommand tells main.cpp, the one file that has to compile CLI11.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace cli {

/// The command line is wrong. Any other exception means that the work failed.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Ends the command with this status, and with nothing more to say.
struct ExitWith {
  int status;
};

struct Option {
  /// Such as "-q,--quiet". Without a dash, it names a positional argument.
  std::string names;
  std::string help;
  /// Where its value goes. A list needs at least one entry.
  std::variant<bool *, std::optional<std::string> *, std::vector<std::string> *> target;
  /// What the help calls the value of a named option.
  std::string value_name = {};
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  /// The function owns the variables that the options write to.
  std::function<void()> run;
  /// If it is not null, it gets the words after `--`, exactly as they are.
  std::vector<std::string> *verbatim = nullptr;
};

Command cache_command();
Command check_command();
Command info_command();
Command inspect_command();
Command peak_command();
Command select_command();

} // namespace cli
