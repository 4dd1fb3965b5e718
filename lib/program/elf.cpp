#include "program/elf.hpp"

#include "support/limits.hpp"

#include <cpudev/program.h>

#include <algorithm>
#include <cstring>
#include <optional>

namespace cpudev::program {
namespace {

using host::Architecture;
using os::Bytes;
using Header = ElfW(Ehdr);
using Segment = ElfW(Phdr);

constexpr std::string_view note_owner{"cpudev\0", 7};
constexpr std::uint32_t target_note = 1;

template <class... Parts> [[noreturn]] void damaged(const Parts &...parts) {
  fail(CPUDEV_ERROR_INVALID_BINARY, "damaged: ", parts...);
}

std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, const char *what) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "truncated or damaged: ", what, " takes ", size,
         " bytes at offset ", offset, ", and the end is at ", bytes.size());
  }
  return bytes.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
}

template <class T> T read(Bytes bytes, std::uint64_t offset, const char *what) {
  T value;
  std::memcpy(&value, slice(bytes, offset, sizeof value, what).data(), sizeof value);
  return value;
}

Architecture architecture_of(const Header &header) {
  if (header.e_ident[EI_CLASS] != ELFCLASS64) {
    return Architecture::other;
  }
  return header.e_machine == EM_X86_64    ? Architecture::x86_64
         : header.e_machine == EM_AARCH64 ? Architecture::aarch64
                                          : Architecture::other;
}

Header read_header(Bytes image) {
  if (!as_text(image).starts_with(ELFMAG)) {
    fail(CPUDEV_ERROR_INVALID_BINARY, image.empty() ? "empty, so " : "", "not an ELF file");
  }
  const auto header = read<Header>(image, 0, "the ELF header");
  const Header &own = os::own_elf_header();
  if (header.e_ident[EI_CLASS] != own.e_ident[EI_CLASS] ||
      header.e_ident[EI_DATA] != own.e_ident[EI_DATA]) {
    fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, "built for another architecture, ",
         header.e_ident[EI_CLASS] == ELFCLASS32 ? "32-bit" : "64-bit",
         header.e_ident[EI_DATA] == ELFDATA2MSB ? " big-endian" : " little-endian");
  }
  // A target's base can say that it is for one of the architectures that we know, but no other.
  if (header.e_machine != own.e_machine && architecture_of(header) == Architecture::other) {
    fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, "built for another architecture, ELF machine ",
         header.e_machine);
  }
  if (header.e_type != ET_DYN) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "not a shared object; link it with -shared");
  }
  if (header.e_phentsize != sizeof(Segment)) {
    damaged("its program headers have ", header.e_phentsize, " bytes each");
  }
  return header;
}

/// Every segment lies within the image: the loader maps them unchecked, and faults if not.
std::vector<Segment> read_segments(Bytes image, const Header &header) {
  const Bytes table =
      slice(image, header.e_phoff, header.e_phnum * sizeof(Segment), "the program header table");
  std::vector<Segment> segments;
  std::uint64_t mapped_end = 0;
  for (std::size_t offset = 0; offset < table.size(); offset += sizeof(Segment)) {
    const Segment segment = segments.emplace_back(read<Segment>(table, offset, "a program header"));
    if (segment.p_filesz != 0) {
      slice(image, segment.p_offset, segment.p_filesz, "a segment");
    }
    if (segment.p_type == PT_LOAD &&
        (segment.p_filesz > segment.p_memsz || segment.p_vaddr < mapped_end ||
         __builtin_add_overflow(segment.p_vaddr, segment.p_memsz, &mapped_end))) {
      damaged("segment ", segments.size() - 1, " has an impossible address or size");
    }
  }
  // Sections are never loaded, but their table comes last, and so shows any truncation.
  slice(image, header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize,
        "the section header table");
  return segments;
}

/// The bytes that will be mapped at an address.
Bytes mapped(Bytes image, std::span<const Segment> segments, std::uint64_t address,
             std::uint64_t size, const char *what) {
  for (const Segment &segment : segments) {
    const std::uint64_t offset = address - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && offset < segment.p_filesz &&
        size <= segment.p_filesz - offset) {
      return slice(image, segment.p_offset + offset, size, what);
    }
  }
  damaged(what, " lies outside every segment");
}

/// A table that the loader follows from the dynamic section.
struct DynamicTable {
  std::int64_t address_tag;
  std::int64_t size_tag;
  const char *name;
};

constexpr DynamicTable dynamic_tables[]{
    {DT_STRTAB, DT_STRSZ, "the string table"},
    {DT_SYMTAB, DT_SYMENT, "the symbol table"},
    {DT_HASH, DT_NULL, "the hash table"},
    {DT_GNU_HASH, DT_NULL, "the hash table"},
    {DT_REL, DT_RELSZ, "the relocation table"},
    {DT_RELA, DT_RELASZ, "the relocation table"},
    {DT_JMPREL, DT_PLTRELSZ, "the relocation table"},
    {DT_INIT_ARRAY, DT_INIT_ARRAYSZ, "the list of constructors"},
    {DT_FINI_ARRAY, DT_FINI_ARRAYSZ, "the list of destructors"}};

