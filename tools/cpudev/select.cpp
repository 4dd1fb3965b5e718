// cpudev select
#include "command.hpp"
#include "device.hpp"
#include "output.hpp"

#include <filesystem>
#include <memory>

namespace cli {
namespace {

struct SelectOptions {
  std::vector<std::string> arguments;
  bool quiet = false;
  bool amx = false;
};

struct Candidate {
  std::string argument;
  std::string target;
  /// Why it cannot run here; empty if it can.
  std::string obstacle;
};

/// Empty if the library does not know the target.
std::string canonical_name(const std::string &target) {
  std::string name;
  fetch(name,
        [&](auto... protocol) { return cpudev_target_get_name(target.c_str(), protocol...); });
  return name.c_str();
}

/// A mistyped path must not be taken for a foreign target, which would only be skipped.
bool is_file(const std::string &argument) {
  std::error_code ignored;
  return argument.find('/') != argument.npos || argument.ends_with(".so") ||
         (canonical_name(argument).empty() && std::filesystem::is_regular_file(argument, ignored));
}

Candidate examine(const Device &device, const std::string &argument) {
  std::string target = argument;
  if (is_file(argument)) {
    cpudev_binary binary{};
    binary.struct_size = sizeof binary;
    binary.path = argument.c_str();
    const cpudev_status status = fetch(
        target, [&](auto... protocol) { return cpudev_binary_get_target(&binary, protocol...); });
    // As in cpudev_program_load, these are skipped, while a missing or damaged file is a failure.
    if (status == CPUDEV_ERROR_UNSUPPORTED_FORMAT || status == CPUDEV_ERROR_UNSUPPORTED_TARGET) {
      return {argument, "", cpudev_error_message()};
    }
    check(status);
  }
  const bool runs = cpudev_target_check(device.handle(), target.c_str()) == CPUDEV_SUCCESS;
  std::string obstacle = runs ? "" : cpudev_error_message();
  return {argument, runs ? canonical_name(target) : "", std::move(obstacle)};
}

/// The first of the best candidates, all of which can run.
const Candidate &best_of(const Device &device, const std::vector<const Candidate *> &candidates) {
  std::vector<const char *> targets;
  targets.reserve(candidates.size());
  for (const Candidate *candidate : candidates) {
    targets.push_back(candidate->target.c_str());
  }
  std::uint32_t selected = 0;
  check(cpudev_select_binary(device.handle(), targets.data(),
                             static_cast<std::uint32_t>(targets.size()), &selected));
  return *candidates[selected];
}

std::string why_it_lost(const Device &device, const Candidate &loser, const Candidate &winner) {
  if (!loser.obstacle.empty()) {
    return loser.obstacle;
  }
  if (&best_of(device, {&loser, &winner}) == &loser) {
    return fmt::format("it runs, but ties with {}, which comes first", winner.argument);
  }
  return fmt::format("it runs, but {} ranks below {}", loser.target, winner.target);
}

void run(const SelectOptions &options) {
  const Device device = Device::root();
  if (options.amx) {
    // If Linux refuses, AMX targets are skipped with that reason.
    cpudev_device_enable_amx(device.handle());
  }
  std::vector<Candidate> candidates;
  std::vector<const Candidate *> runnable;
  candidates.reserve(options.arguments.size());
  for (const std::string &argument : options.arguments) {
    if (const Candidate &added = candidates.emplace_back(examine(device, argument));
        added.obstacle.empty()) {
      runnable.push_back(&added);
    }
  }
  if (runnable.empty()) {
    for (const Candidate &candidate : candidates) {
      complain(fmt::format("{}: {}", candidate.argument, candidate.obstacle));
    }
    throw std::runtime_error("this CPU can run none of the candidates");
  }
  const Candidate &winner = best_of(device, runnable);
  // Scripts read this line, so it is the argument's own bytes.
  print("{}\n", styled(Style::strong, winner.argument));
  for (const Candidate &candidate : candidates) {
    if (&candidate != &winner && !options.quiet) {
      print("  {}: {}\n", styled(Style::label, printable(candidate.argument)),
            printable(why_it_lost(device, candidate, winner)));
    }
  }
}

} // namespace

Command select_command() {
  const auto options = std::make_shared<SelectOptions>();
  return {"select",
          "Pick the target or kernel library that this CPU would run",
          {{"CANDIDATE", "A target such as x86-64-v3, or a library's file", &options->arguments},
           {"-q,--quiet", "Do not say why the others lost", &options->quiet},
           {"--amx", "Choose as a program that has enabled AMX would", &options->amx}},
          [options] { run(*options); }};
}

} // namespace cli
