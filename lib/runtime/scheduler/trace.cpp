#include "scheduler/trace.hpp"

#include "support/limits.hpp"
#include "support/thread_exit.hpp"
#include "support/tsan.hpp"

#include <atomic>
#include <cstring>
#include <new>
#include <utility>

namespace cpudev::scheduler::trace {
namespace {

/// Records, each followed by its name.
struct Block {
  Block *next = nullptr;
  std::atomic<std::size_t> filled{0};
  /// Its thread will add no more.
  std::atomic<bool> is_retired{false};
  std::size_t drained = 0;
  char bytes[(64 << 10) - 64];
};

constexpr std::size_t most_blocks = limits::trace_bytes / sizeof(Block);

constinit std::atomic<Block *> new_blocks{nullptr};
/// The blocks that drain() has seen, and that may still grow.
constinit Block *open_blocks = nullptr;
constinit std::atomic<std::size_t> block_count{0};
constinit std::atomic<std::uint64_t> dropped_records{0};
constinit std::atomic<std::uint32_t> thread_count{0};

bool has_room(const Block *block, std::size_t size) noexcept {
  return block != nullptr &&
         block->filled.load(std::memory_order_relaxed) + size <= sizeof block->bytes;
}

struct Writer {
  Block *block = nullptr;
  std::uint32_t number = 0;
};

constinit thread_local Writer writer;

/// The block of a thread that has exited, kept so that short-lived threads do not use up one each.
constinit std::atomic<Block *> spare_block{nullptr};

void retire(Block *block) noexcept {
  if (block != nullptr) {
    tsan::release(block);
    block->is_retired.store(true, std::memory_order_release);
  }
}

void offer_spare_block() noexcept {
  retire(spare_block.exchange(std::exchange(writer.block, nullptr)));
}

/// A block with room for `size` more bytes, or null.
[[gnu::noinline]] Block *next_block(std::size_t size) noexcept {
  at_thread_exit<offer_spare_block>();
  retire(std::exchange(writer.block, spare_block.exchange(nullptr)));
  if (has_room(writer.block, size)) {
    return writer.block;
  }
  retire(std::exchange(writer.block, nullptr));
  if (block_count.load(std::memory_order_relaxed) >= most_blocks) {
    return nullptr;
  }
  auto *block = new (std::nothrow) Block;
  if (block == nullptr) {
    return nullptr;
  }
  block_count.fetch_add(1, std::memory_order_relaxed);

  block->next = new_blocks.load(std::memory_order_relaxed);
  while (!new_blocks.compare_exchange_weak(block->next, block)) {
  }
  return writer.block = block;
}

} // namespace

std::uint32_t thread_number() noexcept {
  std::uint32_t &number = writer.number;
  if (number == 0) [[unlikely]] {
    number = thread_count.fetch_add(1, std::memory_order_relaxed) + 1;
  }
  return number;
}

void add(Record record, const char *name) noexcept {
  record.name_size = static_cast<std::uint8_t>(name != nullptr ? strnlen(name, UINT8_MAX) : 0);
  const std::size_t size = sizeof record + record.name_size;
  Block *block = writer.block;
  if (!has_room(block, size)) [[unlikely]] {
    block = next_block(size);
    if (block == nullptr) {
      dropped_records.fetch_add(1, std::memory_order_relaxed);
      return;
    }
  }
  const std::size_t filled = block->filled.load(std::memory_order_relaxed);
  std::memcpy(block->bytes + filled, &record, sizeof record);
  std::string_view(name, record.name_size)
      .copy(block->bytes + filled + sizeof record, record.name_size);
  tsan::release(block);
  block->filled.store(filled + size, std::memory_order_release);
}

void add_work(Type type, const char *name, std::uint64_t begin, std::uint64_t first,
              std::uint64_t second) noexcept {
  add({.type = type,
       .track = {0, thread_number()},
       .begin = begin,
       .end = os::rough_ns(),
       .first = first,
       .second = second},
      name);
}

void drain(const std::function<void(const Record &, std::string_view)> &take) {
  for (Block *block = new_blocks.exchange(nullptr); block != nullptr;) {
    open_blocks = std::exchange(block, std::exchange(block->next, open_blocks));
  }
  for (Block **link = &open_blocks; Block *block = *link;) {
    const bool is_retired = block->is_retired.load(std::memory_order_acquire);
    const std::size_t filled = block->filled.load(std::memory_order_acquire);
    tsan::acquire(block);
    while (block->drained < filled) {
      Record record{};
      std::memcpy(&record, block->bytes + block->drained, sizeof record);
      take(record, {block->bytes + block->drained + sizeof record, record.name_size});
      block->drained += sizeof record + record.name_size;
    }
    if (is_retired) {
      *link = block->next;
      delete block;
      block_count.fetch_sub(1, std::memory_order_relaxed);
    } else {
      link = &block->next;
    }
  }
}

std::uint64_t dropped() noexcept { return dropped_records.load(std::memory_order_relaxed); }

} // namespace cpudev::scheduler::trace
