#include "../output.hpp"
#include "report.hpp"

#include <nlohmann/json.hpp>

namespace cli::peak {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json json_of(const std::optional<Figure> &figure) {
  if (!figure) {
    return nullptr;
  }
  Json object;
  object["best"] = figure->best;
  object["median"] = figure->median;
  object["worst"] = figure->worst;
  object["spread"] = figure->spread();
  object["repeats"] = figure->repeats;
  object["bytes"] = figure->bytes;
  return object;
}

void add_results(Json &object, const Results &results) {
  object["cpus"] = results.cpus;
  object["threads"] = results.threads;
  Json &summary = object["summary"];
  summary["fp32_gflops"] = json_of(results.highest("float"));
  summary["fp64_gflops"] = json_of(results.highest("double"));
  summary["memory_gbps"] = json_of(results.highest("memory"));
  summary["launch_us"] = json_of(results.highest("launch", start_latency_row));
  for (const Section &section : results.sections) {
    Json &test = object["tests"][section.name];
    test["unit"] = section.unit;
    test["notes"] = section.notes;
    Json &rows = test["rows"] = Json::object();
    for (const Row &row : section.rows) {
      rows[row.name]["one_thread"] = json_of(row.one_thread);
      rows[row.name]["all_threads"] = json_of(row.all_threads);
    }
  }
}

} // namespace

void print_json(const Report &report) {
  Json document;
  document["name"] = report.cpu_name;
  document["target"] = report.target;
  document["clock"] = report.clock;
  document["warnings"] = report.warnings;
  add_results(document, report.device);
  for (const Results &part : report.parts) {
    add_results(document["sub_devices"].emplace_back(), part);
  }
  print("{}\n", document.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace cli::peak
