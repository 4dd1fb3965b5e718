// The standard output and error.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace cli {

inline constexpr std::size_t screen_width = 80;

/// Throws if the text cannot be written.
void write(std::string_view text);

template <class... Values> void print(fmt::format_string<Values...> format, Values &&...values) {
  write(fmt::format(format, std::forward<Values>(values)...));
}

/// Delivers what has been printed so far, or throws.
void flush_output();

/// Throws unless all that was printed has been delivered.
void finish_output();

/// One line on the standard error.
void complain(std::string_view message) noexcept;

/// Each value is the terminal's code for it.
enum class Style { strong = 1, faint = 2, warning = 33, label = 36 };

/// The text as it is, unless the output is a terminal that wants colour.
std::string styled(Style style, std::string_view text);

/// With its control characters spelled out, so that it cannot steer a terminal or break a line.
std::string printable(std::string_view text);

/// A label, and beside it text that is wrapped at spaces to fit the screen.
void print_row(std::string_view label, std::size_t label_width, std::string_view text);

} // namespace cli
