// System files held in memory, for tests that replay another machine's.
#pragma once

#include "os/files.hpp"

#include <map>

#include <fnmatch.h>

class CapturedFiles final : public cpudev::os::SystemFiles {
public:
  using Contents = std::map<std::string, std::string>;

  CapturedFiles(std::initializer_list<Contents::value_type> files) : contents(files) {}

  std::string read(const std::string &path) const override {
    const auto file = contents.find(path);
    return file != contents.end() ? file->second : "";
  }

  std::vector<std::string> find(const char *pattern) const override {
    std::vector<std::string> paths;
    for (const auto &[path, text] : contents) {
      if (fnmatch(pattern, path.c_str(), FNM_PATHNAME) == 0) {
        paths.push_back(path);
      }
    }
    return paths;
  }

  Contents contents;
};
