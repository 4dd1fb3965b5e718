#include "os/shared_object.hpp"

#include "os/file_system.hpp"
#include "os/float_mode.hpp"
#include "os/fork_guard.hpp"
#include "os/open_file.hpp"
#include "support/limits.hpp"
#include "support/user_code.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <climits>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines it
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace cpudev::os {
namespace {

constinit std::atomic<std::size_t> loaded_copies{0};

/// Guards loading or unloading. A forked child would find the loader's lists half changed, and the
/// constructors of an object linked with -ffast-math turn on flush-to-zero.
struct ForeignCodeScope {
  ForkGuard no_fork;
  UserCallScope user_call{0};
  FloatModeScope float_mode{false};
};

/// A path to an open file that no other mapped object can have. The loader identifies objects by
/// name, and descriptors are recycled, so the path also encodes the inode's number, as "./" for
/// each one bit and "/" for each zero.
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
  const ForeignCodeScope scope;
  void *handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle != nullptr) {
    dlclose(handle);
  }
  return handle != nullptr;
}

/// Zeros stand for what lies beyond the image.
template <class Record> Record record_at(std::string_view image, std::uint64_t offset) {
  Record record{};
  if (offset < image.size()) {
    image.copy(reinterpret_cast<char *>(&record), sizeof record, static_cast<std::size_t>(offset));
  }
  return record;
}

bool has_debug_info(std::string_view image) {
  const auto header = record_at<ElfW(Ehdr)>(image, 0);
  const auto names =
      record_at<ElfW(Shdr)>(image, header.e_shoff + header.e_shstrndx * sizeof(ElfW(Shdr)));
  return names.sh_offset < image.size() &&
         image.substr(names.sh_offset, names.sh_size).find(".debug_info") != image.npos;
}

} // namespace

const ElfW(Ehdr) & own_elf_header() noexcept { return __ehdr_start; }

std::string own_directory() {
  Dl_info symbol;
  void *found = nullptr;
  std::string origin(PATH_MAX, '\0');
  if (dladdr1(&__ehdr_start, &symbol, &found, RTLD_DL_LINKMAP) == 0) {
    return {};
  }
  const std::string_view name = static_cast<link_map *>(found)->l_name;
  // The name may be relative to a directory that the process has left; the origin never is.
  if (name.empty() || dlinfo(found, RTLD_DI_ORIGIN, origin.data()) != 0) {
    return {};
  }
  const std::string path = real_path(concat(origin.c_str(), '/', name.substr(name.rfind('/') + 1)));
  return path.substr(0, path.rfind('/'));
}

void *pin_if_loaded(const char *name) noexcept {
  const ForkGuard no_fork;
  return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

void *find_symbol(void *library, const char *name) noexcept { return dlsym(library, name); }

std::string read_library_file(const char *path) {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const OpenFile file(open64(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), "open the file");
  const struct stat64 status = file.status();
  if (!S_ISREG(status.st_mode)) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "not a regular file");
  }
  limits::library_bytes.check(status.st_size);
  return file.read(static_cast<std::size_t>(status.st_size));
}

void *global_symbol(const char *name) noexcept { return dlsym(RTLD_DEFAULT, name); }

SharedObject::SharedObject(const std::string &path, bool is_copy)
    : handle_(nullptr, Unload{is_copy}) {
  const ForeignCodeScope scope;
  handle_.reset(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (!handle_) {
    std::string_view reason = dlerror();
    if (is_copy && reason.starts_with(path + ": ")) {
      reason.remove_prefix(path.size() + 2);
    }
    fail(CPUDEV_ERROR_INVALID_BINARY, "the loader refused it: ", reason);
  }
  loaded_copies += is_copy ? 1 : 0;
}

SharedObject SharedObject::from_file(const char *path, Bytes image) {
  // Mapping the file itself lets profilers find its symbols, and $ORIGIN its neighbours.
  const std::string resolved = real_path(path);
  // But the loader would expand a "$" in the path. And if it has mapped that name or inode already,
  // it would return the old code even if the file has changed.
  if (resolved.empty() || resolved.find('$') != std::string::npos || is_mapped(resolved)) {
    return from_memory(image);
  }
  return {resolved, true};
}

SharedObject SharedObject::from_memory(Bytes image) {
  const std::string_view bytes(reinterpret_cast<const char *>(image.data()), image.size());
  OpenFile file = OpenFile::in_memory("cpudev-kernels", bytes);
  SharedObject object(unique_path(file), true);
  if (has_debug_info(bytes)) {
    object.file_ = std::make_shared<OpenFile>(std::move(file));
  }
  return object;
}

SharedObject SharedObject::dependency(const std::string &name) { return {name, false}; }

std::size_t SharedObject::live_copies() noexcept { return loaded_copies; }

void *SharedObject::symbol(const char *name) const noexcept { return dlsym(handle_.get(), name); }

void SharedObject::Unload::operator()(void *handle) const noexcept {
  const ForeignCodeScope scope;
  dlclose(handle);
  loaded_copies -= is_copy ? 1 : 0;
}

} // namespace cpudev::os
