#include "scheduler/call.hpp"

#include "support/error.hpp"
#include "support/user_code.hpp"

namespace cpudev::scheduler {
namespace {

constinit thread_local char last_reason[1024];

template <class... Parts> Outcome failure_of(const char *kernel, const Parts &...parts) noexcept {
  if (kernel == nullptr) {
    return Outcome::failure(CPUDEV_ERROR_KERNEL_FAILED, "the function ", parts...);
  }
  return Outcome::failure(CPUDEV_ERROR_KERNEL_FAILED, "kernel '", kernel, "' ", parts...);
}

} // namespace

std::int32_t give_reason(const char *reason) noexcept {
  current_user_call.gave_reason = reason != nullptr;
  if (reason != nullptr) {
    last_reason[std::string_view(reason).copy(last_reason, sizeof last_reason - 1)] = '\0';
  }
  return 1;
}

Outcome returned_failure(const char *name, std::int32_t result) noexcept {
  if (current_user_call.gave_reason) {
    return failure_of(name, "failed: ", last_reason);
  }
  return failure_of(name, "returned ", result);
}

Outcome forked_failure() noexcept {
  return Outcome::failure(CPUDEV_ERROR_FORKED, "the process forked inside the work");
}

Outcome thrown_failure(const char *name) noexcept {
  try {
    throw;
  } catch (const Error &ours) {
    return Outcome::failure(ours.status(), ours.what());
  } catch (const std::exception &theirs) {
    return failure_of(name, "threw an exception: ", theirs.what());
  } catch (...) {
    return failure_of(name, "threw an exception");
  }
}

} // namespace cpudev::scheduler
