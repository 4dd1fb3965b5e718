// The roofline: the most GFLOPS that a kernel can reach, by its operations for each byte.
#include "../format.hpp"
#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace cli::peak {
namespace {

constexpr double left = 70, right = 600, top = 76, bottom = 420;
constexpr double legend_left = 624, legend_right = 820;

/// A limit of arithmetic or of bandwidth.
struct Roof {
  const char *test;
  const char *row;
  const char *colour;
  double all_threads = 0;
  double one_thread = 0;
};

std::vector<Roof> measured(const Results &results, std::initializer_list<Roof> wanted) {
  std::vector<Roof> roofs;
  for (Roof roof : wanted) {
    roof.all_threads = results.highest(roof.test, roof.row).value_or(0);
    roof.one_thread = results.highest(roof.test, roof.row, &Row::one_thread).value_or(0);
    if (roof.all_threads > 0) {
      roofs.push_back(roof);
    }
  }
  if (roofs.empty()) {
    throw std::runtime_error("there is no roofline: no arithmetic or no bandwidth was measured");
  }
  std::ranges::sort(roofs, std::greater(), &Roof::all_threads);
  return roofs;
}

/// Only printable ASCII is sure to be legal in XML.
std::string escaped(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte > '~') {
      result += fmt::format("\\x{:02x}", byte);
    } else if (byte == '<' || byte == '>' || byte == '&') {
      result += fmt::format("&#{};", byte);
    } else {
      result += static_cast<char>(byte);
    }
  }
  return result;
}

std::string text(double x, double y, std::string_view words, std::string_view attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes,
                     escaped(words));
}

std::string line(double x1, double y1, double x2, double y2, std::string_view attributes) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' {}/>\n", x1, y1, x2, y2, attributes);
}

std::string stroke(const Roof &roof) {
  return fmt::format("stroke='{}' stroke-width='2.5'", roof.colour);
}

constexpr const char *dashed = "stroke='#57606a' stroke-width='1.5' stroke-dasharray='5 4'";
constexpr const char *faint = "fill='#57606a'";
constexpr const char *centred = "text-anchor='middle'";
constexpr const char *flush_right = "text-anchor='end'";

/// From one power of two to another.
struct Axis {
  int low, high;
  double from, to;

  double at(double value) const {
    return from + (to - from) * (std::log2(value) - low) / (high - low);
  }
  double least() const { return std::exp2(low); }
};

int power_below(double value) { return static_cast<int>(std::floor(std::log2(value))); }

std::string tick(int power) {
  return fmt::format("{}{}", power < 0 ? "1/" : "", std::exp2(std::abs(power)));
}

std::string grid(const Axis &x, const Axis &y) {
  constexpr const char *rule = "stroke='#e4e7eb'";
  std::string svg;
  for (int power = x.low; power <= x.high; ++power) {
    const double at = x.at(std::exp2(power));
    svg += line(at, top, at, bottom, rule) + text(at, bottom + 18, tick(power), centred);
  }
  for (int power = y.low; power <= y.high; ++power) {
    const double at = y.at(std::exp2(power));
    svg += line(left, at, right, at, rule) + text(left - 8, at + 4, tick(power), flush_right);
  }
  return svg + text((left + right) / 2, bottom + 42, "Operations per byte", centred) +
         text(-(top + bottom) / 2, 24, "GFLOPS", "text-anchor='middle' transform='rotate(-90)'");
}

/// Moves `y` past the entries.
std::string legend(double &y, std::string_view unit, const std::vector<Roof> &roofs) {
  std::string svg = text(legend_right, y, unit, "text-anchor='end' font-weight='bold'");
  for (const Roof &roof : roofs) {
    y += 22;
    svg += line(legend_left, y - 4, legend_left + 24, y - 4, stroke(roof)) +
           text(legend_left + 32, y, *roof.row != '\0' ? roof.row : roof.test) +
           text(legend_right, y, format_figure(roof.all_threads), flush_right);
  }
  y += 38;
  return svg;
}

} // namespace

std::string roofline_svg(const Report &report) {
  const Results &results = report.device;
  const auto flats = measured(
      results, {{"half", "", "#8250df"}, {"float", "", "#0550ae"}, {"double", "", "#54aeff"}});
  const auto slopes = measured(results, {{"cache", "L1", "#1a7f37"},
                                         {"cache", "L2", "#d4a72c"},
                                         {"cache", "L3", "#e16f24"},
                                         {"cache", "L4", "#bf3989"},
                                         {"memory", "", "#a40e26"}});
  const Roof &highest = flats.front();
  const Roof &fastest = slopes.front();
  const Roof &slowest = slopes.back();
  const double ridge = highest.all_threads / slowest.all_threads;
  const double lone_ridge = highest.one_thread / slowest.one_thread;

  const Axis x{power_below(std::min(flats.back().all_threads / fastest.all_threads, lone_ridge)) -
                   2,
               power_below(std::max(ridge, lone_ridge)) + 4, left, right};
  const Axis y{power_below(x.least() * std::min(slowest.one_thread, slowest.all_threads)),
               power_below(std::max(highest.all_threads, highest.one_thread) * 1.2) + 1, bottom,
               top};
  const auto slope = [&](double gbps, double gflops, std::string_view attributes) {
    return line(left, y.at(x.least() * gbps), x.at(gflops / gbps), y.at(gflops), attributes);
  };
  const auto flat = [&](double gbps, double gflops, std::string_view attributes) {
    return line(x.at(gflops / gbps), y.at(gflops), right, y.at(gflops), attributes);
  };

  std::string svg = "<svg xmlns='http://www.w3.org/2000/svg' width='840' height='480' "
                    "viewBox='0 0 840 480' font-family='sans-serif' font-size='12' fill='#1f2328' "
                    "stroke-linecap='round'>\n<rect width='840' height='480' fill='#fff'/>\n";
  svg += text(left, 32, "Roofline of " + report.cpu_name, "font-size='18' font-weight='bold'");
  svg +=
      text(left, 54, join({counted(results.threads, "thread"), report.target + " kernels"}), faint);
  svg += grid(x, y);
  for (const Roof &roof : slopes) {
    svg += slope(roof.all_threads, highest.all_threads, stroke(roof));
  }
  for (const Roof &roof : flats) {
    svg += flat(fastest.all_threads, roof.all_threads, stroke(roof));
  }
  svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4' fill='{}'/>\n", x.at(ridge),
                     y.at(highest.all_threads), slowest.colour);
  svg +=
      text(x.at(ridge), y.at(highest.all_threads) - 9, format_figure(ridge) + " per byte", centred);

  double legend_y = top + 10;
  svg += legend(legend_y, "GFLOPS", flats);
  svg += legend(legend_y, "GB/s", slopes);
  if (results.threads > 1) {
    svg += slope(slowest.one_thread, highest.one_thread, dashed) +
           flat(slowest.one_thread, highest.one_thread, dashed) +
           line(legend_left, legend_y - 4, legend_left + 24, legend_y - 4, dashed) +
           text(legend_left + 32, legend_y, fmt::format("1 thread, {}", highest.test)) +
           text(legend_left + 32, legend_y + 18,
                fmt::format("{} GFLOPS, {} GB/s", format_figure(highest.one_thread),
                            format_figure(slowest.one_thread)),
                faint);
  }
  return svg + "</svg>\n";
}

} // namespace cli::peak
