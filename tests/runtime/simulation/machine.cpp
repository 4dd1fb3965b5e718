// The fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "machine.hpp"

#include <algorithm>
#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <utility>

#include <link.h>
#include <setjmp.h>
#include <ucontext.h>

namespace simulation {
namespace {

// Round figures for a large server, in nanoseconds.
constexpr std::uint64_t hit_time = 1;
constexpr std::uint64_t miss_time = 60;
/// A line serves one writer at a time, and readers at this interval.
constexpr std::uint64_t read_interval = 5;
constexpr std::uint64_t system_call_time = 500;
/// What the waker pays for each thread, and how much later that thread runs.
constexpr std::uint64_t wake_time = 1'500;
constexpr std::uint64_t wake_delay = 20'000;
constexpr std::uint64_t start_time = 15'000;

/// A thread that only hits in its cache may get this far ahead of others, which saves switches.
constexpr std::uint64_t most_lead = 250;
/// A run that takes longer has hung.
constexpr std::uint64_t time_limit = 1'000'000'000;
constexpr std::uint64_t never = UINT64_MAX;

struct Thread {
  std::uint64_t time;
  std::uint64_t asleep_ns;
  const void *futex;
  void *(*body)(void *);
  void *argument;
  std::uint64_t events[event_kinds];
  bool has_begun;
  ucontext_t start;
  jmp_buf context;
  std::byte thread_locals[2048];
  alignas(4096) std::byte stack[64 << 10];
};

struct Line {
  std::uintptr_t number;
  std::uint64_t free_at;
  std::uint64_t shared_writes;
  std::uint64_t period;
  bool was_written;
  std::bitset<most_threads> holders;
};

Thread threads[most_threads];
std::uint32_t thread_count = 0;
std::uint32_t running = 0;
jmp_buf outside;
bool has_stalls = false;
std::uint32_t thread_limit = UINT32_MAX;

/// The linker may give this file an instrumented copy of an inline function, so accesses count only
/// while a simulated thread's own code runs.
bool is_in_thread = false;

struct InMachine {
  InMachine() { is_in_thread = false; }
  ~InMachine() { is_in_thread = true; }
};

[[noreturn]] void give_up(const char *reason) {
  std::fprintf(stderr, "the simulation %s\n", reason);
  std::abort();
}

/// A tournament among the threads, whose winner is the one to run next.
class Agenda {
public:
  Agenda() { std::fill(std::begin(keys_), std::end(keys_), never); }

  void set(std::uint32_t thread, std::uint64_t time) {
    std::uint32_t node = leaves + thread;
    keys_[node] = time > time_limit ? never : time * leaves + thread;
    for (; node > 1; node /= 2) {
      keys_[node / 2] = std::min(keys_[node], keys_[node ^ 1]);
    }
  }
  bool is_empty() const { return keys_[1] == never; }
  std::uint32_t first_thread() const { return keys_[1] % leaves; }
  std::uint64_t first_time() const { return keys_[1] / leaves; }

private:
  static constexpr std::uint32_t leaves = 512;
  static_assert(leaves >= most_threads);

