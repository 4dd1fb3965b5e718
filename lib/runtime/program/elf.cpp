#include "program/elf.hpp"

#include "program/elf_image.hpp"
#include "support/limits.hpp"
#include "target/kernel_format.hpp"

#include <cpudev/program.h>

#include <algorithm>
#include <optional>

namespace cpudev::program {
namespace {

using target::Architecture;
using target::table_function;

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

void check_dynamic_section(elf::Bytes image, std::span<const elf::Segment> segments) {
  const elf::DynamicSection dynamic(image, segments);
  std::string_view names;
  for (const DynamicTable &table : dynamic_tables) {
    const std::uint64_t address = dynamic.value_of(table.address_tag);
    const std::uint64_t size = dynamic.value_of(table.size_tag);
    if (address != 0 && (size != 0 || table.size_tag == DT_NULL)) {
      const elf::Bytes bytes = elf::mapped(image, segments, address, size, table.name);
      names = table.address_tag == DT_STRTAB ? elf::as_text(bytes) : names;
    }
  }
  if (names.find({table_function, sizeof table_function}) == std::string_view::npos) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "not a kernel library: it does not export ", table_function,
         ", which CPUDEV_LIBRARY() defines");
  }
}

target::Target parse_note(elf::Bytes descriptor) {
  check_format_version(elf::read<std::uint32_t>(descriptor, 0, "the note's version"));
  const std::string_view text = elf::as_text(descriptor.subspan(sizeof(std::uint32_t)));
  const std::size_t length = text.find('\0');
  if (length == std::string_view::npos) {
    elf::damaged("the note's target does not end in a NUL");
  }
  return target::Target::parse(text.substr(0, length));
}

/// Calls `visit` with the descriptor of each of our notes of one type.
template <class Visit>
void for_each_note(elf::Bytes image, const elf::Segment &segment, std::uint32_t type, Visit visit) {
  const elf::Bytes notes = elf::slice(image, segment.p_offset, segment.p_filesz, "a segment");
  const std::uint64_t alignment = segment.p_align == 8 ? 8 : 4;
  const auto aligned = [&](std::uint64_t offset) { return (offset + alignment - 1) & -alignment; };
  for (std::uint64_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= notes.size();) {
    const auto note = elf::read<ElfW(Nhdr)>(notes, offset, "a note");
    const elf::Bytes owner =
        elf::slice(notes, offset + sizeof note, note.n_namesz, "a note's owner");
    offset = aligned(offset + sizeof note + note.n_namesz);
    if (elf::as_text(owner) == target::note_owner && note.n_type == type) {
      visit(elf::slice(notes, offset, note.n_descsz, "the note"));
    }
    offset = aligned(offset + note.n_descsz);
  }
}

target::Target add_up_notes(elf::Bytes image, std::span<const elf::Segment> segments,
                            const elf::Header &header) {
  const Architecture architecture = elf::architecture_of(header);
  std::optional<target::Target> sum;
  std::uint64_t note_bytes = 0;
  for (const elf::Segment &segment : segments) {
    if (segment.p_type != PT_NOTE || segment.p_filesz == 0) {
      continue;
    }
    if (note_bytes += segment.p_filesz; note_bytes > image.size()) {
      elf::damaged("its note segments overlap");
    }
    for_each_note(image, segment, target::note_type, [&](elf::Bytes descriptor) {
      const target::Target target = parse_note(descriptor);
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
    return target::Target::parse(target::base_name(architecture));
  }
  return *sum;
}

} // namespace

void check_format_version(std::uint32_t version) {
  if (version == 0) {
    elf::damaged("its format version is 0");
  }
  if (version > CPUDEV_FORMAT_VERSION) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FORMAT, "its format version is ", version,
         ", and this libcpudev reads up to ", CPUDEV_FORMAT_VERSION);
  }
}

std::string_view find_manifest(elf::Bytes image) {
  std::string_view manifest;
  for (const elf::Segment &segment : elf::read_segments(image, elf::read_header(image))) {
    if (segment.p_type == PT_NOTE && segment.p_filesz != 0) {
      for_each_note(image, segment, target::manifest_note_type,
                    [&](elf::Bytes descriptor) { manifest = elf::as_text(descriptor); });
    }
  }
  return manifest;
}

target::Target read_library_target(elf::Bytes image) {
  limits::library_bytes.check(image.size());
  const elf::Header header = elf::read_header(image);
  const std::vector<elf::Segment> segments = elf::read_segments(image, header);
  // The notes come first: a newer format may export something else.
  const target::Target target = add_up_notes(image, segments, header);
  check_dynamic_section(image, segments);
  return target;
}

} // namespace cpudev::program
