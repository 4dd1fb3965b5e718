#include "host/build_paths.hpp"

#include "os/file_system.hpp"
#include "os/shared_object.hpp"
#include "target/spirv_translator.hpp"

namespace cpudev::host {
namespace {

std::string absolute(const std::string &path) {
  return path.empty() || path.starts_with('/') ? path : concat(os::real_path("."), '/', path);
}

/// PATH is not searched: the compiler must be the one that was built with this library.
std::string installed_compiler() {
  const std::string library = os::own_directory();
  // The compiler's folder in a build tree, and in an installation.
  for (const char *folder : {"../tools/cpudev-cc", CPUDEV_BINDIR_FROM_LIBDIR}) {
    const std::string path = concat(library, '/', folder, "/cpudev-cc");
    if (!library.empty() && os::is_executable(path)) {
      return os::real_path(path);
    }
  }
  return {};
}

} // namespace

BuildPaths BuildPaths::find(const Settings &settings) {
  BuildPaths paths;
  if (settings.compiler.empty()) {
    paths.compiler = installed_compiler();
  } else if (os::is_executable(settings.compiler)) {
    paths.compiler = absolute(settings.compiler);
  }
  if (!paths.compiler.empty()) {
    paths.spirv_translator = target::find_spirv_translator(settings.read, paths.compiler);
  }
  paths.cache = absolute(settings.cache_directory);
  return paths;
}

} // namespace cpudev::host
