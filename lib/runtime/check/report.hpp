// What a check found at one place, as text and as JSON.
#pragma once

#include "check/grid.hpp"
#include "target/checks.hpp"

namespace cpudev::check {

/// The texts that follow a site.
struct SiteTexts {
  explicit SiteTexts(const target::CheckSite &site) noexcept
      : file(reinterpret_cast<const char *>(&site + 1)), source(file.data() + file.size() + 1),
        name(source.data() + source.size() + 1) {}

  std::string_view file;
  std::string_view source;
  std::string_view name;
};

/// Something that a work-item did.
struct Event {
  /// Such as "write of 4 bytes".
  std::string action;
  /// Null if it has no place.
  const target::CheckSite *site = nullptr;
  WorkItem item;
};

/// The part of an object that a report is about.
struct Subject {
  /// Such as "argument" or "local variable".
  std::string kind;
  std::string name;
  /// In bytes.
  std::optional<std::uint64_t> size;
  std::optional<std::int64_t> offset;
  /// For an image, in place of those two.
  std::string pixel = {};
};

/// It points into the kernel's library.
struct Report {
  /// The same for repeats at one place, in any launch.
  std::string place() const;
  /// Some lines, without a newline after the last.
  std::string text() const;
  /// One line.
  std::string json() const;
  /// The kind, the kernel and the line, for a summary.
  std::string heading() const;

  target::Checks check = 0;
  std::string_view problem;
  Event event;
  /// The other access of a race, the origin of an undefined value, or a work-item that is missing.
  std::optional<Event> other = {};
  std::optional<Subject> subject = {};
  std::string_view kernel = {};
  std::uint32_t rank = 1;
  std::uint64_t count = 1;
};

} // namespace cpudev::check
