#pragma once

#include <cfenv>
#include <cstdint>

namespace cpudev::os {

#if defined(__x86_64__)

/// MXCSR, and the x87 control word that long double obeys.
struct FloatMode {
  std::uint32_t sse;
  std::uint16_t x87;

  static constexpr std::uint32_t exception_flags = 0x3f;

  static FloatMode ieee(bool flush_to_zero) noexcept {
    return {flush_to_zero ? 0x9fc0U : 0x1f80U, 0x37f};
  }

  static FloatMode current() noexcept {
    std::uint32_t sse;
    std::uint16_t x87;
    asm volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87));
    return {sse, x87};
  }

  void apply() const noexcept {
    // A pending x87 exception would trap as soon as the new control word unmasked it.
    if ((x87 & exception_flags) != exception_flags) {
      asm volatile("fnclex");
    }
    asm volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(sse), "m"(x87) : "memory");
  }

  /// apply() restores the exception flags, but comparison ignores them.
  bool operator==(const FloatMode &other) const noexcept {
    return ((sse ^ other.sse) & ~exception_flags) == 0 && x87 == other.x87;
  }
};

#elif defined(__aarch64__)

struct FloatMode {
  std::uint64_t fpcr;

  static FloatMode ieee(bool flush_to_zero) noexcept { return {flush_to_zero ? 1U << 24 : 0U}; }

  static FloatMode current() noexcept {
    FloatMode mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode.fpcr));
    return mode;
  }

  void apply() const noexcept { asm volatile("msr fpcr, %0" : : "r"(fpcr) : "memory"); }

  bool operator==(const FloatMode &) const = default;
};

#else

/// The C library's view, which has no flush-to-zero and cannot be compared.
struct FloatMode {
  bool is_default;
  std::fenv_t environment;

  static FloatMode ieee(bool) noexcept { return {true, {}}; }

  static FloatMode current() noexcept {
    FloatMode mode{};
    std::fegetenv(&mode.environment);
    return mode;
  }

  void apply() const noexcept { std::fesetenv(is_default ? FE_DFL_ENV : &environment); }

  bool operator==(const FloatMode &) const noexcept { return false; }
};

#endif

/// Puts the thread in the default IEEE mode, and afterwards back in its own, whatever the code in
/// between did. Writing the mode stalls the pipeline, so it is written only when it differs.
class FloatModeScope {
public:
  explicit FloatModeScope(bool flush_to_zero = false) noexcept : outer_(FloatMode::current()) {
    if (const FloatMode wanted = FloatMode::ieee(flush_to_zero); outer_ != wanted) [[unlikely]] {
      wanted.apply();
    }
  }
  FloatModeScope(const FloatModeScope &) = delete;
  FloatModeScope &operator=(const FloatModeScope &) = delete;
  ~FloatModeScope() {
    if (FloatMode::current() != outer_) [[unlikely]] {
      outer_.apply();
    }
  }

private:
  FloatMode outer_;
};

} // namespace cpudev::os
