#include "harness/process.hpp"

#include "harness/dispatch.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <list>

#include <glob.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

namespace harness {
namespace {

/// Room for more CPUs than Linux can be built for.
struct Mask {
  static constexpr uint32_t bits = 16 * CPU_SETSIZE;
  cpu_set_t sets[bits / CPU_SETSIZE]{};
};

/// This is a child of a process that had other threads.
bool has_lost_threads = false;

} // namespace

/// LeakSanitizer would take all that those threads held for leaked.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer's own name
extern "C" int __lsan_is_turned_off() { return has_lost_threads ? 1 : 0; }

Thread::Thread(std::function<void()> body, size_t stack_size) : body_(std::move(body)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack_size != 0) {
    assert_int_equal(pthread_attr_setstacksize(&attributes, stack_size), 0);
  }
  const auto run = [](void *self) -> void * {
    static_cast<Thread *>(self)->body_();
    return nullptr;
  };
  assert_int_equal(pthread_create(&id_, &attributes, run, this), 0);
  pthread_attr_destroy(&attributes);
}

Thread::~Thread() { pthread_join(id_, nullptr); }

void on_new_threads(uint32_t count, const std::function<void(uint32_t)> &body) {
  std::list<Thread> threads;
  for (uint32_t i = 0; i < count; ++i) {
    threads.emplace_back([&body, i] { body(i); });
  }
}

pid_t fork_child() {
  fflush(nullptr);
  const bool has_other_threads = thread_count() > 1;
  const pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    has_lost_threads |= has_other_threads;
    for (const int caught_by_cmocka : {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS}) {
      signal(caught_by_cmocka, SIG_DFL);
    }
    alarm(6 * patience_ns / 1'000'000'000);
  }
  return child;
}

void expect_clean_exit(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (WIFSIGNALED(status)) {
    print_error("the child died of signal %d\n", WTERMSIG(status));
  }
  assert_true(WIFEXITED(status));
  if (WEXITSTATUS(status) == 77) {
    skip();
  }
  assert_int_equal(WEXITSTATUS(status), 0);
}

void in_child(const std::function<void()> &body) {
  const pid_t child = fork_child();
  if (child == 0) {
    body();
    exit(0);
  }
  expect_clean_exit(child);
}

Cpus cpus_of_this_thread() {
  Mask mask;
  assert_int_equal(sched_getaffinity(0, sizeof mask, mask.sets), 0);
  Cpus cpus;
  for (uint32_t cpu = 0; cpu < Mask::bits; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.sets)) {
      cpus.push_back(cpu);
    }
  }
  return cpus;
}

void pin_this_thread(const Cpus &cpus) {
  Mask mask;
  for (const uint32_t cpu : cpus) {
    CPU_SET_S(cpu, sizeof mask, mask.sets);
  }
  assert_int_equal(sched_setaffinity(0, sizeof mask, mask.sets), 0);
}

uint32_t thread_count() {
  glob_t tasks;
  assert_int_equal(glob("/proc/self/task/*", GLOB_NOSORT, nullptr, &tasks), 0);
  const auto count = static_cast<uint32_t>(tasks.gl_pathc);
  globfree(&tasks);
  return count;
}

} // namespace harness
