#include "program/elf_image.hpp"

#include <algorithm>

namespace cpudev::program::elf {

using target::Architecture;

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, const char *what) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "truncated or damaged: ", what, " takes ", size,
         " bytes at offset ", offset, ", and the end is at ", bytes.size());
  }
  return bytes.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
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
  // A target can name x86-64 or AArch64, so those are refused later, by name. Others are refused
  // here.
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

DynamicSection::DynamicSection(Bytes image, std::span<const Segment> segments) {
  const auto dynamic = std::ranges::find(segments, PT_DYNAMIC, &Segment::p_type);
  if (dynamic == segments.end()) {
    damaged("it has no dynamic section");
  }
  const Bytes bytes =
      mapped(image, segments, dynamic->p_vaddr, dynamic->p_filesz, "the dynamic section");
  for (std::size_t offset = 0;; offset += sizeof(ElfW(Dyn))) {
    const auto entry = read<ElfW(Dyn)>(bytes, offset, "an entry of the dynamic section");
    if (entry.d_tag == DT_NULL) {
      return;
    }
    entries.push_back(entry);
  }
}

std::uint64_t DynamicSection::value_of(std::int64_t tag) const noexcept {
  const auto found = std::ranges::find(entries, tag, &ElfW(Dyn)::d_tag);
  return found == entries.end() ? 0 : found->d_un.d_val;
}

} // namespace cpudev::program::elf
