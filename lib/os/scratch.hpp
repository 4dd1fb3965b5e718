#pragma once

#include <cstddef>
#include <cstdint>

namespace cpudev::os {

/// Page-aligned memory for the length of one call, above a guard page. A thread keeps its largest
/// few between calls, so that a steady load neither maps nor faults.
class Scratch {
public:
  /// Throws if memory runs out. With size 0, data() is null.
  explicit Scratch(std::size_t size) {
    if (size != 0) {
      acquire(size);
    }
  }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch() {
    if (block_.data != nullptr) {
      release();
    }
  }

  std::byte *data() const noexcept { return block_.data; }

  struct Block {
    std::byte *data = nullptr;
    std::size_t size = 0;
  };

private:
  void acquire(std::size_t size);
  void release() noexcept;

  Block block_;
};

} // namespace cpudev::os
