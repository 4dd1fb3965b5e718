#include "json.hpp"

#include "names.hpp"
#include "output.hpp"
#include "value.hpp"

#include <nlohmann/json.hpp>

#include <istream>
#include <map>

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Value &value) {
  if (value.is_absent()) {
    return nullptr;
  }
  switch (value.type.kind) {
  case CPUDEV_VALUE_BOOL:
    return value.number() != 0;
  case CPUDEV_VALUE_ENUM:
    return value.names().front();
  case CPUDEV_VALUE_FLAGS:
    return value.names();
  case CPUDEV_VALUE_STRING:
    return value.string();
  case CPUDEV_VALUE_HANDLE:
    // As a number, it would be rounded by readers that keep numbers in doubles.
    return fmt::format("{:#x}", value.number());
  case CPUDEV_VALUE_RECORD: {
    Json record = Json::object();
    for (const cpudev_field &field : value.fields()) {
      record[field.name] = json_of(value[field]);
    }
    return record;
  }
  default:
    return value.number();
  }
}

Json json_of(const cpudev_query &query, const Answer &answer) {
  if (!answer) {
    return nullptr;
  }
  Json list = Json::array();
  for (const Value &value : values_of(query, *answer)) {
    list.push_back(json_of(value));
  }
  return is_list(query) ? list : list.front();
}

template <class Subject> Json every_answer(const Subject &subject, std::string_view prefix = "") {
  Json answers = Json::object();
  for (const cpudev_query &query : subject.queries()) {
    if (const std::string_view name = query.name; name.starts_with(prefix)) {
      answers[normalized(name.substr(prefix.size()))] = json_of(query, subject.ask(query.id));
    }
  }
  return answers;
}

Json json_of(const KernelRecord &kernel) {
  constexpr const char *kinds[]{"value", "pointer", "local", "image", "sampler"};
  Json parameters = Json::array();
  for (const auto &[fields, name, type_name] : kernel.parameters) {
    parameters.push_back({{"name", name},
                          {"type", type_name},
                          {"kind", fields.kind < std::size(kinds) ? kinds[fields.kind] : "unknown"},
                          {"offset", fields.offset},
                          {"size", fields.size}});
  }
  const cpudev_kernel_desc &needs = kernel.fields;
  return {{"name", kernel.name},
          {"signature", kernel.signature()},
          {"parameters", parameters},
          {"attributes", kernel.attributes},
          {"required_group_size", needs.required_group_size},
          {"sub_group_size", needs.sub_group_size},
          {"local_memory_size", needs.local_memory_size},
          {"item_memory_size", needs.item_memory_size},
          {"stack_size", needs.stack_size}};
}

std::string text_of_document(const Json &document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print_document(const Json &document) { write(text_of_document(document)); }

/// Either access of a race may come first.
std::string place_of(const Json &report) {
  const auto line_of = [&](const char *key) {
    const Json &event = report.at(key);
    return Json::array({event.at("file"), event.at("line"), event.at("source")}).dump();
  };
  const std::string own = line_of("event");
  const std::string partner = report.at("check") == "races" ? line_of("other") : own;
  return Json::array({report.at("problem"), report.at("kernel"), std::min(own, partner),
                      std::max(own, partner),
                      report.value("object", Json::object()).value("name", "")})
      .dump();
}

} // namespace

void print_json(const Platform &platform, const Device &device, const std::vector<Device> &parts) {
  Json document = Json::object();
  document["platform"] = every_answer(platform);
  document["device"] = every_answer(device);
  for (const Device &part : parts) {
    document["sub_devices"].push_back(every_answer(part));
  }
  print_document(document);
}

void print_json(const Platform &platform, std::string_view prefix) {
  print_document(every_answer(platform, prefix));
}

void print_json(const cpudev_query &query, const Answer &answer) {
  print_document(json_of(query, answer));
}

void print_json(const cpudev_query &query, const std::vector<Answer> &answers) {
  Json document = Json::array();
  for (const Answer &answer : answers) {
    document.push_back(json_of(query, answer));
  }
  print_document(document);
}

void print_json(const std::vector<LibraryFile> &libraries) {
  Json document = Json::array();
  for (const LibraryFile &library : libraries) {
    document.push_back({{"path", library.path},
                        {"target", library.target},
                        {"runs_here", library.obstacle.empty()},
                        {"format_version", library.format_version},
                        {"libraries", library.libraries},
                        {"kernels", Json::array()}});
    for (const KernelRecord &kernel : library.kernels) {
      document.back()["kernels"].push_back(json_of(kernel));
    }
  }
  print_document(document);
}

CheckSummary sum_up_reports(std::istream &log, const std::vector<std::string> &program,
                            int exit_status) {
  Json reports = Json::array();
  std::map<std::string, std::size_t> places;
  for (std::string line; std::getline(log, line);) {
    const Json report = Json::parse(line);
    const auto [place, is_new] = places.try_emplace(place_of(report), reports.size());
    if (is_new) {
      reports.push_back(report);
      reports.back().update({{"count", 0}, {"launches", 0}});
    }
    Json &sum = reports[place->second];
    sum["count"] = sum["count"].get<std::uint64_t>() + report.at("count").get<std::uint64_t>();
    sum["launches"] = sum["launches"].get<std::uint64_t>() + 1;
  }
  return {
      places.size(),
      text_of_document({{"program", program}, {"exit_status", exit_status}, {"reports", reports}})};
}

} // namespace cli