  std::uint64_t keys_[2 * leaves];
} agenda;

/// The program's thread-local variables, which are swapped at each switch.
struct {
  std::byte *live;
  std::size_t size;
  std::byte initial[sizeof Thread::thread_locals];
} locals;

int find_thread_locals(dl_phdr_info *program, std::size_t, void *) {
  for (int i = 0; i < program->dlpi_phnum; ++i) {
    if (program->dlpi_phdr[i].p_type == PT_TLS) {
      locals.live = static_cast<std::byte *>(program->dlpi_tls_data);
      locals.size = program->dlpi_phdr[i].p_memsz;
    }
  }
  return 1;
}

[[noreturn]] void resume_first() {
  if (agenda.is_empty()) {
    give_up("has hung");
  }
  running = agenda.first_thread();
  Thread &thread = threads[running];
  thread.time = agenda.first_time();
  agenda.set(running, never);
  std::memcpy(locals.live, thread.thread_locals, locals.size);
  // swapcontext would make a system call at every switch.
  if (std::exchange(thread.has_begun, true)) {
    _longjmp(thread.context, 1);
  }
  setcontext(&thread.start);
  give_up("cannot start a fiber");
}

/// Lets the other threads run until `time`, or until one of them wakes this one.
void wait_until(std::uint64_t time) {
  Thread &thread = threads[running];
  if (time < agenda.first_time() && time <= time_limit) {
    thread.time = time;
    return;
  }
  agenda.set(running, time);
  std::memcpy(thread.thread_locals, locals.live, locals.size);
  if (_setjmp(thread.context) == 0) {
    resume_first();
  }
}

void advance(std::uint64_t ns) {
  const std::uint64_t time = threads[running].time += ns;
  if (time > agenda.first_time() + most_lead || time > time_limit) {
    wait_until(time);
  }
}

void enter_thread() {
  is_in_thread = true;
  threads[running].body(threads[running].argument);
  is_in_thread = false;
  if (running == 0) {
    _longjmp(outside, 1);
  }
  resume_first();
}

void add_thread(void *(*body)(void *), void *argument, std::uint64_t time) {
  if (thread_count == most_threads) {
    give_up("has too many threads");
  }
  Thread &thread = threads[thread_count];
  thread.body = body;
  thread.argument = argument;
  thread.asleep_ns = time;
  std::memcpy(thread.thread_locals, locals.initial, locals.size);
  getcontext(&thread.start);
  thread.start.uc_stack.ss_sp = thread.stack;
  thread.start.uc_stack.ss_size = sizeof thread.stack;
  makecontext(&thread.start, enter_thread, 0);
  agenda.set(thread_count++, time);
}

constexpr std::uint32_t line_bits = 16;
Line lines[1 << line_bits];
std::uint32_t line_count = 0;
/// Counts the calls of take_counts().
std::uint64_t period = 0;
std::uint64_t hottest_line = 0;

Line &line_of(std::uintptr_t address) {
  const std::uintptr_t number = address / 64;
  std::uint64_t index = number * 0x9e3779b97f4a7c15 >> (64 - line_bits);
  while (lines[index].number != number && lines[index].number != 0) {
    index = (index + 1) % std::size(lines);
  }
  if (std::exchange(lines[index].number, number) == 0 && ++line_count == std::size(lines)) {
    give_up("has too many cache lines");
  }
  return lines[index];
}

bool holds_alone(const Line &line) { return line.holders[running] && line.holders.count() == 1; }

/// Queues for a line behind the requests that came earlier.
void fetch(Line &line, Access access) {
  wait_until(threads[running].time);
  const std::uint64_t start = std::max(threads[running].time, line.free_at);
  line.free_at = start + (access == Access::write ? miss_time : read_interval);
  wait_until(start + miss_time);
  if (access == Access::read) {
    count(shared_read);
    return;
  }
  count(shared_write);
  line.shared_writes = std::exchange(line.period, period) == period ? line.shared_writes + 1 : 1;
  hottest_line = std::max(hottest_line, line.shared_writes);
}

} // namespace

void run(void *(*body)(void *), void *argument) {
  dl_iterate_phdr(find_thread_locals, nullptr);
  if (locals.live == nullptr || locals.size > sizeof locals.initial) {
    give_up("cannot hold the thread-local variables");
  }
  std::memcpy(locals.initial, locals.live, locals.size);
  add_thread(body, argument, 1'000'000);
  if (_setjmp(outside) == 0) {
    resume_first();
  }
}

bool start_thread(void *(*body)(void *), void *argument) {
  const InMachine in_machine;
  wait_until(now_ns() + start_time);
  if (thread_count == thread_limit) {
    return false;
  }
  count(wake_up);
  add_thread(body, argument, now_ns() + roughly(wake_delay));
  return true;
}

void limit_new_threads(std::uint32_t most) { thread_limit = thread_count + most; }

std::uint64_t now_ns() { return threads[running].time; }
std::uint64_t cpu_ns() { return now_ns() - threads[running].asleep_ns; }

void compute(std::uint64_t ns) {
  const InMachine in_machine;
  advance(ns);
}

std::uint64_t random_below(std::uint64_t limit) {
  static std::uint64_t seed = 1;
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return (seed >> 32) % limit;
}

void allow_stalls() { has_stalls = true; }

void futex_wait(const std::atomic<std::uint32_t> &word, std::uint32_t value,
                std::uint64_t timeout_ns) {
  compute(system_call_time);
  touch(&word, Access::read);
  const InMachine in_machine;
  if (word.load() == value) {
    Thread &thread = threads[running];
    const std::uint64_t started = thread.time;
    thread.futex = &word;
    wait_until(started + std::min(timeout_ns, time_limit));
    thread.futex = nullptr;
    thread.asleep_ns += thread.time - started;
  }
}

void futex_wake(const std::atomic<std::uint32_t> &word, std::uint32_t most) {
  const InMachine in_machine;
  wait_until(now_ns() + system_call_time);
  for (std::uint32_t i = 0; i < thread_count && most != 0; ++i) {
    if (threads[i].futex == &word) {
      --most;
      count(wake_up);
      threads[i].futex = nullptr;
      threads[running].time += wake_time;
      agenda.set(i, std::max(now_ns(), threads[i].time) + roughly(wake_delay));
    }
  }
}

void touch(const volatile void *address, Access access) {
  const auto bits = reinterpret_cast<std::uintptr_t>(address);
  if (!is_in_thread || bits - reinterpret_cast<std::uintptr_t>(locals.live) < locals.size) {
    return;
  }
  const InMachine in_machine;
  const bool stalls = has_stalls && random_below(access == Access::write ? 100 : 1000) == 0;
  advance(stalls ? random_below(std::uint64_t{2} << random_below(17)) : hit_time);
  Line &line = line_of(bits);
  if (access == Access::read) {
    if (line.was_written && !line.holders[running]) {
      fetch(line, access);
    }
  } else if (!line.was_written || !holds_alone(line)) {
    if (line.holders.any() && !holds_alone(line)) {
      fetch(line, access);
    }
    line.holders.reset();
    line.was_written = true;
  }
  line.holders[running] = true;
}

void count(Event event) { ++threads[running].events[event]; }

Counts take_counts() {
  const InMachine in_machine;
  Counts counts{.total = {}, .busiest = {}, .hottest_line = std::exchange(hottest_line, 0)};
  ++period;
  for (std::uint32_t i = 0; i < thread_count; ++i) {
    for (int event = 0; event < event_kinds; ++event) {
      const std::uint64_t number = std::exchange(threads[i].events[event], 0);
      counts.total[event] += number;
      counts.busiest[event] = std::max(counts.busiest[event], number);
    }
  }
  return counts;
}

} // namespace simulation