void check_dynamic_section(Bytes image, std::span<const Segment> segments) {
  const auto dynamic = std::ranges::find(segments, PT_DYNAMIC, &Segment::p_type);
  if (dynamic == segments.end()) {
    damaged("it has no dynamic section");
  }
  const Bytes entries =
      mapped(image, segments, dynamic->p_vaddr, dynamic->p_filesz, "the dynamic section");
  const auto value_of = [&](std::int64_t tag) -> std::uint64_t {
    for (std::size_t offset = 0;; offset += sizeof(ElfW(Dyn))) {
      const auto entry = read<ElfW(Dyn)>(entries, offset, "an entry of the dynamic section");
      if (entry.d_tag == DT_NULL || entry.d_tag == tag) {
        return entry.d_tag == DT_NULL ? 0 : entry.d_un.d_val;
      }
    }
  };
  std::string_view names;
  for (const DynamicTable &table : dynamic_tables) {
    const std::uint64_t address = value_of(table.address_tag);
    const std::uint64_t size = value_of(table.size_tag);
    if (address != 0 && (size != 0 || table.size_tag == DT_NULL)) {
      const Bytes bytes = mapped(image, segments, address, size, table.name);
      names = table.address_tag == DT_STRTAB ? as_text(bytes) : names;
    }
  }
  if (names.find({table_function, sizeof table_function}) == std::string_view::npos) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "not a kernel library: it does not export ", table_function,
         ", which CPUDEV_LIBRARY() defines");
  }
}

host::Target parse_note(Bytes descriptor) {
  check_format_version(read<std::uint32_t>(descriptor, 0, "the note's version"));
  const std::string_view text = as_text(descriptor.subspan(sizeof(std::uint32_t)));
  const std::size_t length = text.find('\0');
  if (length == std::string_view::npos) {
    damaged("the note's target does not end in a NUL");
  }
  return host::Target::parse(text.substr(0, length));
}

/// Calls `visit` with the descriptor of each of our notes.
template <class Visit> void for_each_note(Bytes image, const Segment &segment, Visit visit) {
  const Bytes notes = slice(image, segment.p_offset, segment.p_filesz, "a segment");
  const std::uint64_t alignment = segment.p_align == 8 ? 8 : 4;
  const auto aligned = [&](std::uint64_t offset) { return (offset + alignment - 1) & -alignment; };
  for (std::uint64_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= notes.size();) {
    const auto note = read<ElfW(Nhdr)>(notes, offset, "a note");
    const Bytes owner = slice(notes, offset + sizeof note, note.n_namesz, "a note's owner");
    offset = aligned(offset + sizeof note + note.n_namesz);
    if (as_text(owner) == note_owner && note.n_type == target_note) {
      visit(slice(notes, offset, note.n_descsz, "the note"));
    }
    offset = aligned(offset + note.n_descsz);
  }
}

host::Target add_up_notes(Bytes image, std::span<const Segment> segments, const Header &header) {
  const Architecture architecture = architecture_of(header);
  std::optional<host::Target> sum;
  std::uint64_t note_bytes = 0;
  for (const Segment &segment : segments) {
    if (segment.p_type != PT_NOTE || segment.p_filesz == 0) {
      continue;
    }
    if (note_bytes += segment.p_filesz; note_bytes > image.size()) {
      damaged("its note segments overlap");
    }
    for_each_note(image, segment, [&](Bytes descriptor) {
      const host::Target target = parse_note(descriptor);
      if (target.architecture != architecture && target.architecture != Architecture::other) {
        fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, "built for another architecture, ELF machine ",
             header.e_machine, ", than its note's ", target.name());
      }
      sum = sum.value_or(target);
      sum->architecture = std::max(sum->architecture, target.architecture);
      sum->features |= target.features;
    });
  }
  if (!sum) {
    fail(CPUDEV_ERROR_INVALID_BINARY,
         "not a kernel library: it lacks the note that including <cpudev/kernel.h> adds");
  }
  // native_cpu means any CPU of the machine that the code was compiled for.
  if (sum->architecture == Architecture::other &&
      header.e_machine != os::own_elf_header().e_machine) {
    return host::Target::parse(host::base_name(architecture));
  }
  return *sum;
}

} // namespace

void check_format_version(std::uint32_t version) {
  if (version == 0) {
    damaged("its format version is 0");
  }
  if (version > CPUDEV_FORMAT_VERSION) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FORMAT, "its format version is ", version,
         ", and this libcpudev reads up to ", CPUDEV_FORMAT_VERSION);
  }
}

host::Target read_library_target(Bytes image) {
  limits::library_bytes.check(image.size());
  const Header header = read_header(image);
  const std::vector<Segment> segments = read_segments(image, header);
  // The notes come first: a newer format may export something else.
  const host::Target target = add_up_notes(image, segments, header);
  check_dynamic_section(image, segments);
  return target;
}

} // namespace cpudev::program
