#include "screen.hpp"

#include "../format.hpp"
#include "../output.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

namespace cli::peak {
namespace {

constexpr std::string_view erase_line = "\r\033[K";
constexpr std::size_t name_width = 22;

void erase_and_end(int signal) {
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, erase_line.data(), erase_line.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool can_redraw_a_line() {
  const char *terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string cell(const std::optional<Figure> &figure) {
  if (!figure) {
    return fmt::format("{:>11}{:16}", "-", "");
  }
  const std::string size = figure->bytes != 0 ? format_bytes(figure->bytes) : "";
  return fmt::format("{:>11}", format_figure(figure->best)) +
         styled(Style::faint, fmt::format("{:>6.0f}%{:>9}", 100 * figure->spread(), size));
}

} // namespace

std::string format_figure(double value) {
  return fmt::format("{:.{}f}", value,
                     value >= 99.95   ? 0
                     : value >= 9.995 ? 1
                     : value >= 1     ? 2
                                      : 3);
}

Screen::Screen(bool shows_results)
    : shows_results_(shows_results), shows_progress_(can_redraw_a_line()) {
  if (shows_progress_ && std::signal(SIGINT, erase_and_end) == SIG_IGN) {
    std::signal(SIGINT, SIG_IGN);
  }
}

void Screen::title(std::string_view name, std::string_view details) {
  line(fmt::format("{}: {}", styled(Style::strong, printable(name)), details));
}

void Screen::heading(const Section &section, std::uint32_t threads) {
  std::string text =
      fmt::format("{:{}}{:>11} spread", section.name + ", " + section.unit, name_width, "1 thread");
  if (threads > 1) {
    text += fmt::format("{:>20} spread", counted(threads, "thread"));
  }
  gap();
  line(styled(Style::label, text));
}

void Screen::row(const Row &row, std::uint32_t threads) {
  std::string text = fmt::format("  {:{}}{}{}", row.name, name_width - 2, cell(row.one_thread),
                                 threads > 1 ? cell(row.all_threads) : "");
  line(text.erase(text.find_last_not_of(' ') + 1));
}

void Screen::gap() { line(""); }

void Screen::note(std::string_view text) { paragraph("  ", text); }

void Screen::warning(std::string_view text) {
  gap();
  paragraph("Warning: ", text);
}

void Screen::progress(std::string_view text) {
  if (shows_progress_) {
    std::fputs(fmt::format("{}{:.{}}", erase_line, text, screen_width - 1).c_str(), stderr);
  }
}

void Screen::clear_progress() const noexcept {
  if (shows_progress_) {
    std::fwrite(erase_line.data(), 1, erase_line.size(), stderr);
  }
}

void Screen::line(const std::string &text) {
  if (shows_results_) {
    clear_progress();
    print("{}\n", text);
    flush_output();
  }
}

void Screen::paragraph(std::string_view label, std::string_view text) {
  if (shows_results_) {
    clear_progress();
    print_row(label, label.size(), text);
    flush_output();
  }
}

} // namespace cli::peak
