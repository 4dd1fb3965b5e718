#include "api/extensions.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace cpudev::opencl {

static_assert(std::ranges::all_of(target::extensions, [](const target::Extension &row) {
  return row.name.size() < CL_NAME_VERSION_MAX_NAME_SIZE;
}));

std::vector<cl_name_version> versioned_extensions(std::initializer_list<ExtensionKind> kinds) {
  std::vector<cl_name_version> list;
  for (const target::Extension &row : target::extensions) {
    if (row.listed && std::ranges::count(kinds, row.kind) != 0) {
      cl_name_version &added = list.emplace_back();
      added.version = CL_MAKE_VERSION(row.version.major, row.version.minor, row.version.patch);
      row.name.copy(added.name, row.name.size());
    }
  }
  return list;
}

std::string names_of(const std::vector<cl_name_version> &list) {
  std::string names;
  for (const cl_name_version &entry : list) {
    names += concat(names.empty() ? "" : " ", entry.name);
  }
  return names;
}

} // namespace cpudev::opencl
