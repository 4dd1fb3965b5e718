#include "os/open_file.hpp"

#include "support/error.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>

namespace cpudev::os {
namespace {

Descriptor numbered_from(int lowest, Descriptor given, const char *action) {
  if (given.number < 0) {
    fail_with_errno(action);
  }
  if (given.number >= lowest) {
    return given;
  }
  Descriptor copy(fcntl(given.number, F_DUPFD_CLOEXEC, lowest));
  if (copy.number < 0) {
    fail_with_errno(action);
  }
  return copy;
}

} // namespace

void fail_with_errno(std::string_view action) {
  const int error = errno;
  fail(error == ENOENT || error == ENOTDIR ? CPUDEV_ERROR_NOT_FOUND : CPUDEV_ERROR_SYSTEM,
       "cannot ", action, ": ", std::generic_category().message(error));
}

OpenFile::OpenFile(int descriptor, const char *action, int lowest)
    : descriptor_(numbered_from(lowest, Descriptor(descriptor), action)) {}

OpenFile OpenFile::in_memory(const char *name, std::string_view contents, int lowest) {
  OpenFile file(memfd_create(name, MFD_CLOEXEC), "make a file in memory", lowest);
  file.write(contents);
  return file;
}

struct stat64 OpenFile::status() const {
  struct stat64 status{};
  if (fstat64(descriptor(), &status) != 0) {
    fail_with_errno("examine the file");
  }
  return status;
}

std::string OpenFile::read(std::size_t size) const {
  std::string contents(size, '\0');
  for (std::size_t done = 0; done < contents.size();) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread64(descriptor(), &contents[done], size - done, static_cast<off64_t>(done)));
    if (count < 0) {
      fail_with_errno("read the file");
    }
    if (count == 0) {
      contents.resize(done);
    }
    done += count;
  }
  return contents;
}

void OpenFile::write(std::string_view contents) const {
  for (std::size_t done = 0; done < contents.size();) {
    const ssize_t count = TEMP_FAILURE_RETRY(pwrite64(
        descriptor(), &contents[done], contents.size() - done, static_cast<off64_t>(done)));
    if (count < 0) {
      fail_with_errno("write the file");
    }
    done += count;
  }
}

} // namespace cpudev::os
