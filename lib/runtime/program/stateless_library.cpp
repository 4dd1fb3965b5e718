#include "program/stateless_library.hpp"

#include "os/process.hpp"
#include "program/elf.hpp"
#include "program/elf_image.hpp"
#include "support/limits.hpp"
#include "target/kernel_format.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace cpudev::program {
namespace {

// Any other type or tag needs the dynamic loader: for thread-local storage, constructors, symbol
// versions or search paths.
constexpr std::uint32_t plain_segment_types[]{PT_LOAD,         PT_DYNAMIC,   PT_PHDR,     PT_NOTE,
                                              PT_GNU_EH_FRAME, PT_GNU_STACK, PT_GNU_RELRO};
constexpr std::int64_t plain_dynamic_tags[]{
    DT_NEEDED, DT_FLAGS,  DT_FLAGS_1, DT_STRTAB,    DT_STRSZ,  DT_SYMTAB,   DT_SYMENT, DT_GNU_HASH,
    DT_RELA,   DT_RELASZ, DT_RELAENT, DT_RELACOUNT, DT_JMPREL, DT_PLTRELSZ, DT_PLTREL, DT_PLTGOT};

struct RelocationTypes {
  std::uint16_t machine;
  /// The library's own address, plus the addend.
  std::uint32_t relative;
  /// A symbol's address, plus the addend.
  std::uint32_t symbolic[3];
};

constexpr RelocationTypes relocation_types[]{
    {EM_X86_64, R_X86_64_RELATIVE, {R_X86_64_64, R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT}},
    {EM_AARCH64, R_AARCH64_RELATIVE, {R_AARCH64_ABS64, R_AARCH64_GLOB_DAT, R_AARCH64_JUMP_SLOT}}};

/// Each step returns false, or null, to leave the library to the dynamic loader, which either loads
/// it or reports the error.
class StatelessLoader {
public:
  explicit StatelessLoader(os::Bytes image)
      : image_(image), header_(elf::read_header(image)),
        segments_(elf::read_segments(image, header_)), dynamic_(image, segments_) {}

  std::optional<StatelessLibrary> load() {
    if (!is_stateless() || !copy_segments()) {
      return std::nullopt;
    }
    for (const auto &entry : dynamic_.entries) {
      if (entry.d_tag == DT_NEEDED) {
        library_.dependencies.push_back(os::SharedObject::dependency(name_at(entry.d_un.d_val)));
      }
    }
    library_.table_function = find_table_function();
    if (library_.table_function == nullptr || !relocate(DT_RELA, DT_RELASZ) ||
        !relocate(DT_JMPREL, DT_PLTRELSZ) || !os::make_executable(library_.pages)) {
      return std::nullopt;
    }
    return std::move(library_);
  }

private:
  /// A library is stateless if all its writable data becomes read-only after relocation.
  bool is_stateless() const {
    const auto relro = std::ranges::find(segments_, PT_GNU_RELRO, &elf::Segment::p_type);
    const auto is_plain_segment = [&](const elf::Segment &segment) {
      const bool is_writable = segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0;
      return std::ranges::count(plain_segment_types, segment.p_type) != 0 &&
             (!is_writable || (relro != segments_.end() && segment.p_vaddr == relro->p_vaddr &&
                               segment.p_memsz <= relro->p_memsz));
    };
    const auto is_plain_entry = [](const auto &entry) {
      return std::ranges::count(plain_dynamic_tags, entry.d_tag) != 0;
    };
    return elf::architecture_of(header_) != target::Architecture::other &&
           std::ranges::all_of(segments_, is_plain_segment) &&
           std::ranges::all_of(dynamic_.entries, is_plain_entry);
  }

  bool copy_segments() {
    const std::size_t page_size = os::system_page_size();
    std::size_t alignment = page_size;
    for (const elf::Segment &segment : segments_) {
      if (segment.p_type == PT_LOAD) { // Their addresses ascend.
        size_ = segment.p_vaddr + segment.p_memsz;
        alignment = std::max<std::size_t>(alignment, segment.p_align);
      }
    }
    if (size_ > limits::library_bytes.most || !std::has_single_bit(alignment)) {
      return false;
    }
    library_.pages = os::map_pages(size_, alignment, page_size);
    for (const elf::Segment &segment : segments_) {
      if (segment.p_type == PT_LOAD && segment.p_filesz != 0) {
        std::memcpy(library_.pages.get() + segment.p_vaddr, &image_[segment.p_offset],
                    segment.p_filesz);
      }
    }
    return true;
  }

  template <class T> T element(std::uint64_t address, std::uint64_t index) const {
    return elf::read<T>({library_.pages.get(), size_}, address + index * sizeof(T),
                        "an entry of a dynamic table");
  }

  Elf64_Sym symbol_at(std::uint64_t index) const {
    return element<Elf64_Sym>(dynamic_.value_of(DT_SYMTAB), index);
  }

  std::string name_at(std::uint64_t offset) const {
    std::string name;
    while (const char next = element<char>(dynamic_.value_of(DT_STRTAB), offset++)) {
      name += next;
    }
    return name;
  }

  /// cpudev-cc exports only the table function, so that is the first symbol in the hash table.
  void *find_table_function() const {
    const std::uint64_t hash_table = dynamic_.value_of(DT_GNU_HASH);
    if (hash_table == 0) {
      return nullptr;
    }
    const Elf64_Sym symbol = symbol_at(element<std::uint32_t>(hash_table, 1));
    const bool is_found = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_value < size_ &&
                          name_at(symbol.st_name) == target::table_function;
    return is_found ? library_.pages.get() + symbol.st_value : nullptr;
  }

  /// Searches in the dynamic loader's order: the program first.
  void *find_import(const Elf64_Sym &symbol) const {
    if (symbol.st_shndx != SHN_UNDEF) {
      return nullptr;
    }
    const std::string name = name_at(symbol.st_name);
    void *address = os::global_symbol(name.c_str());
    for (const os::SharedObject &dependency : library_.dependencies) {
      address = address != nullptr ? address : dependency.symbol(name.c_str());
    }
    return address;
  }

  bool relocate(std::int64_t table_tag, std::int64_t size_tag) const {
    const auto *types =
        std::ranges::find(relocation_types, header_.e_machine, &RelocationTypes::machine);
    assert(types != std::end(relocation_types));
    const std::uint64_t table = dynamic_.value_of(table_tag);
    const std::uint64_t count = dynamic_.value_of(size_tag) / sizeof(Elf64_Rela);
    for (std::uint64_t index = 0; index < count; ++index) {
      const auto relocation = element<Elf64_Rela>(table, index);
      const std::uint32_t type = ELF64_R_TYPE(relocation.r_info);
      const void *base = nullptr;
      if (type == types->relative) {
        base = library_.pages.get();
      } else if (std::ranges::count(types->symbolic, type) != 0) {
        base = find_import(symbol_at(ELF64_R_SYM(relocation.r_info)));
      }
      const std::uint64_t value = reinterpret_cast<std::uintptr_t>(base) + relocation.r_addend;
      if (base == nullptr || relocation.r_offset > size_ - sizeof value) {
        return false;
      }
      std::memcpy(library_.pages.get() + relocation.r_offset, &value, sizeof value);
    }
    return true;
  }

  os::Bytes image_;
  elf::Header header_;
  std::vector<elf::Segment> segments_;
  elf::DynamicSection dynamic_;
  std::size_t size_ = 0;
  StatelessLibrary library_;
};

} // namespace

std::optional<StatelessLibrary> StatelessLibrary::load(os::Bytes image) {
  return StatelessLoader(image).load();
}

} // namespace cpudev::program
