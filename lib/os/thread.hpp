// Acting on the calling thread.
#pragma once

namespace cpudev::os {

/// Names the calling thread for debuggers and `top`, in up to 15 characters.
void name_this_thread(const char *name) noexcept;

/// Clears the calling thread's value for the thread-specific key that `is_set` reads. That is for a
/// library that does not name its key.
void clear_thread_data(bool (*is_set)() noexcept) noexcept;

} // namespace cpudev::os
