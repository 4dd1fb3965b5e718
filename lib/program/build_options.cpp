#include "program/build_options.hpp"

#include "support/error.hpp"
#include "support/parse.hpp"

#include <initializer_list>

namespace cpudev::program {
namespace {

template <class... Parts> [[noreturn]] void refuse_options(const Parts &...parts) {
  fail(CPUDEV_ERROR_INVALID_BUILD_OPTIONS, parts...);
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

constexpr std::string_view option_blanks = " \t\r\n\v\f";

/// Removes a word from the front of `text`. An apostrophe quotes only at the start of one, so that
/// `-DC='a'` defines a character.
std::string take_word(std::string_view &text) {
  std::string word;
  char quote = '\0';
  std::size_t at = 0;
  for (; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '\\' && quote != '\'' && text.find_first_of("\\\" ", at + 1) == at + 1) {
      word += text[++at];
    } else if (quote != '\0' && next == quote) {
      quote = '\0';
    } else if (quote == '\0' && (next == '"' || (next == '\'' && at == 0))) {
      quote = next;
    } else if (quote == '\0' && option_blanks.find(next) != std::string_view::npos) {
      break;
    } else {
      word += next;
    }
  }
  if (quote != '\0') {
    refuse_options("a quotation is not closed in the build option ", text);
  }
  text.remove_prefix(at);
  return word;
}

/// Removes blanks from the front of `text`, and tells whether anything follows them.
bool has_word(std::string_view &text) {
  text.remove_prefix(std::min(text.find_first_not_of(option_blanks), text.size()));
  return !text.empty();
}

/// The value of the option `name`, which is the rest of `word` or else the next word of `text`.
std::string take_value(std::string_view name, std::string_view word, std::string_view &text) {
  std::string value(word.substr(name.size()));
  if (value.empty() && has_word(text)) {
    value = take_word(text);
  }
  if (value.empty()) {
    refuse_options("the build option ", name, " needs a value");
  }
  return value;
}

bool is_plain_option(std::string_view word) {
  // With a comma, -W would hand any option to the preprocessor or the linker.
  return word.starts_with("-cl-") || (word.starts_with("-W") && word.find(',') == word.npos) ||
         is_among(word,
                  {"-w", "-g", "-g0", "-O0", "-O1", "-O2", "-O3", "--no-vectorize", "--remarks"});
}

} // namespace

BuildOptions BuildOptions::parse(std::string_view text) {
  BuildOptions options;
  while (has_word(text)) {
    const std::string word = take_word(text);
    if (const std::string name = word.substr(0, 2); is_among(name, {"-D", "-U", "-I"})) {
      const std::string value = take_value(name, word, text);
      options.arguments.push_back(name + value);
      if (name == "-I") {
        options.include_directories.push_back(value);
      }
    } else if (word == "--width" || word.starts_with("--width=")) {
      const std::string value = take_value(word.substr(0, sizeof "--width"), word, text);
      if (!parse::number(value)) {
        refuse_options("the build option --width needs a number, not \"", value, '"');
      }
      options.arguments.insert(options.arguments.end(), {"--width", value});
    } else if (is_plain_option(word)) {
      options.arguments.push_back(word);
      options.has_debug_info |= word == "-g";
    } else if (!is_among(word, {"", "-create-library", "-enable-link-options"})) {
      refuse_options("the build option \"", word, "\" is unknown");
    }
  }
  return options;
}

} // namespace cpudev::program
