// Only a library's code knows where its table is. So the file is laid out in memory, as if it were
// loaded at address zero, and searched for a table all of whose records are sound.
#include "library_file.hpp"

#include "device.hpp"
#include "format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include <link.h>

namespace cli {
namespace {

/// That of cpudev_program_load().
constexpr std::uint64_t largest_library = 1 << 30;

struct Damaged : std::runtime_error {
  Damaged() : std::runtime_error("it is damaged") {}
};

std::uintptr_t address_of(const void *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// Fields past `size` are zero.
template <class T> T read(std::string_view bytes, std::uint64_t at, std::size_t size = sizeof(T)) {
  if (at > bytes.size() || size > bytes.size() - at) {
    throw Damaged();
  }
  T value{};
  std::memcpy(static_cast<void *>(&value), bytes.data() + at, std::min(size, sizeof value));
  return value;
}

class Image {
public:
  explicit Image(std::string_view file) {
    const auto header = read<ElfW(Ehdr)>(file, 0);
    std::uint64_t dynamic = 0;
    for (unsigned index = 0; index < header.e_phnum; ++index) {
      const auto segment = read<ElfW(Phdr)>(file, header.e_phoff + index * sizeof(ElfW(Phdr)));
      dynamic = segment.p_type == PT_DYNAMIC ? segment.p_vaddr : dynamic;
      if (segment.p_type == PT_LOAD && segment.p_filesz != 0) {
        if (segment.p_vaddr > largest_library || segment.p_offset > file.size()) {
          throw Damaged();
        }
        bytes_.resize(segment.p_vaddr);
        bytes_ += file.substr(segment.p_offset, segment.p_filesz);
      }
    }
    for (; read<ElfW(Dyn)>(bytes_, dynamic).d_tag != DT_NULL; dynamic += sizeof(ElfW(Dyn))) {
      dynamic_.push_back(read<ElfW(Dyn)>(bytes_, dynamic));
    }
    relocate(DT_RELA, DT_RELASZ, sizeof(ElfW(Rela)));
    relocate(DT_REL, DT_RELSZ, sizeof(ElfW(Rel)));
  }

  std::vector<std::string> needed_libraries() const {
    std::vector<std::string> names;
    for (const ElfW(Dyn) & entry : dynamic_) {
      if (entry.d_tag == DT_NEEDED) {
        names.push_back(text(value_of(DT_STRTAB) + entry.d_un.d_val));
      }
    }
    return names;
  }

  /// Fills in the format's version and the kernels. False if there is no table.
  bool find_table(LibraryFile &library) const {
    for (std::size_t at = 0; at + sizeof(cpudev_library) <= bytes_.size(); at += sizeof(void *)) {
      const auto table = read<cpudev_library>(bytes_, at);
      if (!may_be_table(table)) {
        continue;
      }
      try {
        library.kernels = kernels_of(table);
        library.format_version = table.format_version;
        if (!library.kernels.empty()) {
          return true;
        }
      } catch (const Damaged &) {
        continue;
      }
    }
    return library.format_version != 0;
  }

private:
  std::uint64_t value_of(std::int64_t tag) const {
    const auto found = std::ranges::find(dynamic_, tag, &ElfW(Dyn)::d_tag);
    return found == dynamic_.end() ? 0 : found->d_un.d_val;
  }

  /// At address zero, every relocation of a pointer gives its symbol's value plus its addend.
  void relocate(std::int64_t table_tag, std::int64_t size_tag, std::size_t stride) {
    for (std::uint64_t offset = 0; offset < value_of(size_tag); offset += stride) {
      const auto entry = read<ElfW(Rela)>(bytes_, value_of(table_tag) + offset, stride);
      if (entry.r_offset > bytes_.size() - sizeof(void *)) {
        continue;
      }
      const std::uint64_t symbol = entry.r_info >> (sizeof(void *) == 8 ? 32 : 8);
      const std::uintptr_t value =
          read<ElfW(Sym)>(bytes_, value_of(DT_SYMTAB) + symbol * sizeof(ElfW(Sym))).st_value +
          (table_tag == DT_RELA ? entry.r_addend : read<std::uintptr_t>(bytes_, entry.r_offset));
      std::memcpy(&bytes_[entry.r_offset], &value, sizeof value);
    }
  }

  bool may_be_table(const cpudev_library &table) const {
    return table.struct_size >= offsetof(cpudev_library, variables) && table.struct_size < 256 &&
           table.format_version != 0 && table.format_version <= CPUDEV_FORMAT_VERSION &&
           table.reserved == 0 && address_of(table.target) < bytes_.size() &&
           address_of(table.kernels) < bytes_.size() &&
           (table.kernel_count != 0 || (table.kernels == nullptr && table.target != nullptr));
  }

  std::string text(std::uint64_t at) const {
    if (at >= bytes_.size()) {
      throw Damaged();
    }
    return at == 0 ? "" : bytes_.c_str() + at;
  }

  template <class Record> Record record(std::uint64_t at, std::size_t least_size) const {
    const auto size = read<std::uint32_t>(bytes_, at);
    if (size < least_size || size > 4096) {
      throw Damaged();
    }
    return read<Record>(bytes_, at, size);
  }

  std::vector<KernelRecord> kernels_of(const cpudev_library &table) const {
    std::vector<KernelRecord> kernels;
    for (std::uint64_t index = 0; index < table.kernel_count; ++index) {
      const auto fields = record<cpudev_kernel_desc>(
          read<std::uintptr_t>(bytes_, address_of(table.kernels) + index * sizeof(void *)),
          offsetof(cpudev_kernel_desc, flags));
      KernelRecord &kernel = kernels.emplace_back(KernelRecord{
          fields, text(address_of(fields.name)), text(address_of(fields.attributes)), {}});
      if (kernel.name.empty() || fields.entry == nullptr) {
        throw Damaged();
      }
      for (std::uint64_t at = address_of(fields.parameters);
           kernel.parameters.size() < fields.parameter_count;) {
        const auto each = record<cpudev_parameter>(at, offsetof(cpudev_parameter, element_size));
        kernel.parameters.push_back(
            {each, text(address_of(each.name)), text(address_of(each.type_name))});
        at += each.struct_size;
      }
    }
    return kernels;
  }

  std::string bytes_;
  std::vector<ElfW(Dyn)> dynamic_;
};

std::string declaration_of(const ParameterRecord &parameter) {
  constexpr const char *spaces[]{"", "global", "constant", "local"};
  const cpudev_parameter &fields = parameter.fields;
  const bool is_pointer = fields.kind == CPUDEV_PARAMETER_POINTER;
  const bool lacks_const = is_pointer && (fields.qualifiers & CPUDEV_QUALIFIER_CONST) != 0 &&
                           fields.address_space != CPUDEV_SPACE_CONSTANT &&
                           parameter.type_name.find("const") == std::string::npos;
  return join({fields.kind == CPUDEV_PARAMETER_LOCAL ? "local"
               : is_pointer                          ? spaces[fields.address_space % 4]
                                                     : "",
               lacks_const ? "const" : "",
               parameter.type_name.empty() ? counted(fields.size, "byte") : parameter.type_name,
               parameter.name},
              " ");
}

} // namespace

std::string KernelRecord::signature() const {
  std::vector<std::string> declarations(parameters.size());
  std::ranges::transform(parameters, declarations.begin(), declaration_of);
  return fmt::format("{}({})", name, join(declarations));
}

LibraryFile::LibraryFile(const std::string &file) : path(file) {
  cpudev_binary binary{};
  binary.struct_size = sizeof binary;
  binary.path = file.c_str();
  check(fetch(target,
              [&](auto... protocol) { return cpudev_binary_get_target(&binary, protocol...); }));
  target.pop_back();
  if (cpudev_target_check(Device::root().handle(), target.c_str()) != CPUDEV_SUCCESS) {
    obstacle = cpudev_error_message();
  }
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  try {
    const Image image(contents.view());
    libraries = image.needed_libraries();
    if (!image.find_table(*this)) {
      throw std::runtime_error("it has no table of kernels that can be read without running it");
    }
  } catch (const std::runtime_error &fault) {
    throw std::runtime_error(fmt::format("{}: {}", file, fault.what()));
  }
}

} // namespace cli
