// With -fsanitize=thread, a compiler calls these functions at every access to memory. They take the
// place of the sanitizer's own library, and pass each access to the simulated machine.
#include "machine.hpp"
#include "scheduler/deque.hpp"

#include <cstring>

namespace {

using simulation::Access;
using simulation::touch;

void touch_range(const void *start, std::size_t size, Access access) {
  const char *bytes = static_cast<const char *>(start);
  for (const char *at = bytes; at < bytes + size;
       at += 64 - reinterpret_cast<std::uintptr_t>(at) % 64) {
    touch(at, access);
  }
}

/// Only a thief takes from the back of a deque. Any other word reads as a closed deque.
bool is_steal(std::uint64_t from, std::uint64_t to) {
  using cpudev::scheduler::Deque;
  const Deque::State before = Deque::unpack(from), after = Deque::unpack(to);
  return before.status != Deque::Status::closed && before.units() != 0 &&
         after.status == before.status && after.begin == before.begin && after.end < before.end;
}

/// One fiber runs at a time, so plain accesses are atomic.
template <class T, class Change> T modify(volatile T *word, Change change) {
  touch(word, Access::write);
  const T old = *word;
  *word = static_cast<T>(change(old));
  return old;
}

template <class T> T compare_exchange(volatile T *word, T expected, T wanted) {
  const T found = modify(word, [&](T old) { return old == expected ? wanted : old; });
  if (is_steal(expected, wanted)) {
    count(simulation::steal_attempt);
    if (found == expected) {
      count(simulation::steal);
    }
  }
  return found;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the sanitizer's own names
#define PLAIN_HOOKS(read_name, write_name)                                                         \
  void __tsan_##read_name(void *address) { touch(address, Access::read); }                         \
  void __tsan_##write_name(void *address) { touch(address, Access::write); }

#define MODIFYING_HOOK(bits, T, name, result)                                                      \
  T __tsan_atomic##bits##_##name(volatile T *word, T value, int) {                                 \
    return modify(word, [&]([[maybe_unused]] T old) { return result; });                           \
  }

#define COMPARING_HOOK(bits, T, name)                                                              \
  bool __tsan_atomic##bits##_##name(volatile T *word, T *expected, T wanted, int, int) {           \
    const T hoped = *expected;                                                                     \
    *expected = compare_exchange(word, hoped, wanted);                                             \
    return *expected == hoped;                                                                     \
  }

#define HOOKS(bytes, bits, T)                                                                      \
  PLAIN_HOOKS(read##bytes, write##bytes)                                                           \
  PLAIN_HOOKS(unaligned_read##bytes, unaligned_write##bytes)                                       \
  T __tsan_atomic##bits##_load(const volatile T *word, int) {                                      \
    touch(word, Access::read);                                                                     \
    return *word;                                                                                  \
  }                                                                                                \
  void __tsan_atomic##bits##_store(volatile T *word, T value, int) {                               \
    modify(word, [&](T) { return value; });                                                        \
  }                                                                                                \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T *word, T expected, T wanted, int, int) { \
    return compare_exchange(word, expected, wanted);                                               \
  }                                                                                                \
  COMPARING_HOOK(bits, T, compare_exchange_strong)                                                 \
  COMPARING_HOOK(bits, T, compare_exchange_weak)                                                   \
  MODIFYING_HOOK(bits, T, exchange, value)                                                         \
  MODIFYING_HOOK(bits, T, fetch_add, old + value)                                                  \
  MODIFYING_HOOK(bits, T, fetch_sub, old - value)                                                  \
  MODIFYING_HOOK(bits, T, fetch_and, (old & value))                                                \
  MODIFYING_HOOK(bits, T, fetch_or, old | value)                                                   \
  MODIFYING_HOOK(bits, T, fetch_xor, old ^ value)

extern "C" {

HOOKS(1, 8, std::uint8_t)
HOOKS(2, 16, std::uint16_t)
HOOKS(4, 32, std::uint32_t)
HOOKS(8, 64, std::uint64_t)
PLAIN_HOOKS(read16, write16)
PLAIN_HOOKS(unaligned_read16, unaligned_write16)

void __tsan_read_range(void *start, std::size_t size) { touch_range(start, size, Access::read); }
void __tsan_write_range(void *start, std::size_t size) { touch_range(start, size, Access::write); }
void __tsan_vptr_read(void *address) { touch(address, Access::read); }
void __tsan_vptr_update(void *address, void *) { touch(address, Access::write); }

void *__tsan_memmove(void *to, const void *from, std::size_t size) {
  touch_range(from, size, Access::read);
  touch_range(to, size, Access::write);
  return std::memmove(to, from, size);
}
void *__tsan_memcpy(void *to, const void *from, std::size_t size) {
  return __tsan_memmove(to, from, size);
}
void *__tsan_memset(void *to, int byte, std::size_t size) {
  touch_range(to, size, Access::write);
  return std::memset(to, byte, size);
}

void __tsan_init() {}
void __tsan_func_entry(void *) {}
void __tsan_func_exit(void *) {}
void __tsan_atomic_thread_fence(int) {}
void __tsan_atomic_signal_fence(int) {}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
