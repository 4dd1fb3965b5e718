#include "check/report.hpp"

#include "os/file_system.hpp"
#include "support/json_text.hpp"
#include "support/parse.hpp"

namespace cpudev::check {
namespace {

constexpr std::uint64_t largest_source_file = 16 << 20;
/// Generated sources have lines of any length.
constexpr std::size_t longest_shown_line = 400;

std::string source_of(const target::CheckSite &site) {
  const SiteTexts texts(site);
  std::string line(texts.source);
  if (line.empty() && site.line != 0) {
    if (const auto file = os::read_file(std::string(texts.file), largest_source_file)) {
      const auto lines = parse::split(file->bytes, '\n');
      line = site.line <= lines.size() ? lines[site.line - 1] : "";
    }
  }
  return std::string(parse::trim(line).substr(0, longest_shown_line));
}

std::string location_of(const target::CheckSite &site) {
  const std::string_view file = SiteTexts(site).file;
  if (site.line == 0) {
    return "an unknown line";
  }
  return concat(file.empty() ? "line " : concat(file, ':'), site.line);
}

std::string ids_of(const Axes &id, std::uint32_t rank) {
  std::string text = concat(id[0]);
  for (std::uint32_t axis = 1; axis < rank; ++axis) {
    text += concat(", ", id[axis]);
  }
  return text;
}

std::string text_of(const Event &event, std::uint32_t rank) {
  std::string text = concat("\n  ", event.action, ", by the work-item with global id (",
                            ids_of(event.item.global_id, rank), ") and local id (",
                            ids_of(event.item.local_id, rank), ')');
  if (event.site != nullptr) {
    std::string source = source_of(*event.site);
    // A source must not steer the terminal.
    std::ranges::replace_if(source, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    text += concat("\n    at ", location_of(*event.site), source.empty() ? "" : ": ", source);
  }
  return text;
}

std::string text_of(const Subject &subject) {
  const std::string object =
      subject.name.empty() ? subject.kind : concat(subject.kind, " '", subject.name, '\'');
  if (!subject.pixel.empty()) {
    return concat("\n  in ", object, ", at ", subject.pixel);
  }
  return concat("\n  in ", object, subject.size ? concat(" of ", *subject.size, " bytes") : "",
                subject.offset ? concat(", at offset ", *subject.offset) : "");
}

std::string quoted(std::string_view text) { return concat('"', escaped_for_json(text), '"'); }

std::string json_of(const Event &event, std::uint32_t rank) {
  std::string text = concat(R"({"action":)", quoted(event.action));
  if (event.site != nullptr) {
    text += concat(R"(,"file":)", quoted(SiteTexts(*event.site).file), R"(,"line":)",
                   event.site->line, R"(,"source":)", quoted(source_of(*event.site)));
  }
  return concat(text, R"(,"global_id":[)", ids_of(event.item.global_id, rank), R"(],"local_id":[)",
                ids_of(event.item.local_id, rank), "]}");
}

std::string json_of(const Subject &subject) {
  return concat(R"({"kind":)", quoted(subject.kind), R"(,"name":)", quoted(subject.name),
                subject.size ? concat(R"(,"size":)", *subject.size) : "",
                subject.offset ? concat(R"(,"offset":)", *subject.offset) : "",
                subject.pixel.empty() ? "" : concat(R"(,"pixel":)", quoted(subject.pixel)), '}');
}

} // namespace

std::string Report::heading() const {
  return concat(target::text_of_checks(check), ": ", problem, " in kernel '", kernel, '\'');
}

std::string Report::place() const {
  const auto line_of = [](const Event &any) {
    return concat(location_of(*any.site), '\n', SiteTexts(*any.site).source);
  };
  const std::string own = line_of(event);
  // Either access of a race may come first.
  const std::string partner = check == target::check_races && other ? line_of(*other) : own;
  return concat(heading(), " at ", std::min(own, partner), '\n', std::max(own, partner), '\n',
                subject ? subject->name : "");
}

std::string Report::text() const {
  return concat(heading(), text_of(event, rank), other ? text_of(*other, rank) : "",
                subject ? text_of(*subject) : "",
                count > 1 ? concat("\n  ", count, " times at this place") : "");
}

std::string Report::json() const {
  return concat(R"({"check":)", quoted(target::text_of_checks(check)), R"(,"problem":)",
                quoted(problem), R"(,"kernel":)", quoted(kernel), R"(,"event":)",
                json_of(event, rank), other ? concat(R"(,"other":)", json_of(*other, rank)) : "",
                subject ? concat(R"(,"object":)", json_of(*subject)) : "", R"(,"count":)", count,
                '}');
}

} // namespace cpudev::check
