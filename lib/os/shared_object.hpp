// Finding, reading and loading shared objects.
#pragma once

#include <elf.h>
#include <link.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace cpudev::os {

class OpenFile;

using Bytes = std::span<const std::byte>;

/// This library's own header, which tells the class, byte order and machine that can be loaded.
const ElfW(Ehdr) & own_elf_header() noexcept;

/// The real directory of this library. Empty if its objects are linked into the program.
std::string own_directory();

/// A handle to the library of that name, which then stays loaded permanently. Null if the process
/// has not loaded it.
void *pin_if_loaded(const char *name) noexcept;
/// Null if the library has no such symbol.
void *find_symbol(void *library, const char *name) noexcept;

/// The contents of a regular file, up to the limit on a kernel library. Errors leave out the path.
std::string read_library_file(const char *path);

/// What the program, or a library in its global scope, defines by that name; or null.
void *global_symbol(const char *name) noexcept;

/// A loaded shared object. Each has its own copy of the object's variables. Neither loading nor
/// unloading lets the object change the thread's floating-point mode.
class SharedObject {
public:
  SharedObject() = default;

  /// `image` holds the file's contents.
  static SharedObject from_file(const char *path, Bytes image);
  static SharedObject from_memory(Bytes image);
  /// A library that another depends on, such as libm.so.6. All its users share one copy.
  static SharedObject dependency(const std::string &name);

  /// How many objects made by from_file() and from_memory() are still loaded.
  static std::size_t live_copies() noexcept;

  /// Null if the object has no such symbol.
  void *symbol(const char *name) const noexcept;

private:
  struct Unload {
    void operator()(void *handle) const noexcept;

    bool is_copy;
  };

  SharedObject(const std::string &path, bool is_copy);

  /// The file in memory of a copy with debug information, which a debugger reads as it needs to.
  std::shared_ptr<const OpenFile> file_;
  std::unique_ptr<void, Unload> handle_{nullptr, Unload{false}};
};

} // namespace cpudev::os
