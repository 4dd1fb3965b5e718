#include "check/shadows.hpp"

#include <cstring>

namespace cpudev::check {

void Shadows::start_group(const CallMemory &memory) {
  memory_ = memory;
  local_.assign(static_cast<std::size_t>(memory_.local_size), 0);
  items_.resize(static_cast<std::size_t>(memory_.items_size), 0xff);
}

[[gnu::noinline]] Shadows::Recent Shadows::find_global(std::uint64_t address) {
  auto found = spans_.upper_bound(address);
  if (found == spans_.end() || found->second.start > address) {
    ShadowSpan span = shadow_at(address);
    const auto [place, is_new] = spans_.try_emplace(span.end, span);
    if (!is_new) {
      return {address, 1, nullptr}; // Another thread has changed the extents here.
    }
    found = place;
  }
  const ShadowSpan &span = found->second;
  return {span.start, span.end - span.start, span.defined.get()};
}

[[gnu::always_inline]] inline Shadows::Part Shadows::locate(std::uint64_t address) {
  if (memory_.is_local(address)) {
    const std::uint64_t offset = address - memory_.local;
    return {local_.data() + offset, memory_.local_size - offset, false};
  }
  if (memory_.is_item_memory(address)) {
    const std::uint64_t offset = address - memory_.items;
    return {items_.data() + offset, memory_.items_size - offset, false};
  }
  if (memory_.is_on_stack(address)) {
    const auto depth = static_cast<std::size_t>(memory_.stack_top - address);
    if (depth > stack_.size()) [[unlikely]] {
      stack_.insert(stack_.begin(), depth, 0xff);
    }
    return {stack_.data() + (stack_.size() - depth), depth, false};
  }
  Recent &recent = recent_[slot_of(address)];
  if (address - recent.start >= recent.size) [[unlikely]] {
    recent = find_global(address);
  }
  const std::uint64_t offset = address - recent.start;
  return {recent.defined != nullptr ? recent.defined + offset : nullptr, recent.size - offset,
          true};
}

void Shadows::read(std::uint64_t address, std::uint64_t size, std::uint8_t *defined) {
  for (std::uint64_t done = 0, step = 0; done < size; done += step) {
    const Part part = locate(address + done);
    step = std::min(part.size, size - done);
    part.defined != nullptr ? std::copy_n(part.defined, step, defined + done)
                            : std::fill_n(defined + done, step, 0xff);
  }
}

[[gnu::noinline]] void Shadows::write(std::uint64_t address, std::uint64_t size,
                                      const std::uint8_t *defined) {
  for (std::uint64_t done = 0, step = 0; done < size; done += step) {
    const Part part = locate(address + done);
    step = std::min(part.size, size - done);
    if (part.defined != nullptr) {
      std::copy_n(defined + done, step, part.defined);
    }
  }
}

std::uint64_t Shadows::load(std::uint64_t address, std::uint64_t size) {
  const Part part = locate(address);
  std::uint64_t defined = UINT64_MAX;
  if (part.size < sizeof defined) [[unlikely]] {
    read(address, size, reinterpret_cast<std::uint8_t *>(&defined));
  } else if (part.defined == nullptr) {
    return 0;
  } else if (size == 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, part.defined, 4);
    return ~word;
  } else if (size == 8) {
    std::memcpy(&defined, part.defined, 8);
  } else {
    std::memcpy(&defined, part.defined, static_cast<std::size_t>(size));
  }
  return ~defined;
}

bool Shadows::store(std::uint64_t address, std::uint64_t size, std::uint64_t shadow) {
  const Part part = locate(address);
  const std::uint64_t defined = ~shadow;
  if (part.size < size || (size != 4 && size != 8)) {
    write(address, size, reinterpret_cast<const std::uint8_t *>(&defined));
  } else if (part.defined != nullptr) {
    store_word(part.defined, size, defined);
  }
  return part.is_global;
}

void Shadows::copy(std::uint64_t to, std::uint64_t from, std::uint64_t size) {
  std::uint8_t block[256];
  for (std::uint64_t done = 0; done < size; done += sizeof block) {
    const std::uint64_t step = std::min<std::uint64_t>(sizeof block, size - done);
    const std::uint64_t offset = to > from ? size - done - step : done;
    read(from + offset, step, block);
    write(to + offset, step, block);
  }
}

void Shadows::fill(std::uint64_t address, std::uint64_t size, std::uint8_t byte) {
  for (std::uint64_t done = 0, step = 0; done < size; done += step) {
    const Part part = locate(address + done);
    step = std::min(part.size, size - done);
    if (part.defined != nullptr) {
      std::fill_n(part.defined, step, static_cast<std::uint8_t>(~byte));
    }
  }
}

} // namespace cpudev::check
