#include "os/file_system.hpp"

#include "os/clock.hpp"
#include "os/open_file.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include <dirent.h>
#include <fcntl.h>

namespace cpudev::os {
namespace {

FileFacts facts_of(const struct stat64 &status) noexcept {
  return {.size = static_cast<std::uint64_t>(status.st_size),
          .modified_ns = to_ns(status.st_mtim),
          .changed_ns = to_ns(status.st_ctim),
          .is_trusted = (status.st_uid == geteuid() || status.st_uid == 0) &&
                        (status.st_mode & (S_IWGRP | S_IWOTH)) == 0};
}

} // namespace

std::optional<FileFacts> examine_file(const std::string &path) noexcept {
  struct stat64 status{};
  if (stat64(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return facts_of(status);
}

std::optional<FileContents> read_file(const std::string &path, std::uint64_t most) try {
  const std::optional<FileFacts> facts = examine_file(path);
  if (!facts || facts->size > most) {
    return std::nullopt;
  }
  const OpenFile file(open64(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), "open the file");
  return FileContents{file.read(static_cast<std::size_t>(facts->size)), facts_of(file.status())};
} catch (const Error &) {
  return std::nullopt;
}

bool is_executable(const std::string &path) noexcept {
  return examine_file(path) && access(path.c_str(), X_OK) == 0;
}

std::string real_path(const std::string &path) {
  std::string resolved(PATH_MAX, '\0');
  return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.c_str() : "";
}

std::vector<std::string> list_directory(const std::string &path) {
  const std::string action = "list " + path;
  const auto close_directory = [](DIR *open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close_directory)> directory(opendir(path.c_str()));
  if (!directory && errno != ENOENT && errno != ENOTDIR) {
    fail_with_errno(action);
  }
  std::vector<std::string> names;
  while (const dirent64 *entry = directory ? readdir64(directory.get()) : nullptr) {
    names.emplace_back(entry->d_name);
  }
  std::ranges::sort(names);
  return names;
}

void make_directories(const std::string &path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

void replace_file(const std::string &path, std::string_view contents) {
  std::string temporary = path + ".XXXXXX";
  const OpenFile file(mkostemp64(temporary.data(), O_CLOEXEC), "make a file");
  try {
    file.write(contents);
    // The permissions of the directory decide who else may read the file.
    fchmod(file.descriptor(), S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH);
    if (std::rename(temporary.c_str(), path.c_str()) != 0) {
      fail_with_errno("rename a file");
    }
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

void append_to_file(const std::string &path, std::string_view text) {
  const std::string action = concat("append to '", path, '\'');
  // Without O_NONBLOCK, a FIFO that has no reader would block here.
  const OpenFile file(
      open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666),
      action.c_str());
  if (write(file.descriptor(), text.data(), text.size()) != static_cast<ssize_t>(text.size())) {
    fail_with_errno(action);
  }
}

void touch_file(const std::string &path) noexcept { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

void remove_file(const std::string &path) {
  const std::string action = "remove " + path;
  if (unlink(path.c_str()) != 0 && errno != ENOENT) {
    fail_with_errno(action);
  }
}

void remove_empty_directory(const std::string &path) noexcept { rmdir(path.c_str()); }

} // namespace cpudev::os
