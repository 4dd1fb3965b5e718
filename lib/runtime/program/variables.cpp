#include "program/variables.hpp"

#include "os/process.hpp"
#include "program/record.hpp"
#include "support/limits.hpp"

#include <bit>
#include <cstring>

namespace cpudev::program {
namespace {

/// Two programs' variables then share no cache line.
constexpr std::uint64_t least_block_alignment = 128;
/// Fresh pages are zero already, and cost nothing until they are used.
constexpr std::uint64_t smallest_mapped_block = 64 << 10;

void check_layout(const target::Variables &layout) {
  limits::variable_bytes.check(layout.size);
  const auto is_within = [](std::uint64_t offset, std::uint64_t size, std::uint64_t end) {
    return offset <= end && size <= end - offset;
  };
  const auto is_initial = [&](std::uint64_t offset) {
    return is_within(offset, sizeof(std::uintptr_t), layout.initial_bytes.size());
  };
  const auto is_inside = [&](const target::NamedVariable &variable) {
    return is_within(variable.offset, variable.size, layout.size);
  };
  if (!std::has_single_bit(layout.alignment) || layout.alignment > limits::variable_bytes.most) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "its variables cannot be aligned to ", layout.alignment);
  }
  if (layout.initial_bytes.size() > layout.size ||
      !std::ranges::all_of(layout.pointers, is_initial) ||
      !std::ranges::all_of(layout.named, is_inside)) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "a part of its variables lies outside their ", layout.size,
         " bytes");
  }
}

template <class T> std::span<const T> array_at(const T *first, std::uint64_t count) {
  limits::variable_bytes.check(count);
  if (first == nullptr && count != 0) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "an array in the record of its variables is NULL");
  }
  return {first, static_cast<std::size_t>(count)};
}

} // namespace

target::Variables read_variables(const cpudev_variables *record) {
  read_record(record, 0, "the record of its variables");
  const auto bytes =
      array_at(static_cast<const char *>(record->initial_bytes), record->initial_size);
  const auto pointers = array_at(record->pointers, record->pointer_count);
  target::Variables layout{record->size,
                           record->alignment,
                           {bytes.begin(), bytes.end()},
                           {pointers.begin(), pointers.end()},
                           {}};
  for (const cpudev_variable &each : array_at(record->named, record->named_count)) {
    layout.named.push_back({each.name != nullptr ? each.name : "", each.offset, each.size});
  }
  return layout;
}

VariableBlock::VariableBlock(const target::Variables &layout)
    : size_(layout.size), named_(layout.named) {
  check_layout(layout);
  if (size_ == 0) {
    return;
  }
  const auto size = static_cast<std::size_t>(size_);
  const auto alignment =
      static_cast<std::size_t>(std::max(layout.alignment, least_block_alignment));
  if (size >= smallest_mapped_block) {
    const std::size_t page_size = os::system_page_size();
    memory_ = os::map_pages(size, std::max(alignment, page_size), page_size);
  } else {
    memory_ = os::allocate_from_heap(size, alignment);
    std::memset(data(), 0, size);
  }
  std::memcpy(data(), layout.initial_bytes.data(), layout.initial_bytes.size());
  for (const std::uint64_t offset : layout.pointers) {
    std::uintptr_t address = 0;
    std::memcpy(&address, data() + offset, sizeof address);
    address += reinterpret_cast<std::uintptr_t>(data());
    std::memcpy(data() + offset, &address, sizeof address);
  }
}

std::span<std::byte> VariableBlock::find(std::string_view name) const {
  const auto found = std::ranges::find(named_, name, &target::NamedVariable::name);
  if (found == named_.end()) {
    fail(CPUDEV_ERROR_NOT_FOUND, "the program has no variable \"", name, '"');
  }
  return {data() + found->offset, static_cast<std::size_t>(found->size)};
}

} // namespace cpudev::program
