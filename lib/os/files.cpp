#include "os/files.hpp"

#include <cstdio>
#include <memory>

#include <glob.h>

namespace cpudev::os {
namespace {

class RealFiles final : public SystemFiles {
public:
  std::string read(const std::string &path) const override {
    constexpr auto close = [](std::FILE *file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "re"));
    std::string text;
    // The kernel makes these files as they are read, so they have no size to ask for.
    while (file && std::feof(file.get()) == 0) {
      char buffer[4096];
      text.append(buffer, std::fread(buffer, 1, sizeof buffer, file.get()));
      if (std::ferror(file.get()) != 0) {
        return {};
      }
    }
    return text;
  }

  std::vector<std::string> find(const char *pattern) const override {
    glob_t matches{};
    const std::unique_ptr<glob_t, void (*)(glob_t *)> owner(&matches, globfree);
    glob(pattern, GLOB_NOSORT, nullptr, &matches);
    return {matches.gl_pathv, matches.gl_pathv + matches.gl_pathc};
  }
};

} // namespace

const SystemFiles &system_files() noexcept {
  static constexpr RealFiles files;
  return files;
}

} // namespace cpudev::os
