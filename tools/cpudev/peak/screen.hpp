// Results as they come, and a line that says what is being measured.
#pragma once

#include "report.hpp"

namespace cli::peak {

class Screen {
public:
  /// Without `shows_results` there is only the progress line, which needs a terminal.
  explicit Screen(bool shows_results);
  Screen(const Screen &) = delete;
  ~Screen() { clear_progress(); }

  void title(std::string_view name, std::string_view details);
  void heading(const Section &section, std::uint32_t threads);
  void row(const Row &row, std::uint32_t threads);
  void gap();
  void note(std::string_view text);
  void warning(std::string_view text);

  void progress(std::string_view text);
  void clear_progress() const noexcept;

private:
  void line(const std::string &text);
  void paragraph(std::string_view label, std::string_view text);

  bool shows_results_;
  bool shows_progress_;
};

} // namespace cli::peak
