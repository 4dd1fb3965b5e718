#include "os/shared_object.hpp"

#include "os/descriptor.hpp"
#include "os/float_mode.hpp"
#include "support/limits.hpp"
#include "support/user_code.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines it
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace cpudev::os {
namespace {

[[noreturn]] void fail_with_errno(const char *action) {
  const int error = errno;
  fail(error == ENOENT || error == ENOTDIR ? CPUDEV_ERROR_NOT_FOUND : CPUDEV_ERROR_SYSTEM,
       "cannot ", action, ": ", std::generic_category().message(error));
}

class OpenFile {
public:
  OpenFile(int descriptor, const char *action) : descriptor_(descriptor) {
    if (descriptor < 0) {
      fail_with_errno(action);
    }
  }

  int descriptor() const noexcept { return descriptor_.number; }

  struct stat64 status() const {
    struct stat64 status{};
    if (fstat64(descriptor(), &status) != 0) {
      fail_with_errno("examine the file");
    }
    return status;
  }

private:
  Descriptor descriptor_;
};

/// Covers an object's constructors or destructors. Those of one linked with -ffast-math turn on
/// flush-to-zero.
struct ForeignCodeScope {
  UserCallScope user_call{0};
  FloatModeScope float_mode{false};
};

/// A path to an open file that no other mapped object can have. The loader knows objects by name,
/// and descriptors are recycled, so the inode's number is spelt out in steps that go nowhere.
std::string unique_path(const OpenFile &file) {
  // A debugger would take "self" for its own process, and getpid() may be of another namespace.
  std::string process(16, '\0');
  const ssize_t length = readlink("/proc/self", process.data(), process.size());
  if (length < 0) {
    fail(CPUDEV_ERROR_SYSTEM, "loading a copy from memory needs /proc, which is not mounted");
  }
  process.resize(length);
  std::string path = concat("/proc/", process, "/fd/");
  for (std::uint64_t bits = file.status().st_ino; bits != 0; bits >>= 1) {
    path += (bits & 1) != 0 ? "./" : "/";
  }
  return concat(path, file.descriptor());
}

bool is_mapped(const std::string &path) noexcept {
  void *handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle != nullptr) {
    const ForeignCodeScope scope;
    dlclose(handle);
  }
  return handle != nullptr;
}

} // namespace

const ElfW(Ehdr) & own_elf_header() noexcept { return __ehdr_start; }

std::vector<std::byte> read_library_file(const char *path) {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const OpenFile file(open64(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), "open the file");
  const struct stat64 status = file.status();
  if (!S_ISREG(status.st_mode)) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "not a regular file");
  }
  limits::library_bytes.check(status.st_size);
  std::vector<std::byte> contents(static_cast<std::size_t>(status.st_size));
  for (std::size_t done = 0; done < contents.size();) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(file.descriptor(), &contents[done], contents.size() - done));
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

std::vector<std::string> list_directory(const std::string &path) {
  const auto close_directory = [](DIR *open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close_directory)> directory(opendir(path.c_str()));
  if (!directory && errno != ENOENT && errno != ENOTDIR) {
    const int error = errno;
    fail(CPUDEV_ERROR_SYSTEM, "cannot list ", path, ": ", std::generic_category().message(error));
  }
  std::vector<std::string> names;
  while (const dirent64 *entry = directory ? readdir64(directory.get()) : nullptr) {
    names.emplace_back(entry->d_name);
  }
  std::ranges::sort(names);
  return names;
}

SharedObject::SharedObject(const std::string &path) {
  const ForeignCodeScope scope;
  handle_.reset(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (!handle_) {
    std::string_view reason = dlerror();
    if (reason.starts_with(path + ": ")) {
      reason.remove_prefix(path.size() + 2);
    }
    fail(CPUDEV_ERROR_INVALID_BINARY, "the loader refused it: ", reason);
  }
}

SharedObject SharedObject::from_file(const char *path, Bytes image) {
  // Mapping the file itself lets profilers find its symbols, and $ORIGIN its neighbours.
  const std::unique_ptr<char, decltype(&free)> resolved(realpath(path, nullptr), free);
  // But the loader would expand a "$" in the path, and for a name or inode that it has mapped, it
  // would return that code, however the file has changed since.
  if (!resolved || std::string_view(resolved.get()).find('$') != std::string_view::npos ||
      is_mapped(resolved.get())) {
    return from_memory(image);
  }
  return SharedObject(resolved.get());
}

SharedObject SharedObject::from_memory(Bytes image) {
  const OpenFile file(memfd_create("cpudev-kernels", MFD_CLOEXEC), "make a file in memory");
  while (!image.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file.descriptor(), image.data(), image.size()));
    if (count < 0) {
      fail_with_errno("write a file in memory");
    }
    image = image.subspan(count);
  }
  return SharedObject(unique_path(file));
}

void *SharedObject::symbol(const char *name) const noexcept { return dlsym(handle_.get(), name); }

void SharedObject::Unload::operator()(void *handle) const noexcept {
  const ForeignCodeScope scope;
  dlclose(handle);
}

} // namespace cpudev::os
