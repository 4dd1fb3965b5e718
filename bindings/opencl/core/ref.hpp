// The driver's own references to its objects. The application's reference counts do not show them.
#pragma once

#include "core/pool.hpp"
#include "support/ref.hpp"

namespace cpudev::opencl {

template <class T> using Ref = cpudev::Ref<T, IcdPool>;

/// Takes a new reference to an object that the caller knows to be alive.
template <class T> Ref<T> share(T &object) noexcept { return Ref<T>::share(object); }

/// Remembers an object without keeping it alive.
template <class T> class WeakRef {
public:
  WeakRef() = default;
  explicit WeakRef(const T &object) noexcept
      : slot_(&IcdPool<T>::slot_of(&object)), generation_(Ref<T>::generation(object)) {}

  explicit operator bool() const noexcept { return slot_ != nullptr; }

  /// Returns an empty reference if the object has been destroyed.
  Ref<T> upgrade() const noexcept { return Ref<T>::upgrade(*slot_, generation_); }

private:
  typename IcdPool<T>::Slot *slot_ = nullptr;
  std::uint32_t generation_ = 0;
};

} // namespace cpudev::opencl
