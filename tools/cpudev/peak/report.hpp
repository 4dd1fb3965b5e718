// What cpudev peak found, and the forms that it is given in.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cli::peak {

/// The repeats of one measurement, in its section's unit.
struct Figure {
  double best = 0;
  double median = 0;
  double worst = 0;
  std::size_t repeats = 0;
  /// The memory that it went through, if any.
  std::uint64_t bytes = 0;
  /// Its threads spent much of the time waiting for a CPU.
  bool was_starved = false;

  double spread() const { return std::abs(best - median) / best; }
};

struct Row {
  std::string name;
  std::optional<Figure> one_thread;
  std::optional<Figure> all_threads;
};

using Column = std::optional<Figure> Row::*;

/// The results of one test.
struct Section {
  std::string name;
  std::string unit;
  std::vector<Row> rows;
  /// What was not measured, and why.
  std::vector<std::string> notes;
};

struct Results {
  std::vector<std::uint32_t> cpus;
  std::uint32_t threads = 0;
  std::vector<Section> sections;

  /// The highest figure of a test, or of one of its rows, if that was measured.
  std::optional<double> highest(std::string_view test, std::string_view row_name = "",
                                Column column = &Row::all_threads) const {
    std::optional<double> most;
    for (const Section &section : sections) {
      for (const Row &row : section.rows) {
        if (section.name == test && (row_name.empty() || row.name == row_name) && row.*column) {
          most = std::fmax(most.value_or(0), (row.*column).value_or(Figure{}).best);
        }
      }
    }
    return most;
  }
};

struct Report {
  std::string cpu_name;
  /// Of the kernels that ran.
  std::string target;
  std::string clock;
  Results device;
  std::vector<Results> parts;
  std::vector<std::string> warnings;
};

inline constexpr const char *start_latency_row = "queued to started";

/// Three digits, or as many as come before the point.
std::string format_figure(double value);

void print_json(const Report &report);

/// The roofline of the whole device. It needs a floating-point figure and a bandwidth.
std::string roofline_svg(const Report &report);

} // namespace cli::peak
