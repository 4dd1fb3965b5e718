#include "command.hpp"
#include "names.hpp"
#include "output.hpp"

#include <cpudev/version.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <sstream>

namespace cli {
namespace {

constexpr int exit_usage = 2;

CLI::Option *add(CLI::App &app, const Option &option, bool *flag) {
  return app.add_flag(option.names, *flag, option.help);
}

CLI::Option *add(CLI::App &app, const Option &option, std::optional<std::string> *value) {
  const auto store = [value](const std::string &text) { *value = text; };
  return app.add_option_function<std::string>(option.names, store, option.help);
}

CLI::Option *add(CLI::App &app, const Option &option, std::vector<std::string> *list) {
  return app.add_option(option.names, *list, option.help)->required();
}

void add(CLI::App &app, const Command &command) {
  CLI::App &subcommand = *app.add_subcommand(command.name, command.help);
  for (const Option &option : command.options) {
    std::visit([&](auto *target) { add(subcommand, option, target)->type_name(option.value_name); },
               option.target);
  }
  subcommand.callback(command.run);
}

std::string version() {
  const std::uint32_t packed = cpudev_version();
  return fmt::format("cpudev {}.{}.{}", packed / 1'000'000, packed / 1000 % 1000, packed % 1000);
}

std::vector<std::string> command_names(const CLI::App &app) {
  std::vector<std::string> names;
  for (const CLI::App *subcommand : app.get_subcommands({})) {
    names.push_back(subcommand->get_name());
  }
  return names;
}

/// Suggests a correction for the first word that the parser did not recognise.
std::string describe_extra(const CLI::App &app) {
  std::vector<std::string> extras = app.remaining(true);
  if (extras.size() > 1 && extras.front() == "--") {
    extras.erase(extras.begin());
  }
  const std::string &word = extras.front();
  const CLI::App &scope = app.remaining_size() != 0 ? app : *app.get_subcommands().front();
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option *option : scope.get_options()) {
      for (const std::string &name : option->get_lnames()) {
        known.push_back("--" + name);
      }
    }
    return unknown_name("option", word.substr(0, word.find('=')), known);
  }
  if (!app.get_subcommands().empty()) {
    return fmt::format("unexpected argument '{}'", word);
  }
  return unknown_name("command", word, command_names(app));
}

Command help_command(const CLI::App &app) {
  const auto topic = std::make_shared<std::optional<std::string>>();
  const auto describe = [&app, topic] {
    if (!*topic) {
      write(app.get_formatter()->make_help(&app, app.get_name(), CLI::AppFormatMode::Normal));
      return;
    }
    const auto named =
        app.get_subcommands([&](const CLI::App *it) { return it->check_name(**topic); });
    if (named.empty()) {
      throw UsageError(unknown_name("command", **topic, command_names(app)));
    }
    write(named.front()->help(app.get_name()));
  };
  return {"help", "Describe a command", {{"COMMAND", "By default, all", topic.get()}}, describe};
}

void run(int argc, char **argv) {
  CLI::App app("Shows the host CPU as a compute device.", "cpudev");
  app.ignore_case()->require_subcommand(0, 1);
  app.set_version_flag("-V,--version", version(), "Print the library's version and exit");
  app.footer("Exit status: 0 on success, 1 on failure, 2 for a wrong command line.");
  for (const Command &command :
       {info_command(), peak_command(), select_command(), inspect_command(), cache_command(),
        check_command(), help_command(app)}) {
    add(app, command);
    // CLI11 would split a word such as "[1,2]".
    if (command.verbatim != nullptr && argc > 1 &&
        app.get_subcommand(command.name)->check_name(argv[1])) {
      char **dashes = std::find(argv, argv + argc, std::string_view("--"));
      command.verbatim->assign(dashes + (dashes != argv + argc ? 1 : 0), argv + argc);
      argc = static_cast<int>(dashes - argv);
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    app.exit(request, text);
    print("{}", text.str());
    return;
  } catch (const CLI::ExtrasError &) {
    throw UsageError(describe_extra(app));
  } catch (const CLI::ParseError &error) {
    throw UsageError(error.what());
  }
  if (app.get_subcommands().empty()) {
    throw UsageError("a command is needed, such as 'cpudev info'");
  }
}

} // namespace
} // namespace cli

int main(int argc, char **argv) {
  try {
    cli::run(argc, argv);
    cli::finish_output();
    return EXIT_SUCCESS;
  } catch (const cli::ExitWith &exit) {
    return exit.status;
  } catch (const cli::UsageError &error) {
    cli::complain(error.what());
    std::fputs("Try 'cpudev --help'.\n", stderr);
    return cli::exit_usage;
  } catch (const std::exception &error) {
    cli::complain(error.what());
    return EXIT_FAILURE;
  }
}
