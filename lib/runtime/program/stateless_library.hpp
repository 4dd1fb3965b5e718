// Loading a kernel library without the dynamic loader.
//
// The loader walks its list of objects for each that it loads or unloads, and gives each several
// mappings, so thousands of live programs would cost quadratic time and exhaust the mappings. A
// library made by cpudev-cc has no writable data and no constructors, so copying and relocating it
// is enough. Debuggers do not see a library loaded in this way.
#pragma once

#include "os/pages.hpp"
#include "os/shared_object.hpp"

#include <optional>
#include <vector>

namespace cpudev::program {

struct StatelessLibrary {
  /// Nothing if `image`, which read_library_target() has accepted, needs the dynamic loader.
  static std::optional<StatelessLibrary> load(os::Bytes image);

  /// The system libraries that the code calls.
  std::vector<os::SharedObject> dependencies;
  /// One mapping, read-only and executable, which Linux merges with adjacent mappings of that kind.
  os::Block pages;
  void *table_function = nullptr;
};

} // namespace cpudev::program
