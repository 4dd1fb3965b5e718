// Files and directories, by their paths.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev::os {

struct FileFacts {
  std::uint64_t size = 0;
  /// When its contents were written, and when anything about it changed, by wall_clock_ns().
  std::uint64_t modified_ns = 0;
  std::uint64_t changed_ns = 0;
  /// Whether no user but this one and root can have written it.
  bool is_trusted = false;
};

struct FileContents {
  std::string bytes;
  /// Taken after the bytes were read.
  FileFacts facts;
};

/// Nothing unless it is a regular file.
std::optional<FileFacts> examine_file(const std::string &path) noexcept;

/// Nothing unless it is a regular file of at most `most` bytes that can be read.
std::optional<FileContents> read_file(const std::string &path, std::uint64_t most);

bool is_executable(const std::string &path) noexcept;

/// Absolute and without links. Empty if there is no such file.
std::string real_path(const std::string &path);

/// The names in a directory, sorted. Empty if there is no such directory.
std::vector<std::string> list_directory(const std::string &path);

/// Makes the directory and those above it that are missing, for this user alone, if it can.
void make_directories(const std::string &path);

/// Replaces a file atomically, by way of a temporary `path.XXXXXX`.
void replace_file(const std::string &path, std::string_view contents);

/// Makes the file if it is missing. What several processes append does not interleave.
void append_to_file(const std::string &path, std::string_view text);

/// Sets the time of modification to now, if it can.
void touch_file(const std::string &path) noexcept;

/// A missing file is not an error.
void remove_file(const std::string &path);

/// Removes the directory, if it can.
void remove_empty_directory(const std::string &path) noexcept;

} // namespace cpudev::os
