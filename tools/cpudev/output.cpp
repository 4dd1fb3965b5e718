#include "output.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <unistd.h>

namespace cli {
namespace {

[[noreturn]] void fail_to_write() {
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

std::string_view environment(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Removes as many words as fit the width, and at least one.
std::string_view take_line(std::string_view &text, std::size_t width) {
  std::size_t end = text.size();
  if (end > width) {
    const std::size_t last_space = text.rfind(' ', width);
    end = last_space != text.npos ? last_space : std::min(text.find(' '), text.size());
  }
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

} // namespace

void write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    fail_to_write();
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    fail_to_write();
  }
}

void finish_output() {
  // Some file systems report a full disk only on closing.
  if (std::ferror(stdout) != 0 || std::fclose(stdout) != 0) {
    fail_to_write();
  }
}

void complain(std::string_view message) noexcept try {
  std::fprintf(stderr, "cpudev: %s\n", printable(message).c_str());
} catch (const std::exception &) {
  std::fputs("cpudev: out of memory\n", stderr);
}

std::string styled(Style style, std::string_view text) {
  static const bool wants_colour = isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty() &&
                                   environment("TERM") != "dumb";
  return wants_colour && !text.empty()
             ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(style), text)
             : std::string(text);
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (const auto byte = static_cast<unsigned char>(letter); byte < ' ' || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += letter;
    }
  }
  return result;
}

void print_row(std::string_view label, std::size_t label_width, std::string_view text) {
  const std::string safe = printable(text);
  std::string_view rest = safe;
  do {
    const std::string_view line = take_line(rest, screen_width - label_width);
    print("{}{:{}}{}\n", styled(Style::label, label), "", label_width - label.size(), line);
    label = "";
  } while (!rest.empty());
}

} // namespace cli
