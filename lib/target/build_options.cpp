#include "target/build_options.hpp"

#include "support/error.hpp"
#include "support/parse.hpp"
#include "target/build_option_names.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace cpudev::target {
namespace {

template <class... Parts> [[noreturn]] void refuse_options(const Parts &...parts) {
  fail(CPUDEV_ERROR_INVALID_BUILD_OPTIONS, parts...);
}

constexpr unsigned widest_vector = 64;

void set_width(BuildOptions &options, const std::string &value) {
  const std::uint64_t width = parse::number(value).value_or(0);
  if (!std::has_single_bit(width) || width > widest_vector) {
    refuse_options("--width takes a power of two up to ", widest_vector, ", not \"", value, '"');
  }
  options.width = static_cast<unsigned>(width);
}

void set_sub_group_size(BuildOptions &options, const std::string &value) {
  const std::uint64_t size = parse::number(value).value_or(0);
  if (!is_sub_group_size(size)) {
    refuse_options("--sub-group-size takes ", sub_group_sizes_in_words, ", not \"", value, '"');
  }
  options.sub_group_size = static_cast<unsigned>(size);
}

void set_checks(BuildOptions &options, const std::string &value) {
  const std::optional<Checks> checks = parse_checks(value.empty() ? "all" : value);
  if (!checks) {
    refuse_options("--check takes ", checks_in_words, ", not \"", value, '"');
  }
  options.checks = *checks;
}

void set_layout(BuildOptions &options, const std::string &value) {
  options.layout = Layout::parse(value);
  if (!options.layout) {
    refuse_options(
        "--layout takes rows, flat, joined or fused, with an optional axis as in rows:1, not \"",
        value, '"');
  }
}

void set_language(BuildOptions &options, const std::string &value) {
  constexpr std::string_view versions[]{"CL1.0", "CL1.1", "CL1.2",    "CL2.0",
                                        "CL3.0", "CLC++", "CLC++1.0", "CLC++2021"};
  options.language = value;
  std::ranges::replace(options.language, 'c', 'C');
  std::ranges::replace(options.language, 'l', 'L');
  if (std::ranges::count(versions, options.language) == 0) {
    refuse_options(
        "-cl-std takes CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, CLC++, CLC++1.0 or CLC++2021, not \"",
        value, '"');
  }
}

void add_include_directory(BuildOptions &options, const std::string &value) {
  options.include_directories.push_back(value);
}

template <bool BuildOptions::*member, bool to>
void set_switch(BuildOptions &options, const std::string &) {
  options.*member = to;
}

struct KnownOption {
  std::string_view name;
  bool has_value = false;
  bool is_for_clang = false;
  cpudev_build_flags flags = 0;
  void (*apply)(BuildOptions &, const std::string &value) = nullptr;
};

constexpr cpudev_build_flags output_kind_flags =
    CPUDEV_BUILD_CREATE_LIBRARY | CPUDEV_BUILD_ENABLE_LINK_OPTIONS;

constexpr KnownOption known_options[]{
    {.name = "-D", .has_value = true, .is_for_clang = true},
    {.name = "-U", .has_value = true, .is_for_clang = true},
    {.name = "-I", .has_value = true, .is_for_clang = true, .apply = add_include_directory},
    {.name = "-cl-std", .has_value = true, .apply = set_language},
    {.name = "-w", .is_for_clang = true},
    {.name = "-cl-finite-math-only", .is_for_clang = true},
    {.name = "-cl-mad-enable", .is_for_clang = true},
    {.name = "-cl-no-signed-zeros", .is_for_clang = true},
    {.name = "-cl-single-precision-constant", .is_for_clang = true},
    // Each of these three implies the one before.
    {.name = "-cl-denorms-are-zero", .flags = CPUDEV_BUILD_FLUSH_TO_ZERO},
    {.name = "-cl-unsafe-math-optimizations",
     .is_for_clang = true,
     .flags = CPUDEV_BUILD_FLUSH_TO_ZERO},
    {.name = "-cl-fast-relaxed-math", .is_for_clang = true, .flags = CPUDEV_BUILD_FLUSH_TO_ZERO},
    {.name = "-cl-kernel-arg-info", .flags = CPUDEV_BUILD_ARGUMENT_INFO},
    {.name = "-cl-uniform-work-group-size", .flags = CPUDEV_BUILD_UNIFORM_GROUPS},
    {.name = "-create-library", .flags = CPUDEV_BUILD_CREATE_LIBRARY},
    {.name = "-enable-link-options", .flags = CPUDEV_BUILD_ENABLE_LINK_OPTIONS},
    {.name = "-g", .apply = set_switch<&BuildOptions::has_debug_info, true>},
    {.name = "-g0", .apply = set_switch<&BuildOptions::has_debug_info, false>},
    {.name = "-cl-opt-disable", .apply = set_switch<&BuildOptions::optimize, false>},
    {.name = "-O0", .apply = set_switch<&BuildOptions::optimize, false>},
    {.name = "-O1", .apply = set_switch<&BuildOptions::optimize, true>},
    {.name = "-O2", .apply = set_switch<&BuildOptions::optimize, true>},
    {.name = "-O3", .apply = set_switch<&BuildOptions::optimize, true>},
    {.name = "--no-vectorize", .apply = set_switch<&BuildOptions::vectorize, false>},
    {.name = "--remarks", .apply = set_switch<&BuildOptions::remarks, true>},
    // A lone --check takes no value from the next word.
    {.name = "--check", .apply = set_checks},
    {.name = "--check", .has_value = true, .apply = set_checks},
    {.name = "--width", .has_value = true, .apply = set_width},
    {.name = "--sub-group-size", .has_value = true, .apply = set_sub_group_size},
    {.name = "--layout", .has_value = true, .apply = set_layout},
    // These are accepted and ignored: each permits what would gain nothing, or asks for what is
    // always done.
    {.name = "-cl-fp32-correctly-rounded-divide-sqrt"},
    {.name = "-cl-no-subgroup-ifp"},
    {.name = "-cl-strict-aliasing"}};

/// The text before the value, when an option and its value are one word.
std::string value_prefix(std::string_view name) { return concat(name, name.size() > 3 ? "=" : ""); }

/// Takes the option `name` and its value from the front of `words`, if it is there: `name VALUE`,
/// or `-nVALUE` for a short name and `name=VALUE` for a long one. Throws if the value is missing.
std::optional<std::string> take_option_value(std::string_view name, Words &words) {
  const std::string &word = words.front();
  const std::string prefix = value_prefix(name);
  if (word != name && !word.starts_with(prefix)) {
    return std::nullopt;
  }
  words = words.subspan(1);
  std::string value;
  if (word != name) {
    value = word.substr(prefix.size());
  } else if (!words.empty()) {
    value = words.front();
    words = words.subspan(1);
  }
  if (value.empty()) {
    refuse_options(name, " needs a value");
  }
  return value;
}

/// Takes the option from the front of `words`, if it is there, and returns its value or "".
std::optional<std::string> take_option(const KnownOption &option, Words &words) {
  if (option.has_value) {
    return take_option_value(option.name, words);
  }
  std::string_view word = words.front();
  if (word == "-cl-no-signed-zeroes") { // OpenCL's spelling among the link options.
    word = "-cl-no-signed-zeros";
  }
  if (word != option.name) {
    return std::nullopt;
  }
  words = words.subspan(1);
  return "";
}

/// With a comma, -W would hand any option to the preprocessor or the linker.
bool is_warning_option(std::string_view word) {
  return word.starts_with("-W") && word.find(',') == word.npos;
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
    if (next == '\\' && quote != '\'' && text.substr(at + 1, 1).find_first_of("\\\" ") == 0) {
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

} // namespace

std::vector<std::string_view> build_option_names() {
  std::vector<std::string_view> names;
  for (const KnownOption &option : known_options) {
    names.push_back(option.name);
  }
  return names;
}

BuildOptions BuildOptions::parse(std::string_view text) {
  BuildOptions options;
  options.take_text(text);
  return options;
}

void BuildOptions::take_text(std::string_view text) {
  std::vector<std::string> all;
  while (has_word(text)) {
    all.push_back(take_word(text));
  }
  for (Words words = all; !words.empty();) {
    if (words.front().empty()) {
      words = words.subspan(1);
    } else if (!take(words)) {
      refuse_options("the build option \"", words.front(), "\" is unknown");
    }
  }
}

bool BuildOptions::take(Words &words) {
  if (is_warning_option(words.front())) {
    arguments.push_back(words.front());
    clang_arguments.push_back(words.front());
    words = words.subspan(1);
    return true;
  }
  for (const KnownOption &option : known_options) {
    const std::optional<std::string> value = take_option(option, words);
    if (!value) {
      continue;
    }
    if (option.apply != nullptr) {
      option.apply(*this, *value);
    }
    named_flags_ |= option.flags;
    const std::string word =
        option.has_value ? value_prefix(option.name) + *value : std::string(option.name);
    if (option.is_for_clang) {
      clang_arguments.push_back(word);
    }
    if ((option.flags & output_kind_flags) == 0) {
      arguments.push_back(word);
    }
    return true;
  }
  return false;
}

cpudev_build_flags BuildOptions::flags() const noexcept {
  const bool has_partial_groups =
      language >= "CL2.0" && (named_flags_ & CPUDEV_BUILD_UNIFORM_GROUPS) == 0;
  return has_partial_groups ? named_flags_ | CPUDEV_BUILD_PARTIAL_GROUPS : named_flags_;
}

} // namespace cpudev::target
