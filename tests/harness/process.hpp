// Threads, children and CPU masks, for tests of how the library treats its host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <pthread.h>
#include <sys/types.h>

namespace harness {

/// A thread that is joined when it goes out of scope.
class Thread {
public:
  /// A `stack_size` of zero takes the default.
  explicit Thread(std::function<void()> body, size_t stack_size = 0);
  Thread(const Thread &) = delete;
  Thread &operator=(const Thread &) = delete;
  ~Thread();

  pthread_t id() const { return id_; }

private:
  std::function<void()> body_;
  pthread_t id_{};
};

/// Runs `body(0)` to `body(count - 1)`, each on a new thread, and joins them.
void on_new_threads(uint32_t count, const std::function<void(uint32_t)> &body);

/// As fork(), but a child that crashes or hangs dies instead of going on with the tests.
pid_t fork_child();

/// Checks that the child exits with 0. Skips the test if it exits with 77.
void expect_clean_exit(pid_t child);

/// Runs `body` in a forked child, which then calls exit().
void in_child(const std::function<void()> &body);

using Cpus = std::vector<uint32_t>;

Cpus cpus_of_this_thread();
void pin_this_thread(const Cpus &cpus);

/// The threads of this process.
uint32_t thread_count();

} // namespace harness
