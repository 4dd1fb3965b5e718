/// @file
/// Running lambdas as the functions of a reduction or a scan.
#ifndef CPUDEV_CPP_REDUCE_HPP
#define CPUDEV_CPP_REDUCE_HPP

#include <cpudev/cpp/loop.hpp>

#include <memory>

CPUDEV_BEGIN_NAMESPACE

namespace detail {

template <class T, class Body>
void accumulate_items(const Body &body, T &sum, std::uint64_t begin, std::uint64_t end) {
  if constexpr (std::is_invocable_v<const Body &, T &, std::uint64_t, std::uint64_t>) {
    static_assert(std::is_void_v<decltype(body(sum, begin, end))>,
                  "a reduction's body changes its accumulator, and returns nothing");
    body(sum, begin, end);
  } else {
    static_assert(std::is_void_v<decltype(body(sum, begin))>,
                  "a reduction's body changes its accumulator, and returns nothing");
    // A local copy cannot alias the items, and so stays in a register.
    std::conditional_t<std::is_scalar_v<T>, T, T &> running = sum;
    for (std::uint64_t index = begin; index < end; ++index) {
      body(running, std::uint64_t{index});
    }
    if constexpr (std::is_scalar_v<T>) {
      sum = running;
    }
  }
}

/// The library moves an accumulator by copying its bytes. So one that does not allow that is kept
/// on the heap, and the library gets its address, with null for the identity.
template <class T, class Body, class Combine, class Emit = Body> class blocking_reduction {
public:
  blocking_reduction(const T &identity, const Body &body, const Combine &combine) noexcept
      : identity_(identity), body_(body), combine_(combine) {}

  T reduce(cpudev_device where, std::uint64_t count, std::uint64_t grain) {
    return run([&](const cpudev_reduction &raw, void *result) {
      return cpudev_parallel_reduce(where, count, grain, &raw, this, result);
    });
  }

  T scan(cpudev_device where, std::uint64_t count, std::uint64_t grain, const Emit &emit) {
    emit_ = &emit;
    return run([&](const cpudev_reduction &raw, void *result) {
      return cpudev_parallel_scan(where, count, grain, &raw, call_emit, this, result);
    });
  }

private:
  static constexpr bool is_plain = std::is_trivially_copyable_v<T> && alignof(T) <= 128;

  template <class Call> T run(Call call) {
    cpudev_reduction raw{sizeof raw, sizeof(T), call_body, call_combine, nullptr, nullptr};
    if constexpr (is_plain) {
      T result = identity_;
      raw.identity = std::addressof(identity_);
      failure_.check(call(raw, std::addressof(result)));
      return result;
    } else {
      T *result = nullptr;
      raw.size = sizeof(void *);
      raw.destroy = [](void *accumulator) { delete *static_cast<T **>(accumulator); };
      failure_.check(call(raw, static_cast<void *>(&result)));
      const std::unique_ptr<T> owner(result);
      return owner ? T(std::move(*owner)) : identity_;
    }
  }

  T &value_at(void *accumulator) const {
    if constexpr (is_plain) {
      return *static_cast<T *>(accumulator);
    } else {
      T *&value = *static_cast<T **>(accumulator);
      return *(value != nullptr ? value : value = new T(identity_));
    }
  }

  static std::int32_t call_body(void *user, std::uint64_t begin, std::uint64_t end, void *sum) {
    auto &self = *static_cast<blocking_reduction *>(user);
    return self.failure_.guard(
        [&] { accumulate_items(self.body_, self.value_at(sum), begin, end); });
  }

  static std::int32_t call_emit(void *user, std::uint64_t begin, std::uint64_t end, void *sum) {
    auto &self = *static_cast<blocking_reduction *>(user);
    return self.failure_.guard(
        [&] { accumulate_items(*self.emit_, self.value_at(sum), begin, end); });
  }

  static std::int32_t call_combine(void *user, void *left, void *right) {
    auto &self = *static_cast<blocking_reduction *>(user);
    return self.failure_.guard([&] {
      T &sum = self.value_at(left);
      const T &addend = self.value_at(right);
      if constexpr (std::is_void_v<decltype(self.combine_(sum, addend))>) {
        self.combine_(sum, addend);
      } else {
        sum = self.combine_(sum, addend);
      }
    });
  }

  const T &identity_;
  const Body &body_;
  const Combine &combine_;
  const Emit *emit_ = nullptr;
  first_exception failure_;
};

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
