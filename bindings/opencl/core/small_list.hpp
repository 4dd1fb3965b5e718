#pragma once

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace cpudev::opencl {

/// A list that allocates only when it outgrows `room` elements.
template <class T, std::size_t room> class SmallList {
public:
  void push_back(T element) {
    if (size_ < room) {
      small_[size_] = std::move(element);
    } else {
      if (large_.empty()) {
        large_.assign(std::make_move_iterator(small_), std::make_move_iterator(small_ + room));
      }
      large_.push_back(std::move(element));
    }
    ++size_;
  }

  const T *data() const noexcept { return size_ <= room ? small_ : large_.data(); }
  std::size_t size() const noexcept { return size_; }

private:
  std::size_t size_ = 0;
  T small_[room];
  std::vector<T> large_;
};

} // namespace cpudev::opencl
