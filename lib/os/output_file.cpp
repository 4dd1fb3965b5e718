#include "os/output_file.hpp"

#include "support/error.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cpudev::os {

OutputFile::OutputFile(const std::string &path) : path_(path) {
  if (!open()) {
    path_ = concat(path, '.', getpid());
    if (!open()) {
      refuse();
    }
  }
}

bool OutputFile::open() {
  // Without O_NONBLOCK, a FIFO would block here instead of being refused.
  const int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  if (descriptor < 0) {
    refuse();
  }
  descriptor_ = std::make_unique<Descriptor>(descriptor);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return false;
  }
  // A device such as /dev/null has no length to cut.
  if (ftruncate(descriptor, 0) != 0 && errno != EINVAL) {
    refuse();
  }
  return true;
}

void OutputFile::write_at(std::uint64_t offset, std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written =
        pwrite64(descriptor_->number, text.data(), text.size(), static_cast<off64_t>(offset));
    if (written >= 0) {
      offset += static_cast<std::uint64_t>(written);
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      refuse();
    }
  }
}

void OutputFile::refuse() const {
  fail(CPUDEV_ERROR_SYSTEM, "cannot write '", path_, "': ", std::strerror(errno));
}

} // namespace cpudev::os
