// The work behind the asynchronous copies, all of which a group's first work-item does at once.

CONST size_t get_local_id(uint) __asm("cpudev.local.id");

// The strides are in elements of `size` bytes.
#define DEFINE_COPY(name, TO, FROM)                                                                \
  static OUTLINED void name##_now(TO char *to, const FROM char *from, size_t count, size_t size,   \
                                  size_t to_stride, size_t from_stride) {                          \
    if (to_stride == 1 && from_stride == 1) {                                                      \
      __builtin_memcpy(to, from, count * size);                                                    \
      return;                                                                                      \
    }                                                                                              \
    _Pragma("nounroll") for (size_t i = 0; i < count; ++i) {                                       \
      __builtin_memcpy(to + i * to_stride * size, from + i * from_stride * size, size);            \
    }                                                                                              \
  }                                                                                                \
                                                                                                   \
  void name(TO char *to, const FROM char *from, size_t count, size_t size, size_t to_stride,       \
            size_t from_stride) {                                                                  \
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {                              \
      name##_now(to, from, count, size, to_stride, from_stride);                                   \
    }                                                                                              \
  }

DEFINE_COPY(cpudev_copy_to_local, local, global)
DEFINE_COPY(cpudev_copy_to_global, global, local)
