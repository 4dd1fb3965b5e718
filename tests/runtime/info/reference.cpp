// The headers, the library's list of queries and docs/reference/queries.md agree.
// With --write, this rewrites the tables in that page.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <sstream>
#include <string>

#include "harness/harness.h"

namespace {

const std::filesystem::path source_dir = SOURCE_DIR;
const std::filesystem::path page_path = source_dir / "docs/reference/queries.md";
const std::string marker = "<!-- `test_info_reference --write` makes the rest of this page. -->\n";

std::string read(const std::filesystem::path &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// Every public header, with each comment on one line.
const std::string &headers() {
  static const std::string all = [] {
    std::string text;
    for (const auto &entry : std::filesystem::directory_iterator(source_dir / "include/cpudev")) {
      text += entry.is_regular_file() ? read(entry) : "";
    }
    for (std::size_t at = 0; (at = text.find("\n   * ", at)) != text.npos;) {
      text.replace(at, 5, "");
    }
    return text;
  }();
  return all;
}

std::size_t occurrences(const std::string &text, const std::string &part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != text.npos; ++at) {
    ++count;
  }
  return count;
}

/// What lies between the last `open` before `position` and the next `close`.
std::string enclosed(std::size_t position, const std::string &open, const std::string &close) {
  const std::size_t start = headers().rfind(open, position) + open.size();
  const std::string text = headers().substr(start, headers().find(close, start) - start);
  return text.substr(0, text.find_last_not_of(" \n") + 1);
}

struct Subject {
  std::string prefix;
  std::span<const cpudev_query> queries;

  Subject(const char *name_prefix, cpudev_status (*list)(const cpudev_query **, uint32_t *))
      : prefix(name_prefix) {
    const cpudev_query *first = nullptr;
    uint32_t count = 0;
    assert_ok(list(&first, &count));
    queries = {first, count};
  }

  std::size_t declaration(const cpudev_query &query) const {
    return headers().find(prefix + query.name + " = " + std::to_string(query.id));
  }
};

Subject platform() { return {"  CPUDEV_PLATFORM_INFO_", cpudev_platform_list_queries}; }
Subject device() { return {"  CPUDEV_DEVICE_INFO_", cpudev_device_list_queries}; }

std::string type_of(const cpudev_query &query) {
  const bool many =
      (query.flags & CPUDEV_QUERY_LIST) != 0 || query.type->kind == CPUDEV_VALUE_STRING;
  return std::string("`") + query.type->name + (many ? "[]`" : "`");
}

std::string tables(const Subject &subject) {
  // By the place of each enum in the headers.
  std::map<std::size_t, std::string> sections;
  for (const cpudev_query &query : subject.queries) {
    const std::size_t at = subject.declaration(query);
    std::string &text = sections[headers().rfind("/** Values of #cpudev_", at)];
    if (text.empty()) {
      std::string heading = enclosed(at, "/** Values of #cpudev_", ".");
      heading.erase(heading.find("_info"), 5);
      heading[0] = static_cast<char>(std::toupper(heading[0]));
      text = "\n## " + heading + "\n\n| Query | Type | Answer |\n|---|---|---|\n";
    }
    const std::string comment = enclosed(at, "/** ", "*/");
    text += std::string("| `") + query.name + "` | " + type_of(query) + " | " +
            ((query.flags & CPUDEV_QUERY_LIVE) != 0 ? "Live. " : "") +
            comment.substr(comment.find(": ") + 2) + " |\n";
  }
  std::string all;
  for (const auto &[place, text] : sections) {
    all += text;
  }
  return all;
}

std::string current_page() {
  const std::string page = read(page_path);
  return page.substr(0, page.find(marker)) + marker + tables(platform()) + tables(device());
}

void check_enumerators(const cpudev_value_type &type) {
  for (const cpudev_field &field :
       std::span(type.fields, type.fields != nullptr ? type.count : 0)) {
    check_enumerators(*field.type);
  }
  if (type.enumerators == nullptr) {
    return;
  }
  const std::size_t at = headers().find(std::string("Values of #") + type.name + ".");
  assert_true(at != std::string::npos);
  const std::string declared = enclosed(at, "Values of #", "};");
  assert_int_equal(occurrences(declared, " = "), type.count);
  for (const cpudev_enumerator &enumerator : std::span(type.enumerators, type.count)) {
    std::string name = enumerator.name;
    std::ranges::transform(name, name.begin(), toupper);
    assert_true(occurrences(declared, "_" + name + " = " + std::to_string(enumerator.value)) > 0);
  }
}

void the_headers_declare_what_the_library_lists(void **) {
  for (const Subject &subject : {platform(), device()}) {
    assert_int_equal(occurrences(headers(), "\n" + subject.prefix), subject.queries.size());
    for (const cpudev_query &query : subject.queries) {
      assert_true(subject.declaration(query) != std::string::npos);
      const std::string declared = enclosed(subject.declaration(query), "/** ", ":");
      const std::string listed = type_of(query);
      assert_string_equal(declared.c_str(), listed.c_str());
      check_enumerators(*query.type);
    }
  }
}

void the_page_is_current(void **) {
  if (read(page_path) != current_page()) {
    fail_msg("%s is stale; run this test with --write", page_path.c_str());
  }
}

} // namespace

int main(int argc, char **argv) {
  if (argc == 2 && argv[1] == std::string("--write")) {
    const std::string page = current_page();
    std::ofstream(page_path) << page;
  }
  const CMUnitTest tests[] = {
      cmocka_unit_test(the_headers_declare_what_the_library_lists),
      cmocka_unit_test(the_page_is_current),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
