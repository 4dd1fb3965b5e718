// Acting on the calling thread.
#pragma once

namespace cpudev::os {

/// Names the calling thread for debuggers and `top`, in up to 15 characters.
void name_this_thread(const char *name) noexcept;

/// Clears the calling thread's value for a thread-specific key of another library. The key is
/// private, so it is found by trying each until `is_set` returns false.
void clear_thread_data(bool (*is_set)() noexcept) noexcept;

/// Puts off pthread_cancel until the scope has ended. The library cannot be unwound by it, so every
/// long stretch of system calls needs one.
class NoCancelScope {
public:
  NoCancelScope() noexcept;
  NoCancelScope(const NoCancelScope &) = delete;
  ~NoCancelScope();

private:
  int outer_state_ = 0;
};

} // namespace cpudev::os
