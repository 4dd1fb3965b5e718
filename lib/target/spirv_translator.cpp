#include "target/spirv_translator.hpp"

#include "os/file_system.hpp"
#include "support/parse.hpp"

namespace cpudev::target {

std::string find_spirv_translator(const SettingReader &settings, const std::string &compiler) {
  if (const std::string named = settings.text("CPUDEV_SPIRV_TRANSLATOR"); !named.empty()) {
    return os::is_executable(named) ? os::real_path(named) : "";
  }
  const std::string search_path = settings.text("PATH");
  std::vector<std::string_view> folders = parse::split(search_path, ':');
  folders.insert(folders.begin(), std::string_view(compiler).substr(0, compiler.rfind('/')));
  for (const std::string_view folder : folders) {
    // A relative folder would make the answer depend on where the program is run.
    const std::string path = concat(folder, "/llvm-spirv-19");
    if (folder.starts_with('/') && os::is_executable(path)) {
      return os::real_path(path);
    }
  }
  return {};
}

} // namespace cpudev::target
