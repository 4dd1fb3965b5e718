// cpudev info
#include "json.hpp"
#include "names.hpp"
#include "output.hpp"
#include "partition.hpp"
#include "summary.hpp"
#include "value.hpp"

#include <algorithm>
#include <memory>

namespace cli {
namespace {

struct Options {
  std::optional<std::string> name;
  bool all = false;
  bool json = false;
  Partition partition;
};

struct NamedQuery {
  const cpudev_query &query;
  bool is_of_platform;
};

/// A name without a prefix means the device's query if there is one, and otherwise the platform's.
NamedQuery find_query(const std::string &typed) {
  const std::string whole = normalized(typed);
  std::string_view name = whole;
  const auto strip = [](std::string_view &text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
  };
  strip(name, "cpudev_");
  const bool names_device = strip(name, "device_info_");
  const bool names_platform =
      !names_device && (strip(name, "platform_info_") || strip(name, "platform_"));

  std::vector<std::string> known;
  for (const bool is_of_platform : {false, true}) {
    if (is_of_platform ? names_device : names_platform) {
      continue;
    }
    for (const cpudev_query &query : is_of_platform ? Platform::queries() : Device::queries()) {
      if (normalized(query.name) == name) {
        return {query, is_of_platform};
      }
      known.push_back(normalized(query.name));
    }
  }
  throw UsageError(
      fmt::format("{} ('cpudev info --all' lists them)",
                  unknown_name(names_platform ? "platform query" : "query", name, known)));
}

void print_one(const std::string &name, bool as_json, const Device &device,
               const std::vector<Device> &parts) {
  const NamedQuery named = find_query(name);
  const cpudev_query &query = named.query;
  std::vector<Answer> answers;
  for (const Device &subject : parts.empty() ? std::span(&device, 1) : std::span(parts)) {
    answers.push_back(named.is_of_platform ? Platform().ask(query.id) : subject.ask(query.id));
  }
  if (as_json) {
    return parts.empty() ? print_json(query, answers.front()) : print_json(query, answers);
  }
  std::string text;
  for (const Answer &answer : answers) {
    if (!answer) {
      throw std::runtime_error(cpudev_error_message());
    }
    for (const std::string &line : lines_of(query, *answer, Reader::script)) {
      text += printable(line) + '\n';
    }
  }
  write(text);
}

template <class Subject> void print_every_answer(std::string_view title, const Subject &subject) {
  std::size_t width = 0;
  for (const cpudev_query &query : Device::queries()) {
    width = std::max(width, std::string_view(query.name).size());
  }
  print("{}\n", styled(Style::strong, title));
  for (const cpudev_query &query : subject.queries()) {
    const std::string name = normalized(query.name);
    print("  {}", styled(Style::label, name));
    const Answer answer = subject.ask(query.id);
    const auto lines =
        answer ? lines_of(query, *answer, Reader::person) : std::vector<std::string>{""};
    if (query.type->kind == CPUDEV_VALUE_RECORD && !lines.front().empty()) {
      print("\n");
      for (const std::string &line : lines) {
        print("    {}\n", line);
      }
    } else {
      print("{:{}}  {}\n", "", width - std::min(width, name.size()),
            lines.front().empty() ? styled(Style::faint, answer ? "none" : "unsupported")
                                  : printable(lines.front()));
    }
  }
}

void run(const Options &options) {
  if (options.name && options.all) {
    throw UsageError("give either NAME or --all");
  }
  const Device device = Device::root();
  const std::vector<Device> parts = options.partition.split(device);
  if (options.name) {
    print_one(*options.name, options.json, device, parts);
  } else if (options.json) {
    print_json(Platform(), device, parts);
  } else if (options.all) {
    print_every_answer("Platform", Platform());
    print_every_answer("\nDevice", device);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      print_every_answer(fmt::format("\nPart {}", i), parts[i]);
    }
  } else {
    print_summary(device, parts);
  }
}

} // namespace

Command info_command() {
  const auto options = std::make_shared<Options>();
  return {"info",
          "Describe the CPUs that this process may use",
          {{"NAME", "Print only this query's value, for scripts", &options->name},
           {"-a,--all", "List every query", &options->all},
           {"-j,--json", "Print JSON", &options->json},
           options->partition.option("Add the parts of a split, by one of")},
          [options] { run(*options); }};
}

} // namespace cli
